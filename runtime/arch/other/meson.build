if host_machine.cpu_family() in ['alpha', 'ia64', 'mips', 'mips64', 'parisc', 'sparc', 'sparc64']
  error('the dwell runtime does not support the signals or the stack of ' + host_machine.cpu_family())
endif
if cc.sizeof('void *') < 8 and host_machine.endian() == 'big'
  error('the dwell runtime does not support 32-bit big-endian processors')
endif
runtime_sources += files('instructions.c')
# Wrappers here cannot pass on more arguments than they name.
runtime_args += '-DDWELL_WATCHES_FIXED_ARGUMENTS_ONLY'
if cc.sizeof('void *') < 8
  runtime_dependencies += cc.find_library('atomic', required: not cc.links(
    'long long count; int main(void) { return __atomic_fetch_add(&count, 1, 0); }'))
endif
