#include "formats/pprof/namesakes.h"

/* A function's fields, with its strings by number. */
typedef struct {
    cg_id name, file;
    uint32_t line;
    cg_id stated_main_entry; /* or CG_NONE */
    bool is_go;
    uint64_t uses;
} entry;

static bool decode_entries(cg_pprof_file *file, entry *entries)
{
    for (size_t i = 0; i < file->functions.messages.count; i++) {
        cg_pprof_record record;
        if (!cg_pprof_decode(file, file->functions.messages.items[i], &record))
            return false;
        uint64_t path = record.field[CG_PPROF_FUNCTION_FILE];
        entries[i] = (entry){
            (cg_id)record.field[CG_PPROF_FUNCTION_NAME], (cg_id)path,
            (uint32_t)record.field[CG_PPROF_FUNCTION_LINE],
            cg_id_table_get(&file->functions.places, record.field[CG_PPROF_FUNCTION_MAIN_ENTRY]),
            .is_go = path < file->strings.count && cg_span_ends(file->strings.items[path], ".go")};
    }
    return true;
}

static void mark_namesakes(const entry *entries, size_t count, cg_pprof_identity *identities)
{
    cg_numbering places = {0};
    cg_id *place_of = cg_ids_new(count), *lines = CG_NEW(cg_id, count);
    bool *has_several = CG_NEW(bool, count);
    for (size_t i = 0; i < count; i++) {
        if (!entries[i].line)
            continue;
        cg_id place = cg_numbering_add(&places, cg_pair(entries[i].name, entries[i].file));
        has_several[place] |= lines[place] && lines[place] != entries[i].line;
        lines[place] = entries[i].line;
        place_of[i] = place;
    }
    for (size_t i = 0; i < count; i++)
        identities[i].has_namesake = place_of[i] != CG_NONE && has_several[place_of[i]];
    cg_free_all((void *[]){place_of, lines, has_several}, 3);
    cg_numbering_free(&places);
}

/* Makes the first entry of each Go function the main one for all its entries. Returns true if some
 * function has several files. */
static bool gather_go_functions(const entry *entries, size_t count, cg_pprof_identity *identities)
{
    cg_numbering functions = {0};
    cg_id *firsts = cg_ids_new(count);
    bool is_scattered = false;
    for (cg_id i = 0; i < count; i++) {
        if (!entries[i].is_go || !entries[i].name)
            continue;
        cg_id *first =
            &firsts[cg_numbering_add(&functions, cg_pair(entries[i].name, entries[i].line))];
        identities[i].main_entry = *first = CG_MIN(*first, i);
        is_scattered |= entries[*first].file != entries[i].file;
    }
    free(firsts);
    cg_numbering_free(&functions);
    return is_scattered;
}

static bool count_uses(cg_pprof_file *file, entry *entries)
{
    for (size_t i = 0; i < file->locations.messages.count; i++) {
        for (cg_span rest = file->locations.messages.items[i]; rest.length;) {
            cg_protobuf_field field;
            cg_pprof_line line;
            if (!cg_pprof_take_field(file, &rest, &field))
                return false;
            if (field.number != CG_PPROF_LOCATION_LINE)
                continue;
            if (!cg_pprof_decode_line(file, field.bytes, &line))
                return false;
            cg_id used = cg_id_table_get(&file->functions.places, line.function);
            if (used != CG_NONE)
                entries[used].uses++;
        }
    }
    return true;
}

static void choose_main_entries(const entry *entries, size_t count, cg_pprof_identity *identities)
{
    cg_id *best = cg_ids_new(count); /* by first entry */
    for (cg_id i = 0; i < count; i++) {
        cg_id *own = &best[identities[i].main_entry];
        if (*own == CG_NONE || entries[i].uses > entries[*own].uses)
            *own = i;
    }
    for (size_t i = 0; i < count; i++)
        identities[i].main_entry = best[identities[i].main_entry];
    free(best);
}

bool cg_pprof_find_namesakes(cg_pprof_file *file, bool is_our_export,
                             cg_pprof_identity **identities)
{
    size_t count = file->functions.messages.count;
    entry *entries = CG_NEW(entry, count);
    *identities = CG_NEW(cg_pprof_identity, count);
    bool ok = decode_entries(file, entries);
    for (cg_id i = 0; i < count; i++) {
        cg_id stated = is_our_export ? entries[i].stated_main_entry : CG_NONE;
        (*identities)[i].main_entry = stated == CG_NONE ? i : stated;
    }
    mark_namesakes(entries, count, *identities);
    if (ok && !is_our_export && !file->reading->options->raw_names &&
        gather_go_functions(entries, count, *identities)) {
        ok = count_uses(file, entries);
        choose_main_entries(entries, count, *identities);
    }
    free(entries);
    return ok;
}
