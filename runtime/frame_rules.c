/* SPDX-License-Identifier: MIT
 * Interprets as much of DWARF's call frame information as ordinary functions use. */
#include "frame_rules.h"

#include "arch.h"
#include "extents.h"
#include "modules.h"
#include "table.h"

enum { CACHED = 1024, MOST_REMEMBERED = 4, LARGEST_FRAME = 1 << 20 };

enum operation {
    NOP = 0x00,
    ADVANCE_LOC1 = 0x02,
    ADVANCE_LOC2 = 0x03,
    ADVANCE_LOC4 = 0x04,
    OFFSET_EXTENDED = 0x05,
    RESTORE_EXTENDED = 0x06,
    REMEMBER_STATE = 0x0a,
    RESTORE_STATE = 0x0b,
    DEF_CFA = 0x0c,
    DEF_CFA_REGISTER = 0x0d,
    DEF_CFA_OFFSET = 0x0e,
    OFFSET_EXTENDED_SF = 0x11,
    NEGATE_RA_STATE = 0x2d,
    GNU_ARGS_SIZE = 0x2e,
    /* These have an operand in their low bits. */
    ADVANCE_LOC = 0x40,
    OFFSET = 0x80,
    RESTORE = 0xc0,
};

/* In bytes. */
struct row {
    uintptr_t base_register;
    intptr_t size, return_address, frame_pointer;
};

struct machine {
    const uint8_t *next;
    uintptr_t location, code_factor, return_register;
    intptr_t data_factor;
    struct row row, initial, remembered[MOST_REMEMBERED];
    size_t remembered_count;
};

static uintptr_t take_number(struct machine *machine, bool is_signed)
{
    uintptr_t number = 0, weight = 1;
    uint8_t byte;
    do {
        byte = *machine->next++;
        number += (byte & 0x7f) * weight;
        weight <<= 7;
    } while (byte & 0x80);
    return is_signed && (byte & 0x40) ? number - weight : number;
}

/* Only little-endian processors unwind. */
static uintptr_t take_bytes(struct machine *machine, int count)
{
    uintptr_t number = 0;
    for (int i = 0; i < count; i++)
        number |= (uintptr_t)*machine->next++ << 8 * i;
    return number;
}

static void save(struct machine *machine, uintptr_t number, bool is_signed)
{
    intptr_t offset = (intptr_t)take_number(machine, is_signed) * machine->data_factor;
    if (number == machine->return_register)
        machine->row.return_address = -offset;
    else if (number == DWELL_ARCH_FRAME_REGISTER)
        machine->row.frame_pointer = -offset;
}

static void restore(struct machine *machine, uintptr_t number)
{
    if (number == machine->return_register)
        machine->row.return_address = machine->initial.return_address;
    else if (number == DWELL_ARCH_FRAME_REGISTER)
        machine->row.frame_pointer = machine->initial.frame_pointer;
}

/* False for an operation that is not understood. */
static bool step(struct machine *machine)
{
    uint8_t byte = *machine->next++, operand = byte & 0x3f;
    struct row *row = &machine->row;
    switch (byte == operand ? byte : byte - operand) {
    case NOP:
    case NEGATE_RA_STATE:
        return true;
    case ADVANCE_LOC:
        machine->location += operand * machine->code_factor;
        return true;
    case ADVANCE_LOC1:
    case ADVANCE_LOC2:
    case ADVANCE_LOC4:
        machine->location += take_bytes(machine, 1 << (byte - ADVANCE_LOC1)) * machine->code_factor;
        return true;
    case OFFSET:
        save(machine, operand, false);
        return true;
    case OFFSET_EXTENDED:
    case OFFSET_EXTENDED_SF:
        save(machine, take_number(machine, false), byte == OFFSET_EXTENDED_SF);
        return true;
    case RESTORE:
    case RESTORE_EXTENDED:
        restore(machine, byte == RESTORE_EXTENDED ? take_number(machine, false) : operand);
        return true;
    case REMEMBER_STATE:
        machine->remembered[machine->remembered_count++ % MOST_REMEMBERED] = *row;
        return machine->remembered_count <= MOST_REMEMBERED;
    case RESTORE_STATE:
        *row = machine->remembered[--machine->remembered_count % MOST_REMEMBERED];
        return machine->remembered_count < MOST_REMEMBERED;
    case DEF_CFA:
    case DEF_CFA_REGISTER:
    case DEF_CFA_OFFSET:
        if (byte != DEF_CFA_OFFSET)
            row->base_register = take_number(machine, false);
        if (byte != DEF_CFA_REGISTER)
            row->size = (intptr_t)take_number(machine, false);
        return true;
    case GNU_ARGS_SIZE:
        take_number(machine, false);
        return true;
    default:
        return false;
    }
}

