#include "formats/dump/maps.h"

#include "cg/names/private.h"
#include "formats/input/hex.h"

#define EXPECTED_MAPPING "a line of /proc/self/maps"

void cg_maps_free(cg_maps *maps)
{
    for (size_t i = 0; i < maps->files.count; i++)
        free(maps->files.items[i].offsets.items);
    cg_address_space_free(&maps->space);
    cg_numbering_free(&maps->objects);
    cg_pool_free(&maps->paths);
    free(maps->files.items);
}

/* ---- The listing */

typedef CG_ARRAY(cg_mapping) mapping_list;

static cg_object *add_file(cg_maps *maps, cg_span path, uint64_t inode)
{
    cg_object *key = cg_objects_open(maps->reading->objects, (cg_object_name){.path = path});
    if (cg_numbering_add(&maps->objects, (uintptr_t)key) == maps->files.count) {
        bool is_deleted = cg_span_take_suffix(&path, " (deleted)");
        CG_PUSH(maps->files, (cg_mapped_file){.path = cg_pool_intern(&maps->paths, path),
                                              .inode = inode,
                                              .is_deleted = is_deleted});
    }
    return key;
}

/* "55d77170d000-55d77170e000 r-xp 00001000 fe:00 11027155    /srv/shop" */
static bool parse_mapping(cg_maps *maps, cg_span line, mapping_list *mappings)
{
    cg_span range = cg_span_take_word(&line), permissions = cg_span_take_word(&line), start, end;
    cg_mapping mapping = {0};
    uint64_t inode;
    if (!cg_span_cut(range, "-", &start, &end) || !cg_take_hex(&start, &mapping.start) ||
        !cg_take_hex(&end, &mapping.end) || !cg_take_hex(&line, &mapping.file_offset) ||
        !cg_span_has(cg_span_take_word(&line), ':') ||
        !cg_span_to_u64(cg_span_take_word(&line), &inode))
        return false;
    cg_span path = cg_span_trim(line);
    /* A path that is cut short could be that of another file, and the rest of the list is lost. */
    if (maps->reading->input->unterminated && !cg_span_starts(path, "["))
        return false;
    if (!cg_span_has(permissions, 'x') || !path.length)
        return true;
    mapping.object = add_file(maps, path, inode);
    CG_PUSH(*mappings, mapping);
    return true;
}

static bool read_mappings(cg_maps *maps, mapping_list *mappings)
{
    cg_reading *reading = maps->reading;
    uint64_t understood = 0;
    for (cg_span line; cg_input_line(reading->input, &line);) {
        if (parse_mapping(maps, line, mappings))
            understood++;
        else if (reading->input->unterminated)
            cg_reading_warn_cut(reading, reading->input->line,
                                "the list of mapped files is cut off");
        else if (cg_span_trim(line).length)
            cg_reading_skip_stray(reading, line);
    }
    return cg_reading_report_strays(reading, understood, EXPECTED_MAPPING);
}

static int compare_starts(const void *first, const void *second)
{
    const cg_mapping *a = first, *b = second;
    return a->start != b->start ? CG_COMPARE(a->start, b->start) : CG_COMPARE(a->end, b->end);
}

static bool is_file(const cg_mapped_file *file)
{
    return file->path[0] == '/';
}

static void name_program(const cg_maps *maps)
{
    cg_profile *profile = maps->reading->profile;
    cg_buffer scratch = {0};
    for (size_t i = 0; !profile->title && i < maps->files.count; i++) {
        cg_span name = cg_public_base_name(cg_span_of(maps->files.items[i].path), &scratch);
        if (is_file(&maps->files.items[i]) && !cg_span_find(name, ".so"))
            profile->title = cg_profile_text(profile, name);
    }
    cg_buffer_free(&scratch);
}

bool cg_maps_read(cg_maps *maps)
{
    mapping_list mappings = {0};
    bool ok = read_mappings(maps, &mappings);
    /* In this order each is added at the end, which takes constant time. */
    cg_sort(mappings.items, mappings.count, sizeof(cg_mapping), compare_starts);
    for (size_t i = 0; i < mappings.count; i++)
        cg_address_space_map(&maps->space, mappings.items[i]);
    free(mappings.items);
    name_program(maps);
    return ok;
}

cg_mapped_file *cg_maps_find(cg_maps *maps, cg_code_address *address)
{
    const cg_mapping *mapping = cg_address_space_find(&maps->space, address->value);
    if (!mapping)
        return NULL;
    address->value += mapping->file_offset - mapping->start;
    return &maps->files.items[cg_numbering_find(&maps->objects, (uintptr_t)mapping->object)];
}

void cg_maps_choose_builds(cg_maps *maps, const cg_code_address *addresses, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        cg_code_address offset = addresses[i];
        cg_mapped_file *file = cg_maps_find(maps, &offset);
        if (file)
            CG_PUSH(file->offsets, offset);
    }
    for (size_t i = 0; i < maps->files.count; i++) {
        if (maps->files.items[i].offsets.count && is_file(&maps->files.items[i]))
            cg_mapped_file_find_build(&maps->files.items[i], maps->reading);
    }
}

/* ---- Notes */

static void note_files(const cg_maps *maps, const bool *is_shown, bool is_about_lines)
{
    cg_object_report *reports = CG_NEW(cg_object_report, maps->files.count);
    size_t count = 0;
    for (size_t i = 0; i < maps->files.count; i++) {
        const cg_mapped_file *file = &maps->files.items[i];
        if (is_shown[i] && !is_about_lines)
            reports[count++] = (cg_object_report){file->path, file->condition};
        else if (is_shown[i] && file->object && !cg_object_debug_info(file->object))
            reports[count++] = (cg_object_report){file->path, CG_OBJECT_WITHOUT_DEBUG_INFO};
    }
    cg_note_unusable_objects(maps->reading->notes,
                             is_about_lines ? "source lines" : "function names", reports, count,
                             "give -symbol-path the folder of the build that ran");
    free(reports);
}

void cg_maps_note_unnamed(const cg_maps *maps)
{
    const cg_reading *reading = maps->reading;
    bool *is_shown = CG_NEW(bool, maps->files.count);
    const cg_profile *profile = reading->profile;
    cg_pool modules = {0};
    for (size_t i = 0; i < profile->masters.count; i++)
        cg_pool_add(&modules, cg_span_base_name(cg_span_of(profile->masters.items[i].module)));
    for (size_t i = 0; i < maps->files.count; i++) {
        cg_span name = cg_span_base_name(cg_span_of(maps->files.items[i].path));
        is_shown[i] = cg_pool_find(&modules, name) != CG_NONE;
    }
    cg_pool_free(&modules);
    note_files(maps, is_shown, false);
    if (reading->options->want_lines)
        note_files(maps, is_shown, true);
    free(is_shown);
}
