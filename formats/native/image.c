#include "formats/native/image.h"

/* Linkers write about four. The limit keeps following a pointer cheap, since that searches them
 * all. */
enum { MAX_SEGMENTS = 32 };

static bool is_inside(const cg_image *image, uint64_t offset, uint64_t size)
{
    return offset <= image->bytes.length && size <= image->bytes.length - offset;
}

static size_t shift_of_byte(const cg_image *image, size_t byte, size_t size)
{
    return 8 * (image->is_big_endian ? size - 1 - byte : byte);
}

static uint64_t number_at(const cg_image *image, uint64_t offset, size_t size)
{
    if (!is_inside(image, offset, size))
        return CG_NOWHERE;
    const unsigned char *bytes = (const unsigned char *)image->bytes.data + offset;
    uint64_t number = 0;
    for (size_t i = 0; i < size; i++)
        number |= (uint64_t)bytes[i] << shift_of_byte(image, i, size);
    return number;
}

static void store_number(const cg_image *image, char *into, uint64_t number, size_t size)
{
    for (size_t i = 0; i < size; i++)
        into[i] = (char)(number >> shift_of_byte(image, i, size));
}

static uint64_t offset_of_address(const cg_image *image, uint64_t address)
{
    for (size_t i = 0; i < image->segments.count; i++) {
        const GElf_Phdr *segment = &image->segments.items[i];
        if (address >= segment->p_vaddr && address - segment->p_vaddr < segment->p_filesz)
            return segment->p_offset + (address - segment->p_vaddr);
    }
    return CG_NOWHERE;
}

uint64_t cg_image_word(const cg_image *image, uint64_t offset)
{
    return number_at(image, offset, sizeof(uint32_t));
}

uint64_t cg_image_follow(const cg_image *image, uint64_t array, uint64_t index)
{
    size_t size = image->pointer_bytes;
    if (index >= image->bytes.length || !is_inside(image, array, (index + 1) * size))
        return CG_NOWHERE;
    return offset_of_address(image, number_at(image, array + index * size, size));
}

cg_span cg_image_text(const cg_image *image, uint64_t offset)
{
    if (!is_inside(image, offset, 1))
        return (cg_span){0};
    cg_span rest = cg_span_from(image->bytes, (size_t)offset);
    const char *end = memchr(rest.data, 0, rest.length);
    return end ? cg_span_between(rest.data, end) : (cg_span){0};
}

/* NULL if it is not in the file. */
static Elf_Data *table_at(const cg_image *image, uint64_t offset, uint64_t size, Elf_Type type)
{
    if (!is_inside(image, offset, size))
        return NULL;
    return elf_getdata_rawchunk(image->elf, (int64_t)offset, (size_t)size, type);
}

static Elf_Data *find_relocations(const cg_image *image, const GElf_Phdr *dynamic)
{
    Elf_Data *entries = table_at(image, dynamic->p_offset, dynamic->p_filesz, ELF_T_DYN);
    uint64_t offset = CG_NOWHERE, size = 0;
    GElf_Dyn entry;
    for (int i = 0; gelf_getdyn(entries, i, &entry) && entry.d_tag != DT_NULL; i++) {
        if (entry.d_tag == DT_RELA)
            offset = offset_of_address(image, entry.d_un.d_ptr);
        if (entry.d_tag == DT_RELASZ)
            size = entry.d_un.d_val;
    }
    return table_at(image, offset, size, ELF_T_RELA);
}

/* Fills in the pointers. lld leaves each 0 in the file and keeps its target only in a RELA
 * relocation. A relocation without a symbol is a relative one on every machine. REL and RELR need
 * no work, since they leave the target in place. */
static void relocate(const cg_image *image, char *bytes, const GElf_Phdr *dynamic)
{
    Elf_Data *relocations = find_relocations(image, dynamic);
    GElf_Rela entry;
    for (int i = 0; gelf_getrela(relocations, i, &entry); i++) {
        uint64_t slot = offset_of_address(image, entry.r_offset);
        if (!GELF_R_SYM(entry.r_info) && is_inside(image, slot, image->pointer_bytes))
            store_number(image, bytes + slot, (uint64_t)entry.r_addend, image->pointer_bytes);
    }
}

