glib = dependency('glib-2.0', version: '>= 2.68')
maths = cc.find_library('m')

helper_dir = get_option('libexecdir') / 'dwell'
bin_dir = get_option('prefix') / get_option('bindir')
relative_path = [python, '-c', 'import os, sys; print(os.path.relpath(*sys.argv[1:]))']
config = configuration_data()
config.set_quoted('DWELL_VERSION', meson.project_version())
foreach name, folder : {'LIB': get_option('libdir'), 'HELPERS': helper_dir, 'HEADERS': get_option('includedir')}
  relative = run_command(relative_path, get_option('prefix') / folder, bin_dir, check: true)
  config.set_quoted('DWELL_BIN_TO_' + name, relative.stdout().strip())
endforeach
to_bin = run_command(relative_path, bin_dir, get_option('prefix') / helper_dir, check: true)
config.set_quoted('DWELL_HELPERS_TO_BIN', to_bin.stdout().strip())
configure_file(output: 'config.h', configuration: config)

embed_script = meson.current_source_dir() / 'embed.py'
embed = generator(python,
  output: '@PLAINNAME@.h',
  arguments: [embed_script, '@BASENAME@', '@INPUT@', '@OUTPUT@'],
)

common = declare_dependency(
  include_directories: [public_include, include_directories('.')],
  compile_args: ['-D_GNU_SOURCE'],
  dependencies: [glib, maths],
)

zlib = dependency('zlib')

# libopcodes and libbfd have no stable ABI. Which libraries they need depends on their version.
opcodes = [cc.find_library('opcodes', static: true), cc.find_library('bfd', static: true),
  cc.find_library('sframe', static: true, required: false), zlib,
  dependency('libzstd', required: false), cc.find_library('iberty')]
json = dependency('json-c')

# They measure the machine, whatever the build type.
kernels = declare_dependency(link_with: static_library('kernels', 'toolchain/kernels.c',
  dependencies: common,
  c_args: '-ffp-contract=fast',
  override_options: ['optimization=2', 'b_sanitize=none', 'b_coverage=false'],
))

pprof = custom_target(input: 'export/pprof.proto', output: ['pprof.pb-c.c', 'pprof.pb-c.h'],
  command: [find_program('protoc-c'), '--c_out=@OUTDIR@', '-I' + meson.current_source_dir() / 'export', '@PLAINNAME@'],
)

subdir('viewer/page')

