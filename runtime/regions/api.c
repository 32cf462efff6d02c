/* SPDX-License-Identifier: MIT
 * The regions of dwell.h and of dwell.F90. */
#include "dwell.h"
#include "parallel/visit.h"
#include "regions/regions.h"

/* The rest of the runtime has to do without them. */
#if defined __x86_64__ && !defined __clang__
#define USES_DOUBLES __attribute__((target("sse2,fpmath=sse")))
#else
#define USES_DOUBLES
#endif

#define HERE dwell_visit_spot(DWELL_HERE())

DWELL_INLINE struct dwell_name from_c(const char *text)
{
    return (struct dwell_name){text ? text : "(null)", DWELL_UP_TO_NUL};
}

DWELL_INLINE struct dwell_name from_fortran(const char *text, size_t length)
{
    while (length && (text[length - 1] == ' ' || !text[length - 1]))
        length--;
    return (struct dwell_name){text, length};
}

USES_DOUBLES DWELL_HOOK_CODE static void add_work(struct dwell_region_record *record, double flops,
                                                  double bytes)
{
    if (!record || dwell_is_paused())
        return;
    record->flops += flops;
    record->bytes += bytes;
    record->flags |= DWELL_REGION_HAS_WORK;
}

DWELL_EXPORT DWELL_HOOK_CODE void dwell_region_begin(const char *name)
{
    dwell_regions_begin(from_c(name), HERE);
}

DWELL_EXPORT DWELL_HOOK_CODE void dwell_region_end(const char *name)
{
    dwell_regions_end(from_c(name), HERE);
}

USES_DOUBLES DWELL_EXPORT DWELL_HOOK_CODE void dwell_region_work(const char *name, double flops,
                                                                 double bytes)
{
    add_work(dwell_regions_record(from_c(name), HERE), flops, bytes);
}

DWELL_EXPORT unsigned long long dwell_region_calls(const char *name)
{
    const struct dwell_region_record *record = dwell_regions_record(from_c(name), HERE);
    return record ? record->calls : 0;
}

USES_DOUBLES DWELL_EXPORT double dwell_region_seconds(const char *name)
{
    const struct dwell_region_record *record = dwell_regions_record(from_c(name), HERE);
    return record ? (double)record->total_ns / 1e9 : 0;
}

USES_DOUBLES DWELL_EXPORT void dwell_region_reset(const char *name)
{
    struct dwell_region_record *record = dwell_regions_record(from_c(name), HERE);
    if (record)
        record->flops = record->bytes = 0;
    dwell_regions_reset(from_c(name), HERE);
}

DWELL_EXPORT DWELL_HOOK_CODE void dwell_region_begin_(const char *name, size_t length)
{
    dwell_regions_begin(from_fortran(name, length), HERE);
}

DWELL_EXPORT DWELL_HOOK_CODE void dwell_region_end_(const char *name, size_t length)
{
    dwell_regions_end(from_fortran(name, length), HERE);
}

USES_DOUBLES DWELL_EXPORT DWELL_HOOK_CODE void
dwell_region_work_(const char *name, const double *flops, const double *bytes, size_t length)
{
    add_work(dwell_regions_record(from_fortran(name, length), HERE), *flops, *bytes);
}
