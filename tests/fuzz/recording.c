/* A run's folder, through the import and every report. The input is its files, with a separator
 * between them. */
#include <glib/gstdio.h>
#include <string.h>

#include "analysis/balance.h"
#include "analysis/disparity.h"
#include "analysis/lines.h"
#include "analysis/totals.h"
#include "fuzz.h"
#include "import/capture/launch_record.h"
#include "import/import.h"
#include "import/symbols/binary.h"
#include "store/store.h"

#define SEPARATOR "--file--"

enum { MOST_FILES = 8 };

Binary *__real_binary_open(const char *path, const char *sysroot);
Binary *__wrap_binary_open(const char *path, const char *sysroot);
void __wrap_binary_close(Binary *binary);

/* Only the programs that made the seeds are opened, and each only once. */
Binary *__wrap_binary_open(const char *path, const char *sysroot)
{
    static GHashTable *opened;
    if (!opened)
        opened = g_hash_table_new(g_str_hash, g_str_equal);
    g_autofree char *name = g_path_get_basename(path);
    g_autofree char *own = g_build_filename("programs", name, NULL);
    Binary *binary = g_hash_table_lookup(opened, own);
    if (!binary && (binary = __real_binary_open(own, sysroot)))
        g_hash_table_insert(opened, g_steal_pointer(&own), binary);
    return binary;
}

void __wrap_binary_close(G_GNUC_UNUSED Binary *binary)
{
}

static void write_run(const uint8_t *data, size_t size)
{
    const uint8_t *end = data + size;
    g_mkdir("run", 0700);
    remove("run/" LAUNCH_RECORD_NAME);
    remove("run/" RUNS_COVERAGE_NAME);
    for (int i = 0; i < MOST_FILES; i++) {
        g_autofree char *path = g_strdup_printf("run/%d" DWELL_RECORDING_SUFFIX, i);
        remove(path);
        if (data == end)
            continue;
        const uint8_t *next = memmem(data, (size_t)(end - data), SEPARATOR, strlen(SEPARATOR));
        const char *text_name =
            *data == '[' ? "run/" LAUNCH_RECORD_NAME : "run/" RUNS_COVERAGE_NAME;
        fuzz_write_file(*data && strchr("[fn", *data) ? text_name : path, data,
                        (size_t)((next ? next : end) - data));
        data = next ? next + strlen(SEPARATOR) : end;
    }
}

/* Whatever is imported must give a database that dwell accepts. */
static void check_round_trip(const Profile *profile)
{
    g_autoptr(GError) error = NULL;
    remove("imported.db");
    store_write("imported.db", profile, NULL, &error);
    g_assert_no_error(error);
    g_autoptr(Profile) stored = store_read("imported.db", STORE_WHOLE, &error);
    g_assert_no_error(error);
    g_assert_cmpint(profile_count(stored, contexts), ==, profile_count(profile, contexts));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    write_run(data, size);
    g_autoptr(GError) error = NULL;
    g_autoptr(RecordedRun) run = runs_find("run", &error);
    const struct import_options options = {.skips_timeline = false};
    g_autoptr(Profile) profile = run ? import_run(run, &options, &error) : NULL;
    g_assert_true(!profile != !error);
    if (!profile)
        return 0;
    totals_compute(profile);
    balance_compute(profile);
    disparity_compute(profile);
    lines_share(profile);
    lines_compute(profile);
    unsigned variant = fuzz_variant(data, size);
    if (variant % 13 == 0)
        check_round_trip(profile);
    fuzz_reports(profile, variant);
    return 0;
}

/* Most of a recording is zeros, so this starts near a word that is not. */
static uint8_t *choose_word(GRand *chance, uint8_t *data, size_t words)
{
    static const uint8_t zeros[8];
    size_t word = g_rand_int(chance) % words;
    for (int i = 0; i < 20 && memcmp(data + 8 * word, zeros, 8) == 0; i++)
        word = g_rand_int(chance) % words;
    return data + 8 * ((word + g_rand_int(chance) % 3) % words);
}

/* Inserting a byte would spoil all that follows it, so most changes are made in place. */
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed)
{
    g_autoptr(GRand) chance = g_rand_new_with_seed(seed);
    if (size < 8 || seed % 16 == 0)
        return LLVMFuzzerMutate(data, size, most);
    for (guint edits = 1 + g_rand_int(chance) % 8; edits; edits--) {
        uint8_t *target = choose_word(chance, data, size / 8);
        size_t left = size - (size_t)(target - data), stride = 64 * (1 + g_rand_int(chance) % 6);
        uint64_t value;
        memcpy(&value, target, 8);
        value = fuzz_number(chance, value);
        guint way = g_rand_int(chance) % 6;
        if (way == 0)
            memmove(target, choose_word(chance, data, size / 8), 8);
        else if (way == 1 && stride + 8 <= left)
            memcpy(target, target + stride, 8);
        else if (way == 2)
            LLVMFuzzerMutate(target, MIN(left, 16), MIN(left, 16));
        else if (way == 3)
            target[g_rand_int(chance) % 8] = (uint8_t)value;
        else
            memcpy(target, &value, 8);
    }
    return size;
}
