runtime_sources += files('branches.c', 'cpu.c', 'inline_hooks.c', 'pg_hooks.c', 'support.S')

# The hooks of -pg run with vector registers live and with any stack alignment.
runtime_args += ['-mgeneral-regs-only']
runtime_args += cc.first_supported_argument('-mpreferred-stack-boundary=3', '-mstack-alignment=8')
