#include "formats/native/call_site.h"

#include "formats/native/objects.h"
#include "formats/native/unnamed.h"

/* The length of an x86 instruction that calls through a register or through memory, without its
 * prefixes; or 0 for any other instruction. At least two bytes must be there. */
static size_t indirect_call_length(const unsigned char *code, size_t available)
{
    enum { REGISTER_MODE = 3, HAS_INDEX_BYTE = 4, NO_BASE = 5 };
    static const size_t displacement_of_mode[] = {0, 1, 4};
    unsigned mode = code[1] >> 6, base = code[1] & 7;
    if (code[0] != 0xff || (code[1] >> 3 & 7) != 2)
        return 0;
    if (mode == REGISTER_MODE)
        return 2;
    size_t length = 2;
    if (base == HAS_INDEX_BYTE && available > length)
        base = code[length++] & 7;
    else if (base == HAS_INDEX_BYTE)
        return 0;
    return length + (mode == 0 && base == NO_BASE ? 4 : displacement_of_mode[mode]);
}

static bool ends_in_x86_call(const unsigned char *end, size_t available)
{
    enum { DIRECT_CALL = 5, LONGEST_CALL = 7 };
    if (available >= DIRECT_CALL && end[-DIRECT_CALL] == 0xe8)
        return true;
    for (size_t length = 2; length <= CG_MIN(available, LONGEST_CALL); length++) {
        if (indirect_call_length(end - length, length) == length)
            return true;
    }
    return false;
}

/* bl, or blr with or without pointer authentication. */
static bool ends_in_aarch64_call(const unsigned char *end, size_t available)
{
    return available >= 4 &&
           ((end[-1] & 0xfc) == 0x94 || ((end[-1] & 0xfe) == 0xd6 && end[-2] == 0x3f));
}

/* The code that ends a signal handler on x86-64 is known by its bytes, "mov $15, %rax; syscall",
 * because its entry in the tables for unwinding starts a byte early. */
static bool is_trampoline(cg_object *object, uint64_t offset, cg_span code)
{
    static const char signal_return[] = {'\x48', '\xc7', '\xc0', 15, 0, 0, 0, '\x0f', '\x05'};
    uint64_t address, start;
    if (code.length >= sizeof signal_return &&
        memcmp(code.data, signal_return, sizeof signal_return) == 0)
        return true;
    return cg_object_address_of_offset(object, offset, &address) &&
           cg_object_function_start(object, address, &start) && start == address;
}

cg_return_kind cg_object_check_return(cg_object *object, uint64_t offset)
{
    Elf *file = cg_object_code(object);
    cg_span bytes = {0};
    bytes.data = elf_rawfile(file, &bytes.length);
    GElf_Ehdr about;
    uint64_t address;
    if (!gelf_getehdr(file, &about) || offset > bytes.length ||
        !cg_object_address_of_offset(object, offset - 1, &address))
        return CG_RETURN_IMPOSSIBLE;
    bool is_x86 = about.e_machine == EM_X86_64 || about.e_machine == EM_386;
    if (!is_x86 && about.e_machine != EM_AARCH64)
        return CG_RETURN_UNCHECKED;
    const unsigned char *end = (const unsigned char *)bytes.data + offset;
    if (is_x86 ? ends_in_x86_call(end, (size_t)offset) : ends_in_aarch64_call(end, (size_t)offset))
        return CG_RETURN_AFTER_CALL;
    return is_trampoline(object, offset, cg_span_from(bytes, (size_t)offset))
               ? CG_RETURN_TO_TRAMPOLINE
               : CG_RETURN_IMPOSSIBLE;
}
