#include "formats/perf/data/functions.h"

#include "formats/names/frame.h"
#include "formats/names/symbol.h"
#include "formats/native/unnamed.h"
#include "formats/perf/data/spelling.h"

void cg_perf_functions_free(cg_perf_functions *functions)
{
    cg_pool_free(&functions->names);
    cg_numbering_free(&functions->symbols);
    cg_buffer_free(&functions->scratch);
    cg_buffer_free(&functions->other_scratch);
    free(functions->frames.items);
    free(functions->name_of_symbol.items);
    free(functions->native.items);
}

/* ---- Spelling */

static cg_span keep_scratch(cg_perf_functions *functions)
{
    return cg_pool_span(&functions->names,
                        cg_pool_add(&functions->names, cg_buffer_span(&functions->scratch)));
}

/* A symbol's text stays where it is, so its address identifies it. */
static cg_span spell(cg_perf_functions *functions, const char *symbol)
{
    cg_id id = cg_numbering_add(&functions->symbols, (uintptr_t)symbol);
    if (id == functions->name_of_symbol.count) {
        cg_span name = cg_perf_spell(cg_span_of(symbol), &functions->scratch);
        CG_PUSH(functions->name_of_symbol, cg_pool_add(&functions->names, name));
    }
    return cg_pool_span(&functions->names, functions->name_of_symbol.items[id]);
}

/* ---- Symbols */

static size_t leading_underscores(cg_span name)
{
    size_t count = 0;
    while (cg_span_take(&name, "_"))
        count++;
    return count;
}

/* perf's order of preference among the aliases of a function. */
static bool is_better(cg_perf_functions *functions, const cg_elf_symbol *a, const cg_elf_symbol *b)
{
    cg_span a_name = spell(functions, a->name), b_name = spell(functions, b->name);
    const int preferences[] = {
        CG_COMPARE(a->size > 0, b->size > 0),
        CG_COMPARE(a->binding != STB_WEAK, b->binding != STB_WEAK),
        CG_COMPARE(a->binding == STB_GLOBAL, b->binding == STB_GLOBAL),
        CG_COMPARE(leading_underscores(b_name), leading_underscores(a_name)),
        CG_COMPARE(a_name.length, b_name.length),
    };
    for (size_t i = 0; i < CG_COUNT(preferences); i++) {
        if (preferences[i])
            return preferences[i] > 0;
    }
    return a->position < b->position;
}

/* The last symbol before the address, unless that is only a label inside a function. */
static const cg_elf_symbol *nearest_symbol(const cg_elf_symbols *symbols, uint64_t address)
{
    enum { MOST_LABELS = 64 };
    const cg_elf_symbol *last = cg_elf_symbols_before(symbols, address), *outer = last;
    while (outer && !outer->size && outer > symbols->items && last - outer < MOST_LABELS)
        outer--;
    return outer && address - outer->start < outer->size ? outer : last;
}

/* A symbol without a size, as in assembly, reaches to the next symbol or function. */
static const cg_elf_symbol *find_symbol(cg_perf_functions *functions, cg_object *object,
                                        uint64_t address)
{
    const cg_elf_symbols *symbols = cg_object_symbols(object);
    const cg_elf_symbol *last = nearest_symbol(symbols, address), *best = last;
    uint64_t start;
    if (!last ||
        (last->size ? address - last->start >= last->size
                    : cg_object_function_start(object, address, &start) && start > last->start))
        return NULL;
    for (const cg_elf_symbol *alias = last;
         alias > symbols->items && alias[-1].start == last->start;) {
        if (is_better(functions, --alias, best))
            best = alias;
    }
    return best;
}

static cg_span name_without_symbol(cg_perf_functions *functions, cg_object *object, cg_span path,
                                   uint64_t address)
{
    const char *target = cg_object_stub_target(object, address);
    cg_span spelled = target ? spell(functions, target) : (cg_span){0};
    cg_buffer_truncate(&functions->scratch, 0);
    if (target)
        cg_buffer_format(&functions->scratch, "%s@plt", spelled.data);
    else if (!cg_object_add_stripped_name(object, path, address, &functions->scratch))
        return cg_span_of(CG_UNKNOWN_SYMBOL);
    return keep_scratch(functions);
}

/* ---- Inlining */

static bool is_mangled(const char *symbol)
{
    return symbol[0] == '_' && (symbol[1] == 'Z' || symbol[1] == 'R');
}

/* With debugging information perf uses its name for the function, and not one of its aliases. The
 * symbol is kept if it says more: a C++ scope, or that this is a piece such as f.part.0. */
static cg_span name_of_real_frame(cg_perf_functions *functions, const cg_elf_symbol *symbol,
                                  const char *debug_name)
{
    cg_span own = spell(functions, symbol->name);
    if (!debug_name || (is_mangled(symbol->name) && !is_mangled(debug_name)))
        return own;
    cg_span other = spell(functions, debug_name);
    bool is_same = cg_span_equal(own, other) ||
                   cg_span_equal(cg_symbol_tidy(own, &functions->scratch).name,
                                 cg_symbol_tidy(other, &functions->other_scratch).name);
    return is_same || (cg_span_find(own, "::") && !cg_span_find(other, "::")) ? own : other;
}

static void add_inlined(cg_perf_functions *functions, cg_perf_frame real)
{
    const cg_native_frame *native = functions->native.items;
    for (size_t i = functions->native.count; i-- > 1;) {
        const char *name = native[i].function;
        if (name)
            CG_PUSH(functions->frames, (cg_perf_frame){real.address, real.offset,
                                                       spell(functions, name), real.object});
    }
}

void cg_perf_functions_find(cg_perf_functions *functions, cg_object *object, cg_span path,
                            uint64_t offset, bool with_inlined)
{
    cg_perf_frame real = {offset, CG_PERF_NO_OFFSET, cg_span_of(CG_UNKNOWN_SYMBOL), path};
    functions->frames.count = functions->native.count = 0;
    uint64_t address;
    if (cg_object_address_of_offset(object, offset, &address)) {
        const cg_elf_symbol *symbol = find_symbol(functions, object, address);
        if (symbol && with_inlined)
            cg_debug_info_functions(cg_object_debug_info(object), address, &functions->native);
        if (symbol) {
            real.offset = address - symbol->start;
            real.symbol = name_of_real_frame(
                functions, symbol,
                functions->native.count ? functions->native.items[0].function : NULL);
        } else {
            real.symbol = name_without_symbol(functions, object, path, address);
        }
    }
    add_inlined(functions, real);
    CG_PUSH(functions->frames, real);
}
