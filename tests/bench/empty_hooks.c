/* Hooks that do nothing, as a shared library: the least that a build with them can cost. */

#define EMPTY(name) \
    void name(void) \
    {               \
    }

EMPTY(__cyg_profile_func_enter)
EMPTY(__cyg_profile_func_exit)
EMPTY(mcount)
EMPTY(__monstartup)
EMPTY(_mcleanup)
