#include "formats/perf/symbols.h"

#include "formats/names/symbol.h"

enum { PAGE_BYTES = 4096 };

void cg_perf_symbols_free(cg_perf_symbols *symbols)
{
    cg_pool_free(&symbols->names);
    cg_buffer_free(&symbols->scratch);
    free(symbols->first);
    free(symbols->next);
    free(symbols->tidy_names);
    free(symbols->frames.items);
}

static void make_lists(cg_perf_symbols *symbols, const cg_elf_symbol *all, size_t count)
{
    symbols->first = cg_ids_new(PAGE_BYTES);
    symbols->next = cg_ids_new(count);
    symbols->tidy_names = cg_ids_new(count);
    for (cg_id id = 0; id < count; id++) {
        symbols->next[id] = symbols->first[all[id].start % PAGE_BYTES];
        symbols->first[all[id].start % PAGE_BYTES] = id;
    }
}

static cg_span tidy(cg_perf_symbols *symbols, const char *name)
{
    return cg_symbol_tidy(cg_span_of(name), &symbols->scratch).name;
}

static bool is_mangled(const cg_elf_symbol *symbol)
{
    return symbol->name[0] == '_' && (symbol->name[1] == 'Z' || symbol->name[1] == 'R');
}

static cg_span first_identifier(cg_span name)
{
    cg_span_take(&name, "~");
    size_t length = 0;
    while (length < name.length && !cg_is_one_of(name.data[length], ":<([ {"))
        length++;
    return (cg_span){name.data, length};
}

static bool is_plain(cg_span name)
{
    return first_identifier(name).length == name.length;
}

static bool is_same_but_for_parameters(cg_span full, cg_span printed)
{
    return full.length >= printed.length &&
           cg_span_equal((cg_span){full.data, printed.length}, printed) &&
           (full.length == printed.length || full.data[printed.length] == '(');
}

/* Whether DWARF gives the function this name. The symbol's own name is checked first, only to avoid
 * reading compilation units that cannot have the function. */
static bool has_debug_name(cg_perf_symbols *symbols, const cg_elf_symbol *symbol, cg_span name)
{
    cg_span word = first_identifier(name);
    if (!cg_span_starts(word, "operator") &&
        !memmem(symbol->name, strlen(symbol->name), word.data, word.length))
        return false;
    cg_native_frames *frames = &symbols->frames;
    cg_debug_info_frames(cg_object_debug_info(symbols->object), symbol->start, frames);
    return frames->count && frames->items[0].function &&
           is_same_but_for_parameters(tidy(symbols, frames->items[0].function), name);
}

static bool has_name(cg_perf_symbols *symbols, const cg_elf_symbol *all, cg_id id,
                     cg_perf_query query)
{
    if (symbols->tidy_names[id] == CG_NONE)
        symbols->tidy_names[id] = cg_pool_add(&symbols->names, tidy(symbols, all[id].name));
    cg_span name = cg_pool_span(&symbols->names, symbols->tidy_names[id]);
    return is_same_but_for_parameters(name, query.name) ||
           (query.is_debug_name && has_debug_name(symbols, &all[id], query.name));
}

static bool holds(const cg_elf_symbol *symbol, uint64_t offset)
{
    return offset < symbol->size || !symbol->size;
}

/* Whether the printed name and offset fit, if perf's address stands for `address` in the object. */
static bool fits_at(cg_perf_symbols *symbols, cg_perf_query query, uint64_t address)
{
    const cg_elf_symbols *table = cg_object_symbols(symbols->object);
    const cg_elf_symbol *all = table->items, *last = cg_elf_symbols_find(table, address);
    if (!last || (query.offset != CG_PERF_NO_OFFSET && last->start != address - query.offset))
        return false;
    for (cg_id id = (cg_id)(last - all) + 1; id-- > 0 && all[id].start == last->start;) {
        if (has_name(symbols, all, id, query))
            return true;
    }
    return false;
}

static cg_perf_match search_pages(cg_perf_symbols *symbols, cg_perf_query query, uint64_t *address)
{
    const cg_elf_symbol *all = cg_object_symbols(symbols->object)->items, *found = NULL;
    bool may_be_misspelt = false;
    for (cg_id id = symbols->first[(query.address - query.offset) % PAGE_BYTES]; id != CG_NONE;
         id = symbols->next[id]) {
        if (!holds(&all[id], query.offset))
            continue;
        may_be_misspelt |= is_mangled(&all[id]) && !is_plain(query.name);
        if (!has_name(symbols, all, id, query))
            continue;
        if (found && found->start != all[id].start)
            return CG_PERF_UNSURE;
        found = &all[id];
    }
    if (!found)
        return may_be_misspelt ? CG_PERF_UNSURE : CG_PERF_CONTRADICTED;
    *address = found->start + query.offset;
    return CG_PERF_MATCHED;
}

cg_perf_match cg_perf_symbols_find(cg_perf_symbols *symbols, cg_perf_query query, uint64_t *address)
{
    const cg_elf_symbols *table = cg_object_symbols(symbols->object);
    if (!symbols->first)
        make_lists(symbols, table->items, table->count);
    if (cg_object_address_of_offset(symbols->object, query.address, address) &&
        fits_at(symbols, query, *address))
        return CG_PERF_MATCHED;
    *address = query.address;
    if (fits_at(symbols, query, *address))
        return CG_PERF_MATCHED;
    return query.offset == CG_PERF_NO_OFFSET ? CG_PERF_UNSURE
                                             : search_pages(symbols, query, address);
}
