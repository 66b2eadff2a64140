#include "render/pprof/tables.h"

#include "cg/base/text.h"
#include "render/pprof/wire.h"

/* Field numbers, message by message. */
enum { MAPPING = 3, LOCATION, FUNCTION, STRING };
enum { ID = 1, MAPPING_FILE = 5, HAS_FUNCTIONS = 7, HAS_FILES, HAS_LINES, HAS_INLINE_FRAMES };
enum { LOCATION_MAPPING = 2, LOCATION_LINE = 4 };
enum { LINE_FUNCTION = 1, LINE_NUMBER };
enum { FUNCTION_NAME = 2, FUNCTION_FILE = 4, FUNCTION_LINE };
/* Our own fields, which other readers skip. The first joins the entries of one function, the second
 * separates functions of one name, and the third matches functions across runs. */
enum { FUNCTION_MAIN_ENTRY = 13, FUNCTION_VARIANT, FUNCTION_STEM };

uint64_t cg_pprof_string_index(cg_pprof_tables *tables, const char *text)
{
    cg_buffer_truncate(&tables->text, 0);
    cg_text_add_clean(&tables->text, cg_span_of(text));
    size_t known = tables->strings.strings.count;
    cg_id index = cg_pool_add(&tables->strings, cg_buffer_span(&tables->text));
    if (index == known)
        cg_wire_add_bytes(tables->out, STRING, cg_buffer_span(&tables->text));
    return index;
}

/* Sets *id to the key's id, counted from 1, and returns whether the key is new. */
static bool is_new(cg_numbering *numbering, uint64_t key, cg_id *id)
{
    size_t known = numbering->keys.count;
    *id = cg_numbering_add(numbering, key) + 1;
    return *id > known;
}

/* Every mapping is marked as fully symbolized. Otherwise pprof would look for the object file. */
static cg_id mapping_id(cg_pprof_tables *tables, const char *module)
{
    uint64_t file = cg_pprof_string_index(tables, module);
    cg_id id;
    if (is_new(&tables->mappings, file, &id)) {
        cg_wire_add_number(&tables->record, ID, id);
        cg_wire_add_number(&tables->record, MAPPING_FILE, file);
        for (unsigned flag = HAS_FUNCTIONS; flag <= HAS_INLINE_FRAMES; flag++)
            cg_wire_add_number(&tables->record, flag, 1);
        cg_wire_move(tables->out, MAPPING, &tables->record);
    }
    return id;
}

/* Without a system name, pprof does not shorten the name, and so keeps overloads apart. */
static cg_id entry_id(cg_pprof_tables *tables, cg_id master, const char *path, cg_id main_entry)
{
    const cg_master *function = &tables->profile->masters.items[master];
    cg_id id;
    cg_id file = (cg_id)cg_pprof_string_index(tables, path);
    if (is_new(&tables->functions, cg_pair(master, file), &id)) {
        cg_buffer *record = &tables->record;
        cg_wire_add_number(record, ID, id);
        cg_wire_add_number(record, FUNCTION_NAME, cg_pprof_string_index(tables, function->name));
        cg_wire_add_number(record, FUNCTION_FILE, file);
        cg_wire_add_number(record, FUNCTION_LINE, function->line);
        cg_wire_add_number(record, FUNCTION_MAIN_ENTRY, main_entry);
        cg_wire_add_number(record, FUNCTION_VARIANT, function->variant);
        cg_wire_add_number(record, FUNCTION_STEM, cg_pprof_string_index(tables, function->stem));
        cg_wire_move(tables->out, FUNCTION, record);
    }
    return id;
}

/* In pprof a line takes its file from its function, so a function gets a further entry for each
 * other file that it has lines in. */
static cg_id function_id(cg_pprof_tables *tables, cg_id master, const char *file_of_line)
{
    const char *own_file = cg_master_file(&tables->profile->masters.items[master]);
    cg_id *main_entry = &tables->main_entries[master];
    if (!*main_entry)
        *main_entry = entry_id(tables, master, own_file, 0);
    if (!file_of_line || file_of_line == own_file)
        return *main_entry;
    return entry_id(tables, master, file_of_line, *main_entry);
}

/* The innermost line comes first. */
static void add_lines(cg_pprof_tables *tables, cg_id location)
{
    while (location) {
        uint64_t key = tables->locations.keys.items[location - 1];
        uint64_t line = tables->lines.keys.items[(cg_id)key];
        cg_wire_add_number(&tables->part, LINE_FUNCTION, line >> 32);
        cg_wire_add_number(&tables->part, LINE_NUMBER, (uint32_t)line);
        cg_wire_move(&tables->record, LOCATION_LINE, &tables->part);
        location = (cg_id)(key >> 32);
    }
}

cg_id cg_pprof_location_id(cg_pprof_tables *tables, const cg_copy *copy, cg_id outer)
{
    cg_context place = cg_context_of(tables->profile, copy);
    cg_id line = cg_numbering_add(
        &tables->lines, cg_pair(function_id(tables, copy->master, place.file), place.line));
    cg_id id;
    if (is_new(&tables->locations, cg_pair(outer, line), &id)) {
        const char *module = tables->profile->masters.items[copy->master].module;
        cg_id mapping = module ? mapping_id(tables, module) : 0;
        cg_wire_add_number(&tables->record, ID, id);
        cg_wire_add_number(&tables->record, LOCATION_MAPPING, mapping);
        add_lines(tables, id);
        cg_wire_move(tables->out, LOCATION, &tables->record);
    }
    return id;
}

void cg_pprof_tables_open(cg_pprof_tables *tables, const cg_profile *profile, cg_buffer *out)
{
    *tables =
        (cg_pprof_tables){profile, out, .main_entries = CG_NEW(cg_id, profile->masters.count)};
    cg_pprof_string_index(tables, "");
    mapping_id(tables, profile->title); /* pprof takes the first mapping for the main program */
}

void cg_pprof_tables_free(cg_pprof_tables *tables)
{
    cg_pool_free(&tables->strings);
    cg_numbering_free(&tables->mappings);
    cg_numbering_free(&tables->functions);
    cg_numbering_free(&tables->lines);
    cg_numbering_free(&tables->locations);
    free(tables->main_entries);
    cg_buffer_free(&tables->record);
    cg_buffer_free(&tables->part);
    cg_buffer_free(&tables->text);
}
