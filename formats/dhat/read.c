/* formats/dhat/read.c: the JSON of Valgrind's DHAT and of Rust's dhat crate: a stack and some
 * figures for each place that allocates. */
#include <inttypes.h>

#include "formats/input/json.h"
#include "formats/names/allocator.h"
#include "formats/names/valgrind.h"

enum { BYTES, BLOCKS, PEAK_BYTES, END_BYTES, READ_BYTES, WRITTEN_BYTES, FIGURES };

static const char *const figure_names[FIGURES] = {"bytes",     "blocks",     "peak_bytes",
                                                  "end_bytes", "read_bytes", "written_bytes"};

/* A stack that allocates, which DHAT calls a program point. */
typedef struct {
    uint64_t offset;
    size_t first, depth; /* in `indices` */
    cg_cost figures[FIGURES];
} site;

typedef struct {
    cg_reading *reading;
    cg_samples samples;
    cg_frame_namer namer;
    CG_ARRAY(site) sites;
    CG_ARRAY(uint64_t) indices;
    CG_ARRAY(cg_valgrind_frame) table, stack;
    bool has_figure[FIGURES];
    cg_id metrics[FIGURES];
    bool is_ad_hoc, is_rust;
} dhat;

static site *last_site(const dhat *reader)
{
    return &reader->sites.items[reader->sites.count - 1];
}

static void *open_site(cg_json *json, void *target)
{
    dhat *reader = target;
    CG_PUSH(reader->sites, (site){cg_json_offset(json), .first = reader->indices.count});
    return last_site(reader);
}

static bool store_figure(cg_json *json, cg_span text, void *target)
{
    dhat *reader = json->context;
    cg_cost *figure = target;
    reader->has_figure[figure - last_site(reader)->figures] = true;
    return cg_json_count(json, text, figure);
}

static bool store_frame_index(cg_json *json, cg_span text, void *target)
{
    dhat *reader = json->context;
    site *open = target;
    uint64_t index;
    if (!cg_samples_allow_depth(&reader->samples, ++open->depth) ||
        !cg_json_count(json, text, &index))
        return false;
    CG_PUSH(reader->indices, index);
    return true;
}

static bool store_frame(cg_json *json, cg_span text, void *target)
{
    (void)json;
    dhat *reader = target;
    cg_valgrind_frame frame = {.address = 0};
    if (reader->table.count) /* the first frame is [root], which is not a function */
        frame = cg_valgrind_frame_of(&reader->namer, text);
    CG_PUSH(reader->table, frame);
    return true;
}

static bool store_mode(cg_json *json, cg_span text, void *target)
{
    (void)json;
    dhat *reader = target;
    reader->is_ad_hoc = cg_span_ends(text, "ad-hoc");
    reader->is_rust = cg_span_starts(text, "rust");
    return true;
}

static bool store_command(cg_json *json, cg_span text, void *target)
{
    (void)target;
    cg_profile *profile = json->reading->profile;
    profile->title = cg_profile_text(profile, cg_span_base_name(cg_span_take_word(&text)));
    return true;
}

static const cg_json_shape frame_index = {"a frame's index", CG_JSON_NUMBER,
                                          .store = store_frame_index};
/* "mb", a site's own maximum, is left out: sites peak at different times, so it cannot be summed.
 */
static const cg_json_shape site_members[] = {
    CG_JSON_FIELD("tb", CG_JSON_NUMBER, site, figures[BYTES], store_figure),
    CG_JSON_FIELD("tbk", CG_JSON_NUMBER, site, figures[BLOCKS], store_figure),
    CG_JSON_FIELD("gb", CG_JSON_NUMBER, site, figures[PEAK_BYTES], store_figure),
    CG_JSON_FIELD("eb", CG_JSON_NUMBER, site, figures[END_BYTES], store_figure),
    CG_JSON_FIELD("rb", CG_JSON_NUMBER, site, figures[READ_BYTES], store_figure),
    CG_JSON_FIELD("wb", CG_JSON_NUMBER, site, figures[WRITTEN_BYTES], store_figure),
    {"fs", CG_JSON_ARRAY, .inside = &frame_index},
    {0},
};
static const cg_json_shape site_shape = {"a program point", CG_JSON_OBJECT, .inside = site_members,
                                         .open = open_site};
