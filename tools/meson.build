glib = dependency('glib-2.0', version: '>= 2.68')
maths = cc.find_library('m')

helper_dir = get_option('libexecdir') / 'dwell'
bin_dir = get_option('prefix') / get_option('bindir')
config = configuration_data()
config.set_quoted('DWELL_VERSION', meson.project_version())
foreach name, folder : {'LIB': get_option('libdir'), 'HELPERS': helper_dir, 'HEADERS': get_option('includedir')}
  relative = run_command(python, '-c', 'import os, sys; print(os.path.relpath(*sys.argv[1:]))',
    get_option('prefix') / folder, bin_dir, check: true)
  config.set_quoted('DWELL_BIN_TO_' + name, relative.stdout().strip())
endforeach
configure_file(output: 'config.h', configuration: config)

embed = generator(python,
  output: '@PLAINNAME@.h',
  arguments: [meson.current_source_dir() / 'embed.py', '@BASENAME@', '@INPUT@', '@OUTPUT@'],
)

common = declare_dependency(
  include_directories: [public_include, include_directories('.')],
  compile_args: ['-D_GNU_SOURCE'],
  dependencies: [glib, maths],
)

# Each folder is a library, which names the folders and outside libraries that it may use.
folders = [
  ['base', [], [dependency('json-c')], ['forest.c', 'hash.c', 'table.c', 'text.c', 'units.c']],
  ['store', ['base'], [dependency('sqlite3', version: '>= 3.36')],
    ['connection.c', 'events.c', 'pages.c', 'profile.c', 'query.c', 'read.c', 'schema.c', 'tables.c',
     'write.c'], 'schema.sql'],
  ['analysis', ['store'], [], 
    ['change.c', 'filter.c', 'graph.c', 'labels.c', 'latency.c', 'ranking.c', 'selection.c', 'tasks.c',
     'totals.c', 'tree.c', 'waits.c']],
  ['report', ['analysis'], [], 
    ['figures.c', 'flat.c', 'graph.c', 'latency.c', 'overview.c', 'tasks.c', 'timeline.c',
     'tree.c', 'waits.c']],
  ['screen', ['base'], [dependency('ncursesw')], ['screen.c']],
  ['import/capture', ['base'], [], ['byte_order.c', 'chunks.c', 'launch_record.c', 'recording.c', 'runs.c', 'threads.c', 'trace.c']],
  ['import/symbols', ['base'], [dependency('libdw'), dependency('libelf'), cc.find_library('iberty')],
    ['binary.c', 'demangle.c', 'indirect.c', 'inspect.c', 'names.c', 'ranges.c', 'sections.c',
     'sources.c']],
  ['import', ['import/capture', 'import/symbols', 'store'], [],
    ['apportion.c', 'attribute.c', 'catalog.c', 'contexts.c', 'import.c', 'locate.c', 'processes.c',
     'remarks.c', 'thread.c', 'timeline.c']],
  ['toolchain/expand', [], [], ['callees.c', 'expand.c', 'listing.c'], 'hooks_x86_64.s'],
  ['toolchain', [], [], ['compiler.c', 'installation.c', 'invocation.c', 'launch.c']],
]
parts = {}
foreach folder : folders
  sources = folder.length() > 4 ? [embed.process(folder[0] / folder[4])] : []
  foreach source : folder[3]
    sources += folder[0] / source
  endforeach
  used = [common]
  foreach name : folder[1]
    used += parts[name]
  endforeach
  library = static_library(folder[0].underscorify(), sources, dependencies: used + folder[2])
  parts += {folder[0]: declare_dependency(link_with: library, dependencies: used)}
endforeach

dwell = executable('dwell',
  files(
    'cli/command.c', 'cli/compile.c', 'cli/database.c', 'cli/import.c', 'cli/main.c',
    'cli/present.c', 'cli/reading.c', 'cli/report.c', 'cli/run.c', 'cli/sql.c', 'cli/tasks.c', 'cli/top.c',
    'cli/tree.c',
  ),
  dependencies: [parts['import'], parts['report'], parts['screen'], parts['toolchain']],
  install: true,
)

executable('dwell-expand', 'cli/expand_main.c',
  dependencies: parts['toolchain/expand'],
  install: true,
  install_dir: helper_dir,
)

fs = import('fs')
foreach file : ['toolchain/expand/dwell.specs', 'toolchain/exports.list']
  fs.copyfile(file, install: true, install_dir: helper_dir)
endforeach

# So that the dwell in the build tree finds it.
fs.copyfile('../include/dwell.h')
