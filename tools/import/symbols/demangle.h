/* The C++ demangler, within limits. A short name can refer to its own parts again and again, and so
 * take any amount of time and memory. */
#ifndef SYMBOLS_DEMANGLE_H
#define SYMBOLS_DEMANGLE_H

/* Null if the name is not mangled, or would cost too much. A very long result is cut, and ends in
 * "…". Uses SIGVTALRM and its timer meanwhile, and is not for several threads. `options` are
 * libiberty's, besides those for parameters. */
char *demangle_bounded(const char *mangled, int options);

#endif
