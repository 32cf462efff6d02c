# The runtime runs inside other people's programs, between their instructions: whatever the build
# type, it is optimised, uninstrumented, and calls nothing that it does not name.
runtime_options = ['optimization=2', 'b_sanitize=none', 'b_coverage=false', 'b_lto=false']
runtime_args = ['-D_GNU_SOURCE', '-U_FORTIFY_SOURCE', '-fno-builtin', '-fno-stack-protector', '-fno-plt']
runtime_args += ['-fno-tree-loop-distribute-patterns', '-fasynchronous-unwind-tables']

runtime_sources = files(
  'ancestry.c', 'calibrate.c', 'children.c', 'chosen.c', 'clock.c', 'cyg_hooks.c',
  'descriptors.c', 'early.c', 'entries.c', 'exits.c', 'extents.c', 'fibers.c', 'file.c', 'fork.c',
  'frame_rules.c', 'image.c', 'job.c', 'ledger.c',
  'lingering.c', 'linkage.c', 'lock.c', 'mappings.c', 'memory.c', 'merged.c', 'modules.c',
  'output.c', 'parking.c', 'patterns.c', 'pause.c', 'pool.c', 'process.c', 'real_stack.c', 'run.c',
  'sampler.c', 'samples.c', 'settings.c', 'signal_stack.c', 'slots.c', 'snapshot.c', 'stack.c',
  'system.c', 'table.c', 'text.c', 'thread.c', 'timeline.c', 'trace.c', 'tree.c', 'twins.c',
  'unloading.c', 'unwind.c', 'warning.c',
  'counters/counters.c', 'counters/meter.c',
  'regions/api.c', 'regions/placement.c', 'regions/records.c', 'regions/regions.c',
  'parallel/bindings.c', 'parallel/exchange.c', 'parallel/teams.c', 'parallel/stream.c',
  'parallel/traffic.c', 'parallel/worker.c',
)
wrapper_sources = files('watch/forks.c', 'watch/privileges.c', 'watch/processes.c',
  'watch/threads.c', 'watch/waits.c')

c_libraries = []
foreach name : ['libc.so.6', 'libpthread.so.0']
  c_libraries += run_command(cc.cmd_array(), '-print-file-name=' + name, check: true).stdout().strip()
endforeach
versions = custom_target(
  input: ['watch/versions.py', 'watch/watched.h'],
  output: ['versions.h', 'versions.map'],
  command: [python, '@INPUT0@', find_program('readelf'), '@INPUT1@', '@OUTPUT@', c_libraries],
)

# Clang lets tail calls and arguments escape no_caller_saved_registers.
if cc.get_id() != 'gcc'
  error('build dwell itself with GCC (CC=gcc); the programs that it profiles may use Clang')
endif
cpu = host_machine.cpu_family()
if cpu not in ['aarch64', 'riscv64', 'x86_64'] or cc.sizeof('void *') < 8
  cpu = 'other'
endif
if cpu != 'x86_64'
  runtime_sources += files('arch/ordinary/ordinary.c')
endif
runtime_dependencies = [dependency('threads'), dependency('dl')]
subdir('arch' / cpu)

runtime_settings = {
  'include_directories': [public_include, include_directories('.', 'arch' / cpu, 'arch/ordinary')],
  'gnu_symbol_visibility': 'hidden',
  'override_options': runtime_options,
  'install': true,
}

# For executables only, whose thread-locals are cheapest to reach. On RISC-V, GNU ld would then give
# them text relocations.
own_tls_model = cpu == 'riscv64' ? 'initial-exec' : 'local-exec'
static_runtime = static_library('dwell', runtime_sources, wrapper_sources, 'watch/redirect.c',
  c_args: runtime_args + ['-ftls-model=' + own_tls_model, '-DDWELL_IN_EXECUTABLE'],
  kwargs: runtime_settings,
)

shared_runtime = shared_library('dwell', runtime_sources, wrapper_sources, 'watch/interpose.c', versions[0],
  c_args: runtime_args + ['-ftls-model=initial-exec'],
  link_args: [
    '-Wl,-z,now,-z,nodelete,-Bsymbolic-functions',
    '-Wl,--version-script=' + versions[1].full_path(),
  ],
  link_depends: versions[1],
  dependencies: runtime_dependencies,
  soversion: 0,
  kwargs: runtime_settings,
)

# Wrappers that `dwell compile` links, with --wrap, into each module that uses their library. A link
# takes only the members that it needs, and so asks nothing of a library that is not there. With
# debug information, `dwell annotate` would list their source.
bsp_objects = []
foreach name : ['sync', 'put', 'hpput', 'get', 'hpget', 'send', 'hpsend']
  bsp_objects += static_library('bsp_' + name, 'libraries/bsplib.c',
    c_args: runtime_args + ['-g0', '-DWRAPS_bsp_' + name],
    kwargs: runtime_settings + {'install': false},
  ).extract_all_objects(recursive: false)
endforeach
wrappers = static_library('dwell-wrappers', 'libraries/gnu_openmp.c', 'libraries/llvm_openmp.c',
  objects: bsp_objects,
  c_args: runtime_args + ['-g0'],
  kwargs: runtime_settings,
)

custom_target(
  input: ['libraries/names.py', wrappers],
  output: 'libdwell-wrappers.list',
  command: [python, '@INPUT0@', find_program('readelf'), '@INPUT1@', '@OUTPUT@'],
  install: true,
  install_dir: get_option('libdir'),
)

# C has no unwind tables by default there.
program_args = cpu == 'riscv64' ? ['-fasynchronous-unwind-tables'] : []

# glibc has empty hooks of the same names, so the link has to insist on these.
insisting = '-Wl,-u,__cyg_profile_func_enter,-u,' + (cpu == 'x86_64' ? '__fentry__' : '_mcount')
meson.override_dependency('dwell', declare_dependency(
  include_directories: [public_include, include_directories('../include/dwell')],
  compile_args: program_args,
  link_args: ['-Wl,--eh-frame-hdr', insisting],
  link_with: shared_runtime,
))

pkgconfig = import('pkgconfig')
pkgconfig.generate(
  name: 'dwell',
  description: 'Runtime of the dwell call profiler',
  subdirs: ['.', 'dwell'],
  extra_cflags: program_args,
  libraries: [
    '-L${libdir}', '-Wl,-rpath,${libdir}', '-Wl,--eh-frame-hdr',
    insisting,
    # Meson drops a plain -L when it sees no -l.
    '-Wl,-L${libdir},--push-state,--no-as-needed,-ldwell,--pop-state',
  ],
)

# A static position-independent program must have no run path.
pkgconfig.generate(
  name: 'dwell-static',
  description: 'Runtime of the dwell call profiler, for static programs',
  subdirs: ['.', 'dwell'],
  extra_cflags: program_args,
  libraries: ['-Wl,--eh-frame-hdr,--push-state,--whole-archive,${libdir}/libdwell.a,--pop-state', '-pthread', '-ldl'],
)
