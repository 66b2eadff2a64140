/* Name compression, and the contexts that Valgrind appends to the names of functions. */
#include <inttypes.h>

#include "formats/callgrind/callgrind.h"

enum { PAGE_IDS = 32 };

/* "(7) name" defines an id, "(7)" uses it, and anything else is a name alone. */
typedef struct {
    bool has_id;
    uint64_t id;
    cg_span name;
} reference;

static inline reference parse_reference(const cg_callgrind *reader, cg_span text)
{
    reference parsed = {0};
    while (cg_span_take(&text, " "))
        continue;
    cg_span rest = text;
    parsed.has_id =
        cg_span_take(&rest, "(") && cg_span_take_u64(&rest, &parsed.id) && cg_span_take(&rest, ")");
    parsed.name = parsed.has_id ? rest : text;
    if (reader->dialect == CG_DIALECT_OWN)
        cg_span_take(&parsed.name, " "); /* further blanks belong to the name */
    else if (parsed.name.length)
        parsed.name = cg_span_trim(parsed.name);
    return parsed;
}

static void define(cg_callgrind_table *table, uint64_t id, cg_id meaning)
{
    size_t start = (size_t)cg_numbering_add(&table->pages, id / PAGE_IDS) * PAGE_IDS;
    while (table->meanings.count < start + PAGE_IDS)
        CG_PUSH(table->meanings, CG_NONE);
    table->meanings.items[start + id % PAGE_IDS] = meaning;
}

/* Sets *meaning, to CG_NONE if the id is undefined. That is only a warning, because yappi and old
 * versions of Callgrind write such ids, and callgrind_annotate accepts them. */
static bool look_up(cg_callgrind *reader, cg_callgrind_table *table, uint64_t id, cg_id *meaning)
{
    size_t page = cg_numbering_find(&table->pages, id / PAGE_IDS);
    *meaning = page == CG_NONE ? CG_NONE : table->meanings.items[page * PAGE_IDS + id % PAGE_IDS];
    if (*meaning != CG_NONE)
        return true;
    if (reader->dialect == CG_DIALECT_OWN)
        return cg_reading_fail(reader->reading,
                               "expected a name that was defined before, found (%" PRIu64 ")", id);
    cg_reading_warn(reader->reading, 0, "some names are used but never defined");
    return true;
}

static void forget(cg_callgrind_table *table)
{
    cg_numbering_free(&table->pages);
    free(table->meanings.items);
    table->meanings = (cg_id_list){0};
}

void cg_callgrind_forget_ids(cg_callgrind *reader)
{
    forget(&reader->files);
    forget(&reader->objects);
    forget(&reader->functions);
}

bool cg_callgrind_path(cg_callgrind *reader, cg_callgrind_table *table, cg_span text, cg_id *path)
{
    reference parsed = parse_reference(reader, text);
    if (parsed.has_id && !parsed.name.length) {
        if (!look_up(reader, table, parsed.id, path))
            return false;
        if (*path != CG_NONE)
            return true;
    }
    *path = cg_pool_add(&reader->names, parsed.name);
    if (parsed.has_id)
        define(table, parsed.id, *path);
    return true;
}

/* The length of a name up to its first apostrophe, other than those of Rust's lifetimes, as in
 * <&'a T as Trait>::method. */
static size_t length_before_context(cg_span name)
{
    ptrdiff_t open_brackets = 0;
    size_t counted = 0;
    for (size_t at = 1; at < name.length; at++) {
        const char *found = memchr(name.data + at, '\'', name.length - at);
        if (!found)
            break;
        at = (size_t)(found - name.data);
        if (found[-1] != '&' && found[-1] != '<' && found[-1] != ' ')
            return at;
        for (; counted < at; counted++)
            open_brackets += (name.data[counted] == '<') - (name.data[counted] == '>');
        if (open_brackets <= 0 || (at + 1 < name.length && cg_is_digit(found[1])))
            return at;
    }
    return name.length;
}

static cg_span take_context_part(cg_span *suffix)
{
    cg_span rest = cg_span_from(*suffix, 1);
    cg_span part = {rest.data, length_before_context(rest)};
    *suffix = cg_span_from(rest, part.length);
    return part;
}

/* Describes the suffix "'2'caller'grandcaller" as "level 2, from caller < grandcaller". */
static void describe_context(cg_callgrind *reader, cg_span suffix, cg_callgrind_spelling *spelling)
{
    cg_buffer *words = &reader->scratch;
    const char *lead = "from ";
    cg_buffer_truncate(words, 0);
    while (suffix.length) {
        cg_span part = take_context_part(&suffix);
        uint64_t level;
        bool is_level = !words->length && cg_span_to_u64(part, &level);
        cg_buffer_add_text(words, is_level ? "level " : lead);
        cg_buffer_add(words, part);
        lead = is_level ? ", from " : " < ";
        spelling->nested |= is_level;
    }
    reader->separates_recursion |= spelling->nested;
    spelling->context =
        cg_profile_context(reader->reading->profile, cg_buffer_span(words), (cg_span){0}, 0);
}

/* Contexts can be most of a file, so they go straight to the profile and are kept only there. */
static bool add_spelling(cg_callgrind *reader, cg_span name, cg_id *id)
{
    cg_callgrind_spelling spelling = {0};
    if (reader->remarks.function.length) {
        if (!cg_callgrind_remarked_name(reader, name, &spelling))
            return false;
    } else {
        size_t length =
            reader->dialect == CG_DIALECT_VALGRIND ? length_before_context(name) : name.length;
        spelling.base = cg_pool_add(&reader->names, (cg_span){name.data, length});
        describe_context(reader, cg_span_from(name, length), &spelling);
    }
    *id = (cg_id)reader->spellings.count;
    CG_PUSH(reader->spellings, spelling);
    return true;
}

/* For writers that may repeat a full name, which must then give the same spelling. */
static bool find_or_add_spelling(cg_callgrind *reader, cg_span name, cg_id *id)
{
    cg_id at = cg_pool_add(&reader->uncompressed, name);
    if (at == reader->uncompressed_spellings.count) {
        if (!add_spelling(reader, name, id))
            return false;
        CG_PUSH(reader->uncompressed_spellings, *id);
    }
    *id = reader->uncompressed_spellings.items[at];
    return true;
}

bool cg_callgrind_spell(cg_callgrind *reader, cg_span text, cg_id *spelling)
{
    reference parsed = parse_reference(reader, text);
    if (parsed.has_id && !parsed.name.length) {
        if (!look_up(reader, &reader->functions, parsed.id, spelling))
            return false;
        if (*spelling != CG_NONE)
            return true;
        parsed.name = cg_span_trim(text);
    }
    bool defines_once = parsed.has_id && (reader->dialect == CG_DIALECT_VALGRIND ||
                                          reader->dialect == CG_DIALECT_OWN);
    if (defines_once ? !add_spelling(reader, parsed.name, spelling)
                     : !find_or_add_spelling(reader, parsed.name, spelling))
        return false;
    if (parsed.has_id)
        define(&reader->functions, parsed.id, *spelling);
    return true;
}
