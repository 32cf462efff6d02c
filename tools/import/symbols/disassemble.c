#include "import/symbols/disassemble.h"

/* bfd.h insists on it. */
#define PACKAGE "dwell"

#include <dis-asm.h>
#include <elf.h>

static const struct processor {
    int machine;
    enum bfd_architecture architecture;
    unsigned long variant;
} processors[] = {
    {EM_X86_64, bfd_arch_i386, bfd_mach_x86_64},
    {EM_AARCH64, bfd_arch_aarch64, bfd_mach_aarch64},
    {EM_RISCV, bfd_arch_riscv, bfd_mach_riscv64},
};

G_GNUC_PRINTF(2, 3) static int print(void *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(text, format, arguments);
    va_end(arguments);
    return 0;
}

G_GNUC_PRINTF(3, 4)
static int print_styled(void *text, G_GNUC_UNUSED enum disassembler_style style, const char *format,
                        ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(text, format, arguments);
    va_end(arguments);
    return 0;
}

static void print_address(bfd_vma address, struct disassemble_info *info)
{
    *(guint64 *)info->application_data = address;
    g_string_append_printf(info->stream, "%" G_GINT64_MODIFIER "x", (guint64)address);
}

/* Tells `info` the processor. Null if it is not known. */
static disassembler_ftype choose_decoder(int machine, struct disassemble_info *info)
{
    for (size_t i = 0; i < G_N_ELEMENTS(processors); i++) {
        if (processors[i].machine != machine)
            continue;
        info->arch = processors[i].architecture;
        info->mach = processors[i].variant;
        info->endian = BFD_ENDIAN_LITTLE;
        return disassembler(info->arch, false, info->mach, NULL);
    }
    return NULL;
}

bool disassemble_knows(int machine)
{
    return choose_decoder(machine, &(struct disassemble_info){0});
}

size_t disassemble(int machine, const guint8 *code, size_t size, guint64 address, GString *text,
                   guint64 *target)
{
    struct disassemble_info info;
    init_disassemble_info(&info, text, print, print_styled);
    info.buffer = (bfd_byte *)code;
    info.buffer_length = size;
    info.buffer_vma = address;
    info.print_address_func = print_address;
    info.application_data = target;
    *target = 0;
    disassembler_ftype decode = choose_decoder(machine, &info);
    disassemble_init_for_target(&info);
    int taken = decode ? decode(address, &info) : 0;
    disassemble_free_target(&info);
    return (size_t)MAX(taken, 1);
}
