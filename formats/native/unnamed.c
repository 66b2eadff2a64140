#include "formats/native/unnamed.h"

#include <dwarf.h>
#include <elfutils/libdw.h>

#include "cg/names/kind.h"
#include "cg/profile/stripped.h"
#include "formats/native/objects.h"

/* ---- The bounds of functions */

/* .eh_frame_hdr as all linkers write it: three words, and then a sorted table with two words for
 * each function, of which the first is its start. Sets *base to the address that starts count from.
 */
static Elf_Data *find_index(Elf *file, uint64_t *base)
{
    static const unsigned char usual[] = {1, DW_EH_PE_pcrel | DW_EH_PE_sdata4, DW_EH_PE_udata4,
                                          DW_EH_PE_datarel | DW_EH_PE_sdata4};
    size_t size = 0;
    const char *bytes = elf_rawfile(file, &size);
    GElf_Phdr segment;
    for (int i = 0; gelf_getphdr(file, i, &segment); i++) {
        if (segment.p_type != PT_GNU_EH_FRAME || segment.p_offset > size ||
            segment.p_filesz > size - segment.p_offset || segment.p_filesz < 3 * sizeof(int32_t) ||
            memcmp(bytes + segment.p_offset, usual, sizeof usual) != 0)
            continue;
        *base = segment.p_vaddr;
        return elf_getdata_rawchunk(file, (int64_t)segment.p_offset, segment.p_filesz, ELF_T_SWORD);
    }
    return NULL;
}

bool cg_object_function_start(cg_object *object, uint64_t address, uint64_t *start)
{
    Dwarf_Frame *frame;
    if (dwarf_cfi_addrframe(cg_object_eh_frame(object), address, &frame) != 0)
        return false;
    free(frame);
    uint64_t base = 0;
    const Elf_Data *index = find_index(cg_object_code(object), &base);
    if (!index)
        return false;
    const int32_t *table = (const int32_t *)index->d_buf + 3;
    size_t low = 0, high = (index->d_size / sizeof(int32_t) - 3) / 2;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (base + (uint64_t)(int64_t)table[2 * middle] <= address)
            low = middle + 1;
        else
            high = middle;
    }
    if (low)
        *start = base + (uint64_t)(int64_t)table[2 * (low - 1)];
    return low > 0;
}

bool cg_object_add_stripped_name(cg_object *object, cg_span path, uint64_t address, cg_buffer *out)
{
    uint64_t start;
    if (!cg_object_function_start(object, address, &start))
        return false;
    cg_stripped_name_add(out, cg_name_of_object(path), start);
    return true;
}

/* ---- Stubs */

/* The section of stubs that holds the address, or NULL. */
static Elf_Scn *find_stubs(Elf *file, uint64_t address, GElf_Shdr *header)
{
    size_t names;
    if (elf_getshdrstrndx(file, &names) != 0)
        return NULL;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(file, section));) {
        if (gelf_getshdr(section, header) && header->sh_flags & SHF_EXECINSTR &&
            address - header->sh_addr < header->sh_size)
            return cg_span_starts(cg_span_of(elf_strptr(file, names, header->sh_name)), ".plt")
                       ? section
                       : NULL;
    }
    return NULL;
}

static uint32_t little_endian_word(const unsigned char *at)
{
    return at[0] | (uint32_t)at[1] << 8 | (uint32_t)at[2] << 16 | (uint32_t)at[3] << 24;
}

/* jmp *slot(%rip), perhaps after endbr64 and a bnd prefix. */
static uint64_t slot_on_x86_64(cg_span stub, uint64_t address)
{
    const char *start = stub.data;
    cg_span_take(&stub, "\xf3\x0f\x1e\xfa");
    cg_span_take(&stub, "\xf2");
    if (!cg_span_take(&stub, "\xff\x25") || stub.length < 4)
        return 0;
    int32_t distance = (int32_t)little_endian_word((const unsigned char *)stub.data);
    return address + (uint64_t)(stub.data + 4 - start) + (uint64_t)(int64_t)distance;
}

/* adrp x16, page; ldr x17, [x16, offset] */
static uint64_t slot_on_aarch64(cg_span stub, uint64_t address)
{
    if (stub.length < 8)
        return 0;
    uint32_t page = little_endian_word((const unsigned char *)stub.data);
    uint32_t load = little_endian_word((const unsigned char *)stub.data + 4);
    if ((page & 0x9f00001f) != 0x90000010 || (load & 0xffc003ff) != 0xf9400211)
        return 0;
    uint64_t pages = (page >> 5 & 0x7ffff) << 2 | (page >> 29 & 3);
    return ((address >> 12) + pages) * 4096 + (uint64_t)(load >> 10 & 0xfff) * 8;
}

/* The address of the pointer that a stub jumps through, or 0. */
static uint64_t slot_of_stub(Elf *file, uint64_t address)
{
    GElf_Ehdr about;
    GElf_Shdr header = {0};
    Elf_Data *code = elf_getdata(find_stubs(file, address, &header), NULL);
    if (!code || !code->d_buf || !gelf_getehdr(file, &about))
        return 0;
    uint64_t size = header.sh_entsize == 8 ? 8 : 16,
             start = (address - header.sh_addr) / size * size;
    if (start + size > code->d_size)
        return 0;
    cg_span stub = {(const char *)code->d_buf + start, size};
    if (about.e_machine == EM_X86_64)
        return slot_on_x86_64(stub, header.sh_addr + start);
    return about.e_machine == EM_AARCH64 ? slot_on_aarch64(stub, header.sh_addr + start) : 0;
}

/* A relocation without a symbol is that of an indirect function, and points to its resolver. */
static const char *target_of(cg_object *object, const GElf_Shdr *table, const GElf_Rela *relocation)
{
    if (!GELF_R_SYM(relocation->r_info)) {
        const cg_elf_symbol *resolver =
            cg_elf_symbols_find(cg_object_symbols(object), (uint64_t)relocation->r_addend);
        return resolver ? resolver->name : NULL;
    }
    Elf *file = cg_object_code(object);
    Elf_Scn *symbols = elf_getscn(file, table->sh_link);
    GElf_Shdr header;
    GElf_Sym symbol;
    if (!gelf_getshdr(symbols, &header) ||
        !gelf_getsym(elf_getdata(symbols, NULL), (int)GELF_R_SYM(relocation->r_info), &symbol))
        return NULL;
    return elf_strptr(file, header.sh_link, symbol.st_name);
}

const char *cg_object_stub_target(cg_object *object, uint64_t address)
{
    Elf *file = cg_object_code(object);
    uint64_t slot = slot_of_stub(file, address);
    /* The stubs' own table comes last, and is far shorter than the other. */
    size_t count = 0;
    if (!slot || elf_getshdrnum(file, &count) != 0)
        return NULL;
    while (count-- > 0) {
        Elf_Scn *section = elf_getscn(file, count);
        GElf_Shdr header;
        if (!gelf_getshdr(section, &header) || header.sh_type != SHT_RELA)
            continue;
        Elf_Data *table = elf_getdata(section, NULL);
        GElf_Rela relocation;
        for (int i = 0; gelf_getrela(table, i, &relocation); i++) {
            if (relocation.r_offset == slot)
                return target_of(object, &header, &relocation);
        }
    }
    return NULL;
}
