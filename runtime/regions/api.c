/* SPDX-License-Identifier: MIT
 * The regions of dwell.h and of dwell.F90. */
#include "dwell.h"
#include "parallel/visit.h"
#include "regions/records.h"

/* The rest of the runtime has to do without them. */
#ifdef __x86_64__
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

/* Charges the time so far, and calls `act`, unless it is null, with the ledger held. Returns the
 * region; null if it cannot be had now. */
DWELL_INLINE struct dwell_region *visit(struct dwell_name name, struct dwell_spot spot,
                                        void (*act)(struct dwell_pass *, struct dwell_region *,
                                                    struct dwell_spot))
{
    struct dwell_thread *thread = dwell_visit_thread(true);
    if (dwell_unlikely(!thread))
        return NULL;
    struct dwell_region *region = NULL;
    struct dwell_pass pass = dwell_step_open(thread, spot.position);
    dwell_step_begin_unsettled(&pass);
    dwell_pass_settle(&pass);
    if (dwell_likely(pass.ledger == DWELL_HOLDING && !pass.outer_hook)) {
        if (dwell_unlikely(!(region = dwell_records_recall(thread->regions, name))))
            region = dwell_records_search(&pass, name, spot.code);
        if (dwell_likely(region) && act)
            act(&pass, region, spot);
    } else {
        dwell_output_note_loss(DWELL_LOSS_REGIONS);
    }
    dwell_step_end(&pass);
    return region;
}

DWELL_HOOK_CODE __attribute__((noinline)) static void begin(struct dwell_name name,
                                                            struct dwell_spot spot)
{
    visit(name, spot, dwell_regions_begin);
}

DWELL_HOOK_CODE __attribute__((noinline)) static void end(struct dwell_name name,
                                                          struct dwell_spot spot)
{
    visit(name, spot, dwell_regions_end);
}

static void reset(struct dwell_pass *pass, struct dwell_region *region, struct dwell_spot spot)
{
    (void)spot;
    dwell_regions_reset(pass->thread, region);
}

/* Null if it cannot be had now. A known name needs no clock. */
DWELL_HOOK_CODE __attribute__((noinline)) static struct dwell_region_record *
record_of(struct dwell_name name, struct dwell_spot spot)
{
    struct dwell_thread *thread = dwell_visit_thread(true);
    struct dwell_region *region = thread ? dwell_records_recall(thread->regions, name) : NULL;
    if (dwell_unlikely(!region))
        region = visit(name, spot, NULL);
    return region ? region->record : NULL;
}

USES_DOUBLES DWELL_HOOK_CODE static void add_work(struct dwell_region_record *record, double flops,
                                                  double bytes)
{
    if (!record || dwell_is_paused())
        return;
    record->flops += flops;
    record->bytes += bytes;
    record->has_work = true;
}

DWELL_EXPORT DWELL_HOOK_CODE void dwell_region_begin(const char *name)
{
    begin(from_c(name), HERE);
}

DWELL_EXPORT DWELL_HOOK_CODE void dwell_region_end(const char *name)
{
    end(from_c(name), HERE);
}

USES_DOUBLES DWELL_EXPORT DWELL_HOOK_CODE void dwell_region_work(const char *name, double flops,
                                                                 double bytes)
{
    add_work(record_of(from_c(name), HERE), flops, bytes);
}

DWELL_EXPORT unsigned long long dwell_region_calls(const char *name)
{
    const struct dwell_region_record *record = record_of(from_c(name), HERE);
    return record ? record->calls : 0;
}

USES_DOUBLES DWELL_EXPORT double dwell_region_seconds(const char *name)
{
    const struct dwell_region_record *record = record_of(from_c(name), HERE);
    return record ? (double)record->total_ns / 1e9 : 0;
}

USES_DOUBLES DWELL_EXPORT void dwell_region_reset(const char *name)
{
    struct dwell_region_record *record = record_of(from_c(name), HERE);
    if (record)
        record->flops = record->bytes = 0;
    visit(from_c(name), HERE, reset);
}

DWELL_EXPORT DWELL_HOOK_CODE void dwell_region_begin_(const char *name, size_t length)
{
    begin(from_fortran(name, length), HERE);
}

DWELL_EXPORT DWELL_HOOK_CODE void dwell_region_end_(const char *name, size_t length)
{
    end(from_fortran(name, length), HERE);
}

USES_DOUBLES DWELL_EXPORT DWELL_HOOK_CODE void
dwell_region_work_(const char *name, const double *flops, const double *bytes, size_t length)
{
    add_work(record_of(from_fortran(name, length), HERE), *flops, *bytes);
}
