/* SPDX-License-Identifier: MIT
 *
 * What a profiled program can ask of dwell. With -DDWELL_DISABLE the calls compile to nothing, and
 * the program needs no runtime. */
#ifndef DWELL_H
#define DWELL_H

#ifdef DWELL_DISABLE

/* Arguments count as used, and are not evaluated. */
#define dwell_region_begin(name) ((void)sizeof(*(name)))
#define dwell_region_end(name) ((void)sizeof(*(name)))
#define dwell_region_work(name, flops, bytes) ((void)sizeof(*(name) + (flops) + (bytes)))
#define dwell_region_reset(name) ((void)sizeof(*(name)))
#define dwell_region_calls(name) ((void)sizeof(*(name)), 0ULL)
#define dwell_region_seconds(name) ((void)sizeof(*(name)), 0.0)
#define dwell_pause() ((void)0)
#define dwell_resume() ((void)0)
#define dwell_superstep_wait() ((void)0)
#define dwell_superstep(group, workers, bytes_in, bytes_out) ((void)0)

#else

#ifdef __cplusplus
extern "C" {
#endif

/* A region lasts from its begin to the end that has its name, in the same thread. The two may be
 * in different functions, and regions nest. The name is copied. */
void dwell_region_begin(const char *name);
void dwell_region_end(const char *name);

/* Adds to the floating-point operations that the region has done and the bytes that it has moved,
 * in this thread. The region need not be open. */
void dwell_region_work(const char *name, double flops, double bytes);

/* This thread's figures for the region, and a way to forget them, as after a warm-up. */
unsigned long long dwell_region_calls(const char *name);
double dwell_region_seconds(const char *name);
void dwell_region_reset(const char *name);

/* Stops recording calls and time, in every thread of the process. Pauses do not nest. A forked
 * child inherits the pause. Safe in a signal handler. */
void dwell_pause(void);

/* Goes on recording. Calls that are open get their time from here on. */
void dwell_resume(void);

/* For a kind of barrier that dwell does not know. Each of the `workers` threads or processes that
 * share the name `group` calls the first before it waits, and the second after it, from the same
 * function, with the bytes that it has moved in this superstep. */
void dwell_superstep_wait(void);
void dwell_superstep(const char *group, int workers, unsigned long bytes_in,
                     unsigned long bytes_out);

#ifdef __cplusplus
}
#endif

#endif

#ifdef __cplusplus
extern "C++" {
namespace dwell
{
#define DWELL_UNSEEN __attribute__((always_inline, no_instrument_function))

/* A region that ends with its scope: dwell::region guard("solve"). The name must last as long. */
class region
{
  public:
    DWELL_UNSEEN explicit region(const char *name) : name_(name)
    {
        dwell_region_begin(name_);
    }
    DWELL_UNSEEN ~region()
    {
        dwell_region_end(name_);
    }
    DWELL_UNSEEN void work(double flops, double bytes) const
    {
        dwell_region_work(name_, flops, bytes);
    }

  private:
    region(const region &);
    region &operator=(const region &);
    const char *name_;
};

#undef DWELL_UNSEEN
} // namespace dwell
}
#endif

#endif
