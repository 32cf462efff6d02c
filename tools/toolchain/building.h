/* How `dwell build` reaches the compilers that a build starts. Every dynamic program of the build
 * loads the catcher as an auditor. If it is a compiler, that runs the stand-in in its place, with
 * the compiler's path and arguments, and with the auditor gone. */
#ifndef TOOLCHAIN_BUILDING_H
#define TOOLCHAIN_BUILDING_H

#define BUILDING_CATCHER "dwell-catch.so"
#define BUILDING_STAND_IN "dwell-stand-in"

/* The path of the stand-in; the options and the folder of `dwell build`; and a file that gets a
 * letter for each call. */
#define BUILDING_TOOL_VARIABLE "DWELL_BUILD_TOOL"
#define BUILDING_OPTIONS_VARIABLE "DWELL_BUILD_OPTIONS"
#define BUILDING_START_VARIABLE "DWELL_BUILD_START"
#define BUILDING_TALLY_VARIABLE "DWELL_BUILD_TALLY"

enum building_deed {
    BUILDING_WITH_HOOKS = 'h',
    BUILDING_LEFT_OUT = 'o',
    BUILDING_LINKED = 'l',
    BUILDING_CHECKED = 'c'
};

#endif
