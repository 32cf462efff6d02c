# The runtime runs inside other people's programs, between their instructions: whatever the build
# type, it is optimised, uninstrumented, and calls nothing that it does not name.
runtime_options = ['optimization=2', 'b_sanitize=none', 'b_coverage=false', 'b_lto=false']
runtime_args = ['-D_GNU_SOURCE', '-U_FORTIFY_SOURCE', '-fno-builtin', '-fno-stack-protector', '-fno-plt']
runtime_args += '-fno-tree-loop-distribute-patterns'

runtime_sources = files(
  'ancestry.c', 'calibrate.c', 'calls.c', 'children.c', 'chosen.c', 'clock.c', 'cyg_hooks.c',
  'file.c', 'fork.c', 'ledger.c', 'lingering.c', 'lock.c', 'mappings.c', 'memory.c', 'merged.c',
  'modules.c', 'output.c', 'patterns.c', 'pause.c', 'process.c', 'run.c', 'sampler.c', 'samples.c',
  'settings.c', 'signal_stack.c', 'slots.c', 'stack.c', 'system.c', 'table.c', 'text.c', 'thread.c',
  'timeline.c', 'trace.c', 'tree.c',
)
wrapper_sources = files('watch/processes.c', 'watch/threads.c', 'watch/waits.c')

cpu = host_machine.cpu_family()
if cpu != 'x86_64'
  error('the dwell runtime supports x86-64 only, not ' + cpu)
endif
subdir('arch' / cpu)

runtime_settings = {
  'include_directories': [public_include, include_directories('.', 'arch' / cpu)],
  'gnu_symbol_visibility': 'hidden',
  'override_options': runtime_options,
}

# The archives are for executables only, whose thread-locals are cheapest to reach. `dwell compile`
# adds the wrappers that suit the link.
archive_args = runtime_args + ['-ftls-model=local-exec', '-DDWELL_IN_EXECUTABLE']
static_library('dwell', runtime_sources, c_args: archive_args, install: true, kwargs: runtime_settings)
static_library('dwell-dynamic', wrapper_sources, 'watch/real.c',
  c_args: archive_args, install: true, kwargs: runtime_settings)
static_library('dwell-static', wrapper_sources,
  c_args: archive_args + ['-DDWELL_WRAP_AT_LINK'], install: true, kwargs: runtime_settings)

shared_args = runtime_args + ['-ftls-model=initial-exec']
shared_core = static_library('core', runtime_sources, c_args: shared_args, kwargs: runtime_settings)
shared_settings = runtime_settings + {
  'c_args': shared_args,
  'link_whole': shared_core,
  'link_args': ['-Wl,-z,now,-z,nodelete,-Bsymbolic-functions,-soname,libdwell.so.0'],
  'dependencies': [dependency('threads'), dependency('dl')],
  'install': true,
}
# Programs link against the first and load the second. If the linker saw the wrappers, references
# to them would lose their glibc versions, and get the oldest wherever libc comes first.
shared_library('dwell', kwargs: shared_settings)
shared_library('dwell.so', wrapper_sources, 'watch/real.c', name_suffix: '0', kwargs: shared_settings)

install_headers('../include/dwell.h')

# glibc has empty hooks of the same names, so the link has to insist on these.
import('pkgconfig').generate(
  name: 'dwell',
  description: 'Runtime of the dwell call profiler',
  libraries: [
    '-L${libdir}', '-Wl,-rpath,${libdir}', '-Wl,-u,__cyg_profile_func_enter,-u,__fentry__',
    '-Wl,--push-state,--no-as-needed,-ldwell,--pop-state',
  ],
)
