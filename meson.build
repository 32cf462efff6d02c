project('dwell', 'c',
  version: '0.1.0',
  license: ['GPL-3.0-or-later', 'MIT'],
  meson_version: '>= 1.0',
  default_options: ['c_std=gnu11', 'warning_level=2', 'buildtype=debugoptimized', 'libdir=lib',
    'pkgconfig.relocatable=true'],
)

cc = meson.get_compiler('c')
add_project_arguments(
  cc.get_supported_arguments('-Wshadow', '-Wstrict-prototypes', '-Wformat=2', '-Wvla'),
  language: 'c',
)
add_project_arguments(
  '-DDWELL_PROCESSOR="@0@"'.format(
    run_command(cc.cmd_array(), '-dumpmachine', check: true).stdout().split('-')[0]),
  language: 'c',
)
fs = import('fs')
python = find_program('python3')
public_include = include_directories('include')

subdir('include')
subdir('runtime')
if get_option('tools')
  subdir('tools')
  if not meson.is_subproject()
    subdir('tests/unit')
  endif
endif
