/* How `dwell build` reaches the compilers that a build starts. Every dynamic program of the build
 * loads dwell-catch.so as an auditor. If it is a compiler, that runs dwell in its place, with
 * BUILDING_CALL, the compiler's path and its arguments, and with the auditor gone. */
#ifndef TOOLCHAIN_BUILDING_H
#define TOOLCHAIN_BUILDING_H

#define BUILDING_CATCHER "dwell-catch.so"
#define BUILDING_CALL "--compiler-call"

/* The path of dwell, the options of `dwell build`, and a file that gets a letter for each call. */
#define BUILDING_TOOL_VARIABLE "DWELL_BUILD_TOOL"
#define BUILDING_OPTIONS_VARIABLE "DWELL_BUILD_OPTIONS"
#define BUILDING_TALLY_VARIABLE "DWELL_BUILD_TALLY"

#endif
