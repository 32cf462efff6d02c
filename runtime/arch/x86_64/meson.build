runtime_sources += files(
  'branches.c', 'cpu.c', 'early_storage.c', 'inline_hooks.c', 'pg_hooks.c', 'support.S',
)
# The hooks of -pg run with vector registers live and with any stack alignment.
runtime_args += ['-mgeneral-regs-only']