# Each folder is a library: the folders and outside libraries that it may use, its sources, and those
# that are generated.
folders = [
  ['base', [], [json],
    ['components.c', 'counters.c', 'document.c', 'file.c', 'folder.c', 'forest.c', 'groups.c', 'hash.c', 'heap.c', 'json.c', 'table.c', 'text.c', 'units.c']],
  ['store', ['base'], [dependency('sqlite3', version: '>= 3.36')],
    ['classic.c', 'connection.c', 'events.c', 'gmon.c', 'insert.c', 'pages.c', 'profile.c', 'query.c',
     'read.c', 'schema.c', 'tables.c', 'write.c'], embed.process('store/schema.sql')],
  ['analysis', ['store'], [],
    ['annotation.c', 'balance.c', 'change.c', 'diff.c', 'disparity.c', 'estimate.c', 'filter.c',
     'flames.c', 'flow.c', 'graph.c', 'imbalance.c', 'inlined.c', 'instructions.c', 'labels.c',
     'latency.c', 'lines.c', 'matching.c', 'nesting.c', 'noise.c', 'pairs.c', 'pruning.c',
     'ranking.c', 'roofline.c', 'scaling.c', 'selection.c', 'symspec.c', 'tasks.c', 'tiny.c', 'to_classic.c',
     'totals.c', 'tree.c', 'waits.c']],
  ['report', ['analysis'], [],
    ['annotate.c', 'assembly.c', 'diff.c', 'figures.c', 'flat.c', 'graph.c', 'imbalance.c',
     'latency.c', 'lines.c', 'overview.c', 'regions.c', 'scaling.c', 'tasks.c', 'timeline.c',
     'tiny.c', 'tree.c', 'waits.c', 'workers.c']],
  ['report/gprof', ['analysis'], [], ['counts.c', 'flat.c', 'graph.c', 'names.c']],
  ['export', ['analysis'], [zlib, dependency('libprotobuf-c')],
    ['callgrind.c', 'chrome.c', 'dot.c', 'flame_graph.c', 'folded.c', 'gmon.c', 'pprof.c',
     'roofline.c', 'speedscope.c', 'svg.c'], [embed.process('export/svg.css'), pprof]],
  ['viewer', ['export'], [json, zlib],
    ['calls.c', 'diff.c', 'imbalance.c', 'layout.c', 'pack.c', 'page.c', 'regions.c', 'run.c',
     'sources.c', 'timeline.c'], page],
  ['screen', ['base'], [dependency('ncursesw')], ['screen.c']],
  ['import/capture', ['base'], [],
    ['byte_order.c', 'chunks.c', 'launch_record.c', 'recording.c', 'runs.c', 'steps.c',
     'threads.c', 'trace.c']],
  ['import/coverage', ['base'], [json], ['coverage.c', 'gcov.c', 'listings.c']],
  ['import/symbols', ['base'], [dependency('libdw'), dependency('libelf'), opcodes],
    ['binary.c', 'demangle.c', 'disassemble.c', 'indirect.c', 'inspect.c', 'landmarks.c', 'layout.c',
     'line_table.c', 'names.c', 'producer.c', 'ranges.c', 'scopes.c', 'sections.c', 'skid.c', 'units.c']],
  ['import', ['import/capture', 'import/coverage', 'import/symbols', 'store'], [],
    ['apportion.c', 'attribute.c', 'catalog.c', 'code.c', 'contexts.c', 'counts.c', 'gmon_classic.c',
     'gmon_profile.c', 'gmon_program.c', 'import.c', 'locate.c', 'processes.c', 'regions.c',
     'remarks.c', 'repetitions.c', 'runners.c',
     'source_files.c', 'thread.c', 'timeline.c', 'parallel/clocks.c', 'parallel/meetings.c',
     'parallel/ranks.c', 'parallel/sums.c', 'parallel/supersteps.c', 'parallel/workers.c']],
  ['toolchain/expand', [], [], ['callees.c', 'clang.c', 'expand.c', 'listing.c'],
    embed.process('toolchain/expand/hooks_x86_64.s')],
  ['toolchain', ['base'], [cc.find_library('pfm'), dependency('threads'), kernels], ['compiler.c', 'events.c',
    'installation.c', 'invocation.c', 'launch.c', 'machine.c', 'mpi.c']],
]
parts = {}
foreach folder : folders
  sources = folder.length() > 4 ? [folder[4]] : []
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
    'cli/annotate.c', 'cli/build.c', 'cli/command.c', 'cli/comparing.c', 'cli/compile.c', 'cli/database.c',
    'cli/diff.c', 'cli/doctor.c', 'cli/export.c', 'cli/gprof.c', 'cli/gprof_input.c', 'cli/gprof_options.c',
    'cli/html.c', 'cli/imbalance.c', 'cli/import.c', 'cli/main.c', 'cli/output.c', 'cli/pager.c', 'cli/present.c', 'cli/reading.c',
    'cli/regions.c', 'cli/report.c', 'cli/run.c', 'cli/sql.c', 'cli/tasks.c', 'cli/top.c',
    'cli/tree.c',
  ),
  dependencies: [parts['export'], parts['import'], parts['report'], parts['report/gprof'],
    parts['screen'], parts['toolchain'], parts['viewer']],
  install: true,
)

foreach name, source : {'dwell-expand': 'cli/expand_main.c', 'clang-as': 'cli/assemble_main.c'}
  executable(name, source,
    dependencies: parts['toolchain/expand'],
    install: true,
    install_dir: helper_dir,
  )
endforeach

executable('dwell-stand-in', 'cli/stand_in_main.c', 'cli/command.c', 'cli/compile.c',
  dependencies: parts['toolchain'],
  install: true,
  install_dir: helper_dir,
)

shared_module('dwell-catch', 'toolchain/catch.c',
  name_prefix: '',
  c_args: '-D_GNU_SOURCE',
  override_options: runtime_options,
  install: true,
  install_dir: helper_dir,
)

executable('dwell-probe', 'toolchain/probe.c',
  include_directories: public_include,
  link_whole: static_runtime,
  dependencies: runtime_dependencies,
  override_options: runtime_options,
  install: true,
  install_dir: helper_dir,
)

foreach file : ['toolchain/expand/dwell.specs', 'toolchain/exports.list']
  fs.copyfile(file, install: true, install_dir: helper_dir)
endforeach

subdir('mpi')
subdir('packaging')


