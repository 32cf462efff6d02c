#ifndef EXPORT_ROOFLINE_H
#define EXPORT_ROOFLINE_H

#include <stdio.h>

#include "analysis/roofline.h"

/* An SVG with a chart for each set of ceilings. */
void export_roofline(FILE *out, const Profile *profile, const Roofline *roofline);

#endif
