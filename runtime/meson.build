# The runtime runs inside other people's programs, between their instructions: whatever the build
# type, it is optimised, uninstrumented, and calls nothing that it does not name.
runtime_options = ['optimization=2', 'b_sanitize=none', 'b_coverage=false', 'b_lto=false']
runtime_args = ['-D_GNU_SOURCE', '-U_FORTIFY_SOURCE', '-fno-builtin', '-fno-stack-protector', '-fno-plt']
runtime_args += '-fno-tree-loop-distribute-patterns'

runtime_sources = files(
  'ancestry.c', 'calibrate.c', 'calls.c', 'clock.c', 'cyg_hooks.c', 'file.c', 'fork.c', 'ledger.c',
  'lock.c', 'mappings.c', 'memory.c', 'merged.c', 'modules.c', 'output.c', 'process.c', 'run.c',
  'sampler.c', 'samples.c', 'settings.c', 'signal_stack.c', 'slots.c', 'stack.c', 'system.c', 'table.c',
  'text.c', 'thread.c', 'tree.c',
)

cpu = host_machine.cpu_family()
if cpu != 'x86_64'
  error('the dwell runtime supports x86-64 only, not ' + cpu)
endif
subdir('arch' / cpu)

runtime_settings = {
  'include_directories': [public_include, include_directories('.', 'arch' / cpu)],
  'gnu_symbol_visibility': 'hidden',
  'override_options': runtime_options,
  'install': true,
}

# For executables only, whose thread-locals are cheapest to reach.
runtime_static = static_library('dwell', runtime_sources,
  c_args: runtime_args + ['-ftls-model=local-exec'],
  pic: true,
  kwargs: runtime_settings,
)

runtime_shared = shared_library('dwell', runtime_sources,
  c_args: runtime_args + ['-ftls-model=initial-exec'],
  link_args: ['-Wl,-z,now', '-Wl,-z,nodelete', '-Wl,-Bsymbolic-functions'],
  dependencies: dependency('threads'),
  soversion: 0,
  kwargs: runtime_settings,
)

# glibc has empty hooks of the same names, so the link has to insist on these.
import('pkgconfig').generate(
  name: 'dwell',
  description: 'Runtime of the dwell call profiler',
  libraries: [
    '-L${libdir}', '-Wl,-rpath,${libdir}', '-Wl,-u,__cyg_profile_func_enter,-u,__fentry__',
    '-Wl,--push-state,--no-as-needed,-ldwell,--pop-state',
  ],
)
