#include "import/capture/steps.h"

#include "base/pair_map.h"

/* Thirteen days, or a petabyte, in one superstep. */
#define LARGEST_AMOUNT ((uint64_t)1 << 50)

static bool take_number(const uint8_t **at, const uint8_t *end, uint64_t *number)
{
    *number = 0;
    for (unsigned shift = 0; *at < end && shift < 64; shift += 7) {
        *number |= (uint64_t)(**at & 0x7f) << shift;
        if (*(*at)++ < 0x80)
            return true;
    }
    return false;
}

bool steps_next(const uint8_t **at, const uint8_t *end, struct step_item *item)
{
    if (*at == end || !**at || **at >= DWELL_STEP_ITEMS)
        return false;
    item->kind = *(*at)++;
    for (unsigned i = 0; i < dwell_step_numbers(item->kind); i++)
        if (!take_number(at, end, &item->numbers[i]))
            return false;
    return true;
}

static bool is_plausible(const struct step_item *item)
{
    if (item->kind == DWELL_STEP_GROUP)
        return item->numbers[STEP_GROUP_SIZE] - 1 < INT_MAX &&
               item->numbers[STEP_GROUP_SCOPE] < DWELL_SCOPES;
    for (unsigned i = 0; i < dwell_step_numbers(item->kind); i++)
        if (i != STEP_ARRIVAL && item->numbers[i] >= LARGEST_AMOUNT)
            return false;
    return true;
}

bool steps_append(GByteArray *steps, const struct dwell_chunk *chunk, steps_finder *find,
                  const void *data)
{
    const uint8_t *at = (const uint8_t *)(chunk + 1), *end = (const uint8_t *)chunk + chunk->size;
    for (struct step_item item = {0}; steps_next(&at, end, &item);) {
        uint64_t *edge = item.kind == DWELL_STEP_WORK      ? &item.numbers[STEP_WORK_EDGE]
                         : item.kind >= DWELL_STEP_MEETING ? &item.numbers[STEP_EDGE]
                                                           : NULL;
        if (edge) {
            int index = find((*edge & 1 ? ~(*edge >> 1) : *edge >> 1) * DWELL_STEP_EDGE_UNIT, data);
            *edge = index == NONE ? 0 : (uint64_t)index;
        }
        if (!is_plausible(&item))
            return false;
        uint8_t bytes[1 + DWELL_STEP_MOST_NUMBERS * DWELL_LONGEST_NUMBER] = {(uint8_t)item.kind};
        const uint8_t *last =
            dwell_step_encode(bytes + 1, item.numbers, dwell_step_numbers(item.kind));
        g_byte_array_append(steps, bytes, (guint)(last - bytes));
    }
    return at == end || !*at;
}
