#include "formats/native/symbols.h"

/* Functions written in assembly often have no type, so any label in a code section counts. Labels
 * that start with $ do not: ARM and RISC-V use them to mark the instruction set. */
static bool is_code(Elf *file, const GElf_Sym *symbol, const char *name)
{
    int type = GELF_ST_TYPE(symbol->st_info);
    GElf_Shdr section;
    if (!name || !name[0] || symbol->st_shndx == SHN_UNDEF)
        return false;
    return type == STT_FUNC || type == STT_GNU_IFUNC ||
           (type == STT_NOTYPE && name[0] != '$' &&
            gelf_getshdr(elf_getscn(file, symbol->st_shndx), &section) &&
            section.sh_flags & SHF_EXECINSTR);
}

static void add_symbols(cg_elf_symbols *symbols, Elf *file)
{
    GElf_Ehdr about;
    if (!gelf_getehdr(file, &about))
        return;
    uint64_t thumb_bit = about.e_machine == EM_ARM;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(file, section));) {
        GElf_Shdr header;
        if (!gelf_getshdr(section, &header) ||
            (header.sh_type != SHT_SYMTAB && header.sh_type != SHT_DYNSYM))
            continue;
        Elf_Data *table = elf_getdata(section, NULL);
        uint32_t first_position = header.sh_type == SHT_DYNSYM ? INT32_MAX : 0;
        GElf_Sym symbol;
        for (int i = 0; gelf_getsym(table, i, &symbol); i++) {
            const char *name = elf_strptr(file, header.sh_link, symbol.st_name);
            if (is_code(file, &symbol, name))
                CG_PUSH(*symbols, (cg_elf_symbol){name, symbol.st_value & ~thumb_bit,
                                                  symbol.st_size, first_position + (uint32_t)i,
                                                  GELF_ST_BIND(symbol.st_info)});
        }
    }
}

static int compare_aliases(const void *first, const void *second)
{
    const cg_elf_symbol *a = first, *b = second;
    if (a->size != b->size)
        return CG_COMPARE(a->size, b->size);
    int order = CG_COMPARE(strspn(b->name, "_"), strspn(a->name, "_"));
    if (!order)
        order = CG_COMPARE(strlen(b->name), strlen(a->name));
    return order ? order : strcmp(b->name, a->name);
}

/* A radix sort, since a large program has hundreds of thousands of symbols. */
static void sort_by_start(cg_elf_symbols *symbols)
{
    enum { DIGIT_BITS = 11, DIGITS = 1 << DIGIT_BITS };
    uint64_t varying_bits = 0;
    for (size_t i = 0; i < symbols->count; i++)
        varying_bits |= symbols->items[i].start ^ symbols->items[0].start;
    cg_elf_symbol *spare = cg_resize(NULL, symbols->count, sizeof *spare);
    for (unsigned shift = 0; shift < 64 && varying_bits >> shift; shift += DIGIT_BITS) {
        cg_elf_symbol *unsorted = symbols->items;
        size_t place[DIGITS + 1] = {0};
        for (size_t i = 0; i < symbols->count; i++)
            place[(unsorted[i].start >> shift) % DIGITS + 1]++;
        for (size_t digit = 1; digit < DIGITS; digit++)
            place[digit] += place[digit - 1];
        for (size_t i = 0; i < symbols->count; i++)
            spare[place[(unsorted[i].start >> shift) % DIGITS]++] = unsorted[i];
        *symbols = (cg_elf_symbols){spare, symbols->count, symbols->count};
        spare = unsorted;
    }
    free(spare);
}

static void sort_symbols(cg_elf_symbols *symbols)
{
    sort_by_start(symbols);
    cg_elf_symbol *all = symbols->items;
    for (size_t first = 0, end = 0; first < symbols->count; first = end) {
        while (end < symbols->count && all[end].start == all[first].start)
            end++;
        cg_sort(all + first, end - first, sizeof *all, compare_aliases);
    }
}

cg_elf_symbols cg_elf_symbols_read(const cg_object_files *files)
{
    cg_elf_symbols symbols = {0};
    add_symbols(&symbols, files->code);
    add_symbols(&symbols, files->debug);
    add_symbols(&symbols, files->mini_debug);
    sort_symbols(&symbols);
    return symbols;
}

const cg_elf_symbol *cg_elf_symbols_before(const cg_elf_symbols *symbols, uint64_t address)
{
    size_t low = 0, high = symbols->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (symbols->items[middle].start <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low ? &symbols->items[low - 1] : NULL;
}

const cg_elf_symbol *cg_elf_symbols_find(const cg_elf_symbols *symbols, uint64_t address)
{
    const cg_elf_symbol *last = cg_elf_symbols_before(symbols, address);
    return last && address - last->start < CG_MAX(last->size, 1) ? last : NULL;
}