/* Returns what is wrong, or NULL on success. */
static const char *read_segments(cg_image *image, size_t count, GElf_Phdr *dynamic)
{
    for (int i = 0; i < (int)count; i++) {
        GElf_Phdr segment;
        if (!gelf_getphdr(image->elf, i, &segment))
            return "its list of segments cannot be read";
        if (segment.p_type == PT_DYNAMIC)
            *dynamic = segment;
        if (segment.p_type != PT_LOAD || !segment.p_filesz)
            continue;
        if (!is_inside(image, segment.p_offset, segment.p_filesz))
            return "a segment lies past the end of the file, which may be cut off";
        if (image->segments.count == MAX_SEGMENTS)
            return "it has more than the limit of 32 segments";
        CG_PUSH(image->segments, segment);
    }
    return NULL;
}

bool cg_image_open(cg_image *image, const char *path, cg_span file, cg_error *err)
{
    char *bytes = memcpy(cg_resize(NULL, file.length, 1), file.data, file.length);
    elf_version(EV_CURRENT);
    /* libelf gets the original, which it only reads, so that no relocation can change a header. */
    *image = (cg_image){.bytes = {bytes, file.length},
                        .elf = elf_memory((char *)file.data, file.length)};
    GElf_Ehdr header;
    if (!gelf_getehdr(image->elf, &header))
        return cg_fail(err, path, 0, "a damaged executable: its ELF header cannot be read");
    if (header.e_type != ET_EXEC && header.e_type != ET_DYN)
        return cg_fail(err, path, 0, "expected an executable, found %s",
                       header.e_type == ET_CORE ? "a core dump" : "an object file");
    image->machine = header.e_machine;
    image->pointer_bytes = header.e_ident[EI_CLASS] == ELFCLASS32 ? 4 : 8;
    image->is_big_endian = header.e_ident[EI_DATA] == ELFDATA2MSB;
    GElf_Phdr dynamic = {.p_offset = CG_NOWHERE};
    const char *damage = read_segments(image, header.e_phnum, &dynamic);
    if (damage)
        return cg_fail(err, path, 0, "a damaged executable: %s", damage);
    relocate(image, bytes, &dynamic);
    return true;
}

void cg_image_close(cg_image *image)
{
    elf_end(image->elf);
    free((char *)image->bytes.data);
    free(image->segments.items);
}

static Elf_Data *find_symbols(const cg_image *image, size_t *names_section)
{
    GElf_Shdr header;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(image->elf, section));) {
        if (gelf_getshdr(section, &header) && header.sh_type == SHT_SYMTAB) {
            *names_section = header.sh_link;
            return elf_getdata(section, NULL);
        }
    }
    return NULL;
}

bool cg_image_find_object(const cg_image *image, const char *name, uint64_t *offset, uint64_t *size)
{
    size_t names_section = 0, found = 0;
    Elf_Data *symbols = find_symbols(image, &names_section);
    GElf_Sym symbol;
    for (int i = 0; gelf_getsym(symbols, i, &symbol); i++) {
        if (GELF_ST_TYPE(symbol.st_info) != STT_OBJECT)
            continue;
        const char *its_name = elf_strptr(image->elf, names_section, symbol.st_name);
        if (its_name && strcmp(its_name, name) == 0) {
            *offset = offset_of_address(image, symbol.st_value);
            *size = symbol.st_size;
            found++;
        }
    }
    return found == 1;
}

/* AArch64 builds a constant from 16-bit halves, with MOVZ or MOVN and then MOVK. */
static bool moves_half(const cg_image *image, uint16_t half)
{
    enum { OPCODE_MASK = 0x1f800000, MOVE_WIDE = 0x12800000, IMMEDIATE_SHIFT = 5 };
    uint16_t inverted = (uint16_t)~half;
    for (uint64_t offset = 0; is_inside(image, offset, 4); offset += 4) {
        uint64_t instruction = cg_image_word(image, offset);
        uint16_t immediate = (uint16_t)(instruction >> IMMEDIATE_SHIFT);
        if ((instruction & OPCODE_MASK) == MOVE_WIDE &&
            (immediate == half || immediate == inverted))
            return true;
    }
    return !half || !inverted;
}

bool cg_image_may_hold_constant(const cg_image *image, uint32_t constant)
{
    /* It may be in the code or, if the optimizer has merged it with other constants, in the data.
     */
    char stored[sizeof constant];
    store_number(image, stored, constant, sizeof stored);
    if (memmem(image->bytes.data, image->bytes.length, stored, sizeof stored))
        return true;
    if (image->machine == EM_AARCH64 && !image->is_big_endian)
        return moves_half(image, (uint16_t)constant) &&
               moves_half(image, (uint16_t)(constant >> 16));
    return image->machine != EM_X86_64 && image->machine != EM_386;
}
