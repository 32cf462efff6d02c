glib = dependency('glib-2.0', version: '>= 2.68')
tools_include = [public_include, include_directories('.')]
embed = generator(find_program('python3'),
  output: '@PLAINNAME@.h',
  arguments: [meson.current_source_dir() / 'embed.py', '@BASENAME@', '@INPUT@', '@OUTPUT@'],
)
executable('dwell-expand', 'cli/expand_main.c', 'toolchain/expand/expand.c','toolchain/expand/listing.c', embed.process('toolchain/expand/hooks_x86_64.s'), dependencies: glib, include_directories: tools_include)
