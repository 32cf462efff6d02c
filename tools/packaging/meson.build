share = get_option('datadir')
install_data('dwell.bash', rename: 'dwell', install_dir: share / 'bash-completion/completions')
install_data('_dwell', install_dir: share / 'zsh/vendor-completions')
install_data('../../README.md', '../../LICENSE', '../../COPYING', install_dir: share / 'doc/dwell')
foreach folder : ['docs', 'examples']
  install_subdir('../..' / folder, install_dir: share / 'doc/dwell', exclude_files: 'quickstart')
endforeach

cmake_dir = get_option('libdir') / 'cmake/dwell'
to_bin = run_command(relative_path, bin_dir, get_option('prefix') / cmake_dir, check: true)
configure_file(input: 'dwell-config.cmake.in', output: 'dwell-config.cmake',
  configuration: {'CONFIG_TO_BIN': to_bin.stdout().strip()},
  format: 'cmake@',
  install_dir: cmake_dir,
)

if meson.can_run_host_binaries()
  custom_target(input: 'manual_pages.py', output: 'man1',
    command: [python, '@INPUT@', dwell, '@OUTPUT@'],
    install: true,
    install_dir: get_option('mandir'),
  )
endif