/* `machine->next` is at the augmentation data of `entry`, which starts with its length. */
static bool run(struct machine *machine, const uint32_t *entry, uintptr_t address)
{
    uintptr_t skipped = take_number(machine, false);
    machine->next += skipped;
    while (machine->next < (const uint8_t *)(entry + 1) + *entry && machine->location <= address)
        if (!step(machine))
            return false;
    return true;
}

static bool interpret(struct machine *machine, struct dwell_extent extent, uintptr_t address)
{
    const uint32_t *own = extent.description;
    const uint32_t *common = (const uint32_t *)((const char *)&own[1] - own[1]);
    /* Past its length, id and version come the letters of its augmentation. */
    machine->next = (const uint8_t *)&common[2] + 1;
    if (*machine->next != 'z')
        return false;
    while (*machine->next++)
        continue;
    machine->code_factor = take_number(machine, false);
    machine->data_factor = (intptr_t)take_number(machine, true);
    machine->return_register = take_number(machine, false);
    machine->location = extent.start;
    machine->row = machine->initial = (struct row){0};
    machine->remembered_count = 0;
    if (!run(machine, common, address))
        return false;
    machine->initial = machine->row;
    machine->next = (const uint8_t *)&own[4];
    return run(machine, own, address);
}

static struct dwell_frame_rule derive(uintptr_t address)
{
    struct dwell_extent extent = dwell_extents_find(dwell_modules_identify(address), address);
    struct machine machine;
    const struct row *row = &machine.row;
    if (!extent.size || !interpret(&machine, extent, address) ||
        (row->base_register != DWELL_ARCH_STACK_REGISTER &&
         row->base_register != DWELL_ARCH_FRAME_REGISTER) ||
        (uintptr_t)(row->size | row->return_address | row->frame_pointer) / sizeof(uintptr_t) >=
            LARGEST_FRAME)
        return (struct dwell_frame_rule){0};
    return (struct dwell_frame_rule){
        .base =
            row->base_register == DWELL_ARCH_STACK_REGISTER ? DWELL_BASE_STACK : DWELL_BASE_FRAME,
        .size = (uintptr_t)row->size / sizeof(uintptr_t),
        .return_address = (uintptr_t)row->return_address / sizeof(uintptr_t),
        .frame_pointer = (uintptr_t)row->frame_pointer / sizeof(uintptr_t)};
}

struct dwell_frame_rule dwell_frame_rules_find(uintptr_t address)
{
    /* An entry that two writers have mixed fails its check. */
    static volatile struct {
        uint64_t bits, check;
    } cache[CACHED];
    uint64_t key = dwell_table_mix(address + (dwell_unloaded.count << DWELL_FUNCTION_ADDRESS_BITS));
    union {
        uint64_t bits;
        struct dwell_frame_rule rule;
    } found = {cache[key % CACHED].bits};
    if ((cache[key % CACHED].check ^ found.bits) != key) {
        found.rule = derive(address);
        cache[key % CACHED].bits = found.bits;
        cache[key % CACHED].check = found.bits ^ key;
    }
    return found.rule;
}
