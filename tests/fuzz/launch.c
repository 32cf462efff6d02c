/* The record that `dwell run` leaves beside the recordings. */
#include "fuzz.h"
#include "import/capture/launch_record.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    fuzz_write_file(LAUNCH_RECORD_NAME, data, size);
    struct launch_record record;
    if (launch_record_read(".", 0, &record)) {
        g_assert_true(record.command && record.start_ns >= 0 && record.end_ns >= 0);
        g_free(record.command);
    }
    return 0;
}
