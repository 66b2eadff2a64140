/* formats/dhat/read.c: the JSON of Valgrind's DHAT and of Rust's dhat crate: a stack and some
 * figures for each place that allocates. */
#include <inttypes.h>

#include "formats/input/json.h"
#include "formats/names/valgrind.h"

enum { BYTES, BLOCKS, PEAK_BYTES, END_BYTES, READ_BYTES, WRITTEN_BYTES, FIGURES };
enum { SITE_OPENED = 1, FRAME_INDEX, FRAME_TEXT, MODE, COMMAND, FIGURE /* and those after it */ };

static const char *const figure_names[FIGURES] = {"bytes",     "blocks",     "peak_bytes",
                                                  "end_bytes", "read_bytes", "written_bytes"};

static const cg_json_shape frame_index = {"a frame's index", CG_JSON_NUMBER, .done = FRAME_INDEX};
/* Each site's own maximum, mb, cannot be added up. */
static const cg_json_shape site_members[] = {
    {"tb", CG_JSON_NUMBER, .done = FIGURE + BYTES},
    {"tbk", CG_JSON_NUMBER, .done = FIGURE + BLOCKS},
    {"gb", CG_JSON_NUMBER, .done = FIGURE + PEAK_BYTES},
    {"eb", CG_JSON_NUMBER, .done = FIGURE + END_BYTES},
    {"rb", CG_JSON_NUMBER, .done = FIGURE + READ_BYTES},
    {"wb", CG_JSON_NUMBER, .done = FIGURE + WRITTEN_BYTES},
    {"fs", CG_JSON_ARRAY, .inside = &frame_index},
    {0},
};
static const cg_json_shape site_shape = {"a program point", CG_JSON_OBJECT, .inside = site_members,
                                         .opened = SITE_OPENED};
static const cg_json_shape frame_text = {"a frame", CG_JSON_STRING, .done = FRAME_TEXT};
static const cg_json_shape members[] = {
    {"mode", CG_JSON_STRING, .done = MODE},
    {"cmd", CG_JSON_STRING, .done = COMMAND},
    {"pps", CG_JSON_ARRAY, .inside = &site_shape},
    {"ftbl", CG_JSON_ARRAY, .inside = &frame_text},
    {0},
};
static const cg_json_shape document = {"a DHAT profile", CG_JSON_OBJECT, .inside = members};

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

static bool visit_site(dhat *reader, cg_json *json, int event, cg_span text)
{
    site *last = &reader->sites.items[reader->sites.count - 1];
    if (event >= FIGURE) {
        reader->has_figure[event - FIGURE] = true;
        return cg_json_count(json, text, &last->figures[event - FIGURE]);
    }
    CG_PUSH(reader->indices, 0);
    return cg_samples_allow_depth(&reader->samples, ++last->depth) &&
           cg_json_count(json, text, &reader->indices.items[reader->indices.count - 1]);
}

static bool visit(cg_json *json, int event, cg_span text)
{
    dhat *reader = json->context;
    cg_profile *profile = reader->reading->profile;
    switch (event) {
    case SITE_OPENED:
        CG_PUSH(reader->sites, (site){cg_json_offset(json), .first = reader->indices.count});
        return true;
    case FRAME_TEXT: /* the first is [root], which is no function */
        CG_PUSH(reader->table, reader->table.count ? cg_valgrind_frame_of(&reader->namer, text)
                                                   : (cg_valgrind_frame){.address = 0});
        return true;
    case MODE:
        reader->is_ad_hoc = cg_span_ends(text, "ad-hoc");
        reader->is_rust = cg_span_starts(text, "rust");
        return true;
    case COMMAND:
        profile->title = cg_profile_text(profile, cg_span_base_name(cg_span_take_word(&text)));
        return true;
    default:
        return visit_site(reader, json, event, text);
    }
}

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

/* Nothing marks a stack that Valgrind cut, but by default it keeps exactly so many addresses. */
static void judge_stack(dhat *reader)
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
    judge_stack(reader);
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
    cg_json json = {reading, &reader, .visit = visit};
    bool ok =
        cg_json_read(&json, &document) &&
        (reader.table.count || cg_reading_fail(reading, "expected the member ftbl, found none"));
    add_metrics(&reader);
    for (size_t i = 0; ok && i < reader.sites.count; i++)
        ok = add_site(&reader, &reader.sites.items[i]);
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
