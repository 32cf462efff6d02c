/* Turns the addresses of recordings into functions. All the pieces of a function, in every
 * process, are one entry of the catalog. */
#ifndef IMPORT_CATALOG_H
#define IMPORT_CATALOG_H

#include "import/capture/recording.h"
#include "import/locate.h"
#include "store/profile.h"

typedef struct catalog Catalog;

struct code {
    int entry;
    int module; /* NONE outside any */
    bool is_named;
    bool is_part; /* entering it from its own function is no call */
};

/* A piece of one of the profile's functions. */
struct known_symbol {
    int module;
    const struct symbol *symbol;
    int function;
};

/* Both arguments must outlive the result. */
Catalog *catalog_new(Profile *profile, const struct whereabouts *whereabouts);
void catalog_free(Catalog *catalog);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Catalog, catalog_free)

/* Makes module ids mean those of `recording`, which must last until the next call. */
void catalog_use(Catalog *catalog, const Recording *recording);

/* The function that a hook named. Without a symbol, it is named after its address. */
struct code catalog_hooked(Catalog *catalog, uint32_t module, uint64_t address);

/* The function that a sample fell in. Without a symbol, it is named after its module. */
struct code catalog_sampled(Catalog *catalog, uint32_t module, uint64_t address);

/* How much of a sample there is dwell's: from 0 to 1. */
double catalog_overhead_part(Catalog *catalog, uint32_t module, uint64_t address);

/* The index of the profile's place for an instruction, which has only its address so far; NONE
 * outside any module. An interrupt names the next instruction, but a fault `is_exact`. */
int catalog_place(Catalog *catalog, uint32_t module, uint64_t address, bool is_exact);

/* The entry for the regions that have an id, in all threads. The second gives it its name. */
int catalog_region(Catalog *catalog, uint64_t id);
void catalog_name_region(Catalog *catalog, const struct dwell_region_record *record);

const char *catalog_name(const Catalog *catalog, int entry);

/* Whether the entry's module was built without `dwell compile`'s own choice of hooks. */
bool catalog_is_hand_picked(const Catalog *catalog, int entry);

/* The variable at a data address, as "name" or "name+40"; or else the address. */
char *catalog_variable(Catalog *catalog, uint64_t address);

/* An entry for a row that is no function, such as "[uninstrumented]". */
int catalog_placeholder(Catalog *catalog, const char *name);

/* The entry's index among the profile's functions, where it is added at the first call. */
int catalog_publish(Catalog *catalog, int entry);

/* An array of struct known_symbol, of the pieces that hooks and samples have named. */
GArray *catalog_symbols(const Catalog *catalog);

/* Of one of the profile's modules, or null. Only one with hooks has its sources read. */
Binary *catalog_binary(const Catalog *catalog, int module);
Sources *catalog_sources(const Catalog *catalog, int module);

const Locator *catalog_locator(const Catalog *catalog);

/* When the newest module with hooks was built. */
int64_t catalog_built_ns(const Catalog *catalog);

/* Fails if no module with hooks could be found; if only some are missing, the profile says so. */
bool catalog_finish(Catalog *catalog, GError **error);

#endif
