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

c_libraries = []
foreach name : ['libc.so.6', 'libpthread.so.0']
  c_libraries += run_command(cc.cmd_array(), '-print-file-name=' + name, check: true).stdout().strip()
endforeach
versions = custom_target(
  input: ['watch/versions.py', 'watch/watched.h'],
  output: ['versions.h', 'versions.map'],
  command: [python, '@INPUT0@', find_program('readelf'), '@INPUT1@', '@OUTPUT@', c_libraries],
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
static_library('dwell', runtime_sources, wrapper_sources, 'watch/redirect.c',
  c_args: runtime_args + ['-ftls-model=local-exec', '-DDWELL_IN_EXECUTABLE'],
  kwargs: runtime_settings,
)

shared_library('dwell', runtime_sources, wrapper_sources, 'watch/interpose.c', versions[0],
  c_args: runtime_args + ['-ftls-model=initial-exec'],
  link_args: [
    '-Wl,-z,now,-z,nodelete,-Bsymbolic-functions',
    '-Wl,--version-script=' + versions[1].full_path(),
  ],
  link_depends: versions[1],
  dependencies: [dependency('threads'), dependency('dl')],
  soversion: 0,
  kwargs: runtime_settings,
)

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
