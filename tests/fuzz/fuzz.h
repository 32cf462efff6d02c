/* What the fuzz targets share. They work in the current folder, which `run` makes for them. */
#ifndef FUZZ_FUZZ_H
#define FUZZ_FUZZ_H

#include <stdio.h>

#include "store/classic.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t most);

void fuzz_write_file(const char *path, const void *data, size_t size);

/* A hash of the input, so that the same one is always reported with the same options. */
unsigned fuzz_variant(const uint8_t *data, size_t size);

/* A number at the edge of some range, or one that is near `old`. */
uint64_t fuzz_number(GRand *chance, uint64_t old);

/* Output that nobody reads. */
FILE *fuzz_sink(void);

/* Writes every report of a whole profile. `variant` chooses the options. */
void fuzz_reports(Profile *profile, unsigned variant);

/* The same for the exports and the page, of a profile that was read from `path`. */
void fuzz_exports(const char *path, Profile *profile, unsigned variant);

void fuzz_classic(const Classic *classic, unsigned variant);

#endif