static const cg_json_shape frame_text = {"a frame", CG_JSON_STRING, .store = store_frame};
static const cg_json_shape members[] = {
    {"mode", CG_JSON_STRING, .store = store_mode},
    {"cmd", CG_JSON_STRING, .store = store_command},
    {"pps", CG_JSON_ARRAY, .inside = &site_shape},
    {"ftbl", CG_JSON_ARRAY, .inside = &frame_text},
    {0},
};
static const cg_json_shape document = {"a DHAT profile", CG_JSON_OBJECT, .inside = members};

static void add_metrics(dhat *reader)
{
    reader->has_figure[BYTES] = true;
    for (size_t i = 0; i < FIGURES; i++) {
        const char *name = figure_names[i], *unit = i == BLOCKS ? "count" : "bytes";
        if (reader->is_ad_hoc && i <= BLOCKS) {
            name = i == BYTES ? "units" : "events";
            unit = "count";
        }
        if (reader->has_figure[i])
            reader->metrics[i] =
                cg_profile_metric(reader->reading->profile, cg_span_of(name), cg_span_of(unit));
    }
}

/* Valgrind does not mark the stacks that it truncates. By default it keeps 12 addresses, so a stack
 * of exactly that depth counts as truncated, unless it starts where a thread does. */
static void check_for_truncation(dhat *reader)
{
    enum { DEFAULT_CALLERS = 12 };
    static const cg_remedies remedies = {.too_deep = "record with --num-callers=100"};
    cg_profile *profile = reader->reading->profile;
    size_t calls = 0;
    for (size_t i = 0; i < reader->samples.depth; i++)
        calls += reader->samples.path[i].frame.kind == CG_EDGE_CALL;
    profile->health.remedies = &remedies;
    profile->health.samples++;
    profile->health.stacks++;
    if (calls != DEFAULT_CALLERS || reader->is_rust)
        return;
    cg_span outermost =
        cg_span_of(profile->masters.items[reader->samples.path[0].frame.master].name);
    profile->health.too_deep +=
        !cg_span_is(outermost, "main") && !cg_span_starts(outermost, "clone");
}

static bool add_site(dhat *reader, const site *stated)
{
    reader->samples.byte = stated->offset;
    reader->stack.count = 0;
    for (size_t i = 0; i < stated->depth; i++) {
        uint64_t index = reader->indices.items[stated->first + i];
        if (index >= reader->table.count)
            return cg_reading_fail_at_byte(
                reader->reading, stated->offset,
                "expected the index of one of the %zu frames, found %" PRIu64, reader->table.count,
                index);
        if (index)
            CG_PUSH(reader->stack, reader->table.items[index]);
    }
    if (!cg_valgrind_enter_stack(&reader->samples, reader->stack.items, reader->stack.count))
        return false;
    check_for_truncation(reader);
    for (size_t i = 0; i < FIGURES; i++) {
        if (reader->has_figure[i] &&
            !cg_samples_charge(&reader->samples, reader->metrics[i], stated->figures[i]))
            return false;
    }
    return true;
}

static bool read_dhat(cg_reading *reading)
{
    dhat reader = {reading, .samples.reading = reading, .namer.reading = reading};
    cg_json json = {.reading = reading, .context = &reader};
    bool ok =
        cg_json_read(&json, &document) &&
        (reader.table.count || cg_reading_fail(reading, "expected the member ftbl, found none"));
    add_metrics(&reader);
    for (size_t i = 0; ok && i < reader.sites.count; i++)
        ok = add_site(&reader, &reader.sites.items[i]);
    if (ok && !reader.is_ad_hoc)
        cg_fold_allocator_frames(reading);
    cg_samples_free(&reader.samples);
    cg_frame_namer_free(&reader.namer);
    void *arrays[] = {reader.sites.items, reader.indices.items, reader.table.items,
                      reader.stack.items};
    cg_free_all(arrays, CG_COUNT(arrays));
    return ok;
}

static bool sniff_dhat(cg_span head)
{
    return cg_json_has_member(head, "dhatFileVersion");
}

const cg_format cg_dhat_format = {.name = "dhat",
                                  .description = "Valgrind's DHAT, and Rust's dhat crate",
                                  .family = CG_FAMILY_STACKS,
                                  .sniff = sniff_dhat,
                                  .read = read_dhat};
