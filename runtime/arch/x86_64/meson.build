runtime_sources += files('branches.c', 'cpu.c', 'inline_hooks.c', 'pg_hooks.c', 'support.S')

# The hooks of -pg run with vector registers live and with any stack alignment.
runtime_args += ['-mgeneral-regs-only']

# Clang lets tail calls and arguments escape no_caller_saved_registers.
if cc.get_id() != 'gcc'
  error('build dwell itself with GCC (CC=gcc); the programs that it profiles may use Clang')
endif
