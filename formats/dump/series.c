#include "formats/dump/series.h"

#include <sys/stat.h>

#include "cg/base/buffer.h"
#include "cg/base/pool.h"
#include "formats/names/frame.h"

typedef struct {
    cg_id series; /* CG_NONE for any other file */
    uint32_t number;
    bool is_final;
} dump_name;

typedef struct {
    uint32_t last_number;
    const char *last_path;
    bool is_certain;
} series;

/* jemalloc says what caused a dump: f for the exit, and i, m or u with a count. */
static bool take_cause(cg_span *name)
{
    uint32_t count;
    return cg_span_take_suffix(name, ".f") || cg_frame_take_number(name, ".i", &count) ||
           cg_frame_take_number(name, ".m", &count) || cg_frame_take_number(name, ".u", &count);
}

/* Reduces jemalloc's PREFIX.PID.12.i11.heap, or gperftools' PREFIX.0012.heap, to what precedes the
 * 12. Without a leading zero, the second form could be the user's own, with a process id. */
static bool take_number(cg_span *name, uint32_t *number, bool *is_certain)
{
    enum { DIGITS = 4, FIRST_WITHOUT_ZERO = 1000 };
    if (!cg_span_take_suffix(name, ".gz"))
        cg_span_take_suffix(name, ".zst");
    if (!cg_span_take_suffix(name, ".heap"))
        return false;
    bool is_jemalloc = take_cause(name);
    size_t length = name->length;
    if (!cg_frame_take_number(name, ".", number))
        return false;
    *is_certain = is_jemalloc || *number < FIRST_WITHOUT_ZERO;
    return is_jemalloc || length - name->length > DIGITS;
}

/* The folder is identified by its inode, since d/t and ./d/t are the same prefix. */
static cg_id number_prefix(cg_pool *prefixes, cg_span prefix)
{
    cg_span file = cg_span_base_name(prefix);
    cg_buffer key = {0};
    cg_buffer_format(&key, "%.*s.", (int)(prefix.length - file.length), prefix.data);
    struct stat folder;
    if (stat(key.data, &folder) == 0) {
        cg_buffer_truncate(&key, 0);
        cg_buffer_format(&key, "%ju:%ju/", (uintmax_t)folder.st_dev, (uintmax_t)folder.st_ino);
    }
    cg_buffer_add(&key, file);
    cg_id id = cg_pool_add(prefixes, cg_buffer_span(&key));
    cg_buffer_free(&key);
    return id;
}

bool cg_are_dumps_of_one_process(const char *first, const char *second)
{
    cg_span a = cg_span_of(first), b = cg_span_of(second);
    uint32_t number;
    bool is_a_certain, is_b_certain;
    if (!take_number(&a, &number, &is_a_certain) || !take_number(&b, &number, &is_b_certain) ||
        !(is_a_certain || is_b_certain))
        return false;
    cg_pool prefixes = {0};
    number_prefix(&prefixes, a);
    bool is_same = number_prefix(&prefixes, b) == 0;
    cg_pool_free(&prefixes);
    return is_same;
}

static dump_name add_to_series(const char *path, cg_pool *prefixes, series *all)
{
    cg_span prefix = cg_span_of(path);
    /* Processes in different containers may have one id, but each exits only once. */
    dump_name name = {CG_NONE, .is_final = cg_span_find(cg_span_base_name(prefix), ".f.heap")};
    bool is_certain;
    if (!take_number(&prefix, &name.number, &is_certain))
        return name;
    name.series = number_prefix(prefixes, prefix);
    series *own = &all[name.series];
    own->is_certain |= is_certain;
    if (name.number >= own->last_number) {
        own->last_number = name.number;
        own->last_path = path;
    }
    return name;
}

bool *cg_find_superseded_dumps(const char *const *paths, size_t count, cg_notes *notes)
{
    cg_pool prefixes = {0};
    series *all = CG_NEW(series, count);
    dump_name *names = CG_NEW(dump_name, count);
    for (size_t i = 0; i < count; i++)
        names[i] = add_to_series(paths[i], &prefixes, all);
    bool *is_superseded = CG_NEW(bool, count);
    size_t left_out = 0;
    const char *example = NULL;
    for (size_t i = 0; i < count; i++) {
        const series *own = names[i].series == CG_NONE ? NULL : &all[names[i].series];
        is_superseded[i] =
            own && own->is_certain && !names[i].is_final && names[i].number < own->last_number;
        if (is_superseded[i] && !left_out++)
            example = own->last_path;
    }
    if (left_out)
        cg_note(notes,
                "only the last heap dump of a process counts, here %.200s, so %zu earlier %s left "
                "out; to see what grew, give one of those to -base",
                example, left_out, left_out == 1 ? "one is" : "ones are");
    cg_pool_free(&prefixes);
    free(names);
    free(all);
    return is_superseded;
}
