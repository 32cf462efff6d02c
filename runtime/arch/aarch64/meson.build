runtime_sources += files('instructions.c', 'pg_hooks.c')
# The helpers for atomic operations would be outside the section of hooks.
runtime_args += '-mno-outline-atomics'
