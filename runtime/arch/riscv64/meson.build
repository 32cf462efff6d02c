runtime_sources += files('instructions.c', 'pg_hooks.c')
