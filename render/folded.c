/* The profile as folded stacks: one line for each calling context with self cost, in bytewise
 * order. Lines are written during one walk of the tree.
 *
 * Remarks before them keep what the format cannot say. Each starts with "# " and ends in " 0", so
 * that another tool takes it either for a comment or for a stack of no weight. */
#include <inttypes.h>

#include "cg/base/text.h"
#include "cg/profile/links.h"
#include "cg/profile/remap.h"
#include "render/writer.h"

typedef struct {
    const cg_profile *profile;
    const cg_profile
        *stacks;           /* the profile with one copy for each stack, ignoring lines and labels */
    const cg_column *self; /* by copy of `stacks` */
    cg_scale scale;
    cg_pool texts;
    /* A frame's own line and its callees' lines need not be adjacent in bytewise order, since "f 1"
     * < "f2 1" < "f;g 1". So each master has two sort keys: keys[2 * master] is its label and a
     * space, for its own line, and keys[2 * master + 1] is its label and a semicolon, for its
     * callees' lines. */
    const char **keys;
    cg_id *by_name; /* the masters, sorted by name */
    /* A stack of what is left to write: 2 * copy for a copy's own line, and 2 * copy + 1 for its
     * callees' lines. */
    cg_id_list pending;
} folding;

typedef struct {
    const char *name, *file, *module; /* as they can be written */
    const cg_master *master;
} spelling;

/* There is no escaping, so a semicolon becomes a colon, as in FlameGraph's own scripts. */
static const char *writable(cg_pool *texts, cg_span text, cg_buffer *scratch)
{
    cg_buffer_truncate(scratch, 0);
    cg_text_add_clean(scratch, text);
    for (size_t i = 0; i < scratch->length; i++) {
        if (scratch->data[i] == ';')
            scratch->data[i] = ':';
    }
    cg_span trimmed = cg_span_trim(cg_buffer_span(scratch));
    return trimmed.length ? cg_pool_intern(texts, trimmed) : NULL;
}

static int compare_places(const spelling *a, const spelling *b)
{
    int order = cg_text_compare(a->name, b->name);
    order = order ? order : cg_text_compare(a->file, b->file);
    return order ? order : cg_text_compare(a->module, b->module);
}

static int compare_spellings(const void *left, const void *right)
{
    const spelling *a = left, *b = right;
    int order = compare_places(a, b);
    order = order ? order : CG_COMPARE(a->master->line, b->master->line);
    order = order ? order : CG_COMPARE(a->master->variant, b->master->variant);
    order = order ? order : cg_text_compare(a->master->name, b->master->name);
    order = order ? order : cg_text_compare(a->master->file, b->master->file);
    return order ? order : cg_text_compare(a->master->module, b->master->module);
}

static spelling *sorted_spellings(folding *fold, cg_buffer *scratch)
{
    size_t count = fold->profile->masters.count;
    spelling *all = CG_NEW(spelling, count);
    for (size_t i = 0; i < count; i++) {
        const cg_master *master = &fold->profile->masters.items[i];
        const char *name = writable(&fold->texts, cg_span_of(master->name), scratch);
        all[i] = (spelling){
            name ? name : "[unknown]", writable(&fold->texts, cg_span_of(master->file), scratch),
            writable(&fold->texts, cg_span_base_name(cg_span_of(master->module)), scratch), master};
    }
    cg_sort(all, count, sizeof *all, compare_spellings);
    return all;
}

/* Appends a frame's text. Functions that share a name become "module`name (file:line) #rank". */
static void add_label(cg_buffer *label, const spelling *own, bool shares_name, size_t rank)
{
    if (shares_name && own->module)
        cg_buffer_format(label, "%s`", own->module);
    cg_buffer_add_text(label, own->name);
    if (shares_name && own->file)
        cg_buffer_format(label, " (%s:%" PRIu32 ")", own->file, own->master->line);
    if (rank)
        cg_buffer_format(label, " #%zu", rank);
}

static void make_keys(folding *fold)
{
    size_t count = fold->profile->masters.count, rank = 0;
    cg_buffer label = {0};
    spelling *all = sorted_spellings(fold, &label);
    fold->keys = CG_NEW(const char *, 2 * count);
    fold->by_name = cg_ids_new(count);
    for (size_t i = 0; i < count; i++) {
        const spelling *own = &all[i];
        const spelling *before = i ? own - 1 : NULL, *after = i + 1 < count ? own + 1 : NULL;
        bool shares_name = (before && strcmp(before->name, own->name) == 0) ||
                           (after && strcmp(after->name, own->name) == 0);
        if (before && !compare_places(before, own))
            rank = !own->file || before->master->line == own->master->line ? rank + 1 : 1;
        else
            rank = after && !compare_places(own, after);
        cg_buffer_truncate(&label, 0);
        add_label(&label, own, shares_name, rank);
        fold->by_name[i] = (cg_id)(own->master - fold->profile->masters.items);
        size_t key = 2 * (size_t)fold->by_name[i];
        cg_buffer_add_char(&label, ' ');
        fold->keys[key] = cg_pool_intern(&fold->texts, cg_buffer_span(&label));
        label.data[label.length - 1] = ';';
        fold->keys[key + 1] = cg_pool_intern(&fold->texts, cg_buffer_span(&label));
    }
    free(all);
    cg_buffer_free(&label);
}

static cg_id key_of(const folding *fold, cg_id entry)
{
    return 2 * fold->stacks->copies.items[entry / 2].master + entry % 2;
}

static int last_key_first(const void *context, cg_id a, cg_id b)
{
    const folding *fold = context;
    cg_id x = key_of(fold, a), y = key_of(fold, b);
    int order = strcmp(fold->keys[y], fold->keys[x]);
    return order ? order : CG_COMPARE(y, x);
}

static void add_pending(folding *fold, cg_id copy)
{
    CG_PUSH(fold->pending, 2 * copy + 1);
    if (cg_column_value(fold->self, copy))
        CG_PUSH(fold->pending, 2 * copy);
}

static void add_callees(folding *fold, const cg_links *callees, cg_id copy)
{
    size_t start = fold->pending.count;
    for (cg_id link = callees->first[copy + 1]; link-- > callees->first[copy];)
        add_pending(fold, callees->target[link]);
    if (callees->first[copy + 1] - callees->first[copy] > 1) /* a single callee needs no sorting */
        cg_ids_sort(fold->pending.items + start, fold->pending.count - start, last_key_first, fold);
}

/* Whether the key ends in a number, as "thread 7 " does. A reader could take that for the first of
 * the two weights in a differential file. */
static bool ends_in_number(const char *key)
{
    cg_span rest, last;
    cg_decimal number;
    return cg_span_cut_last(cg_span_trim(cg_span_of(key)), " ", &rest, &last) &&
           cg_decimal_parse(last, &number);
}

/* Writes the stacks. Returns true if at least one line cannot be mistaken for a line with two
 * weights. */
static bool write_stacks(folding *fold, FILE *out)
{
    const cg_copy *copies = fold->stacks->copies.items;
    cg_links callees = cg_links_of_copies(fold->stacks, CG_TO_CALLEES);
    for (cg_id copy = (cg_id)callees.count; copy-- > 0;) {
        if (copies[copy].parent == CG_NONE)
            add_pending(fold, copy);
    }
    cg_ids_sort(fold->pending.items, fold->pending.count, last_key_first, fold);
    bool is_unambiguous = false;
    cg_buffer line = {0};
    /* By copy: the length of the text that its callees' lines start with. */
    size_t *prefix_length = CG_NEW(size_t, callees.count);
    while (fold->pending.count) {
        cg_id entry = fold->pending.items[--fold->pending.count];
        cg_id copy = entry / 2, parent = copies[copy].parent;
        const char *key = fold->keys[key_of(fold, entry)];
        cg_buffer_truncate(&line, parent == CG_NONE ? 0 : prefix_length[parent]);
        if (!line.length && key[0] == '#') /* or the line would be a comment */
            cg_buffer_add_char(&line, ' ');
        cg_buffer_add_text(&line, key);
        if (entry % 2) {
            prefix_length[copy] = line.length;
            add_callees(fold, &callees, copy);
        } else {
            cg_cost cost = cg_column_value(fold->self, copy);
            cg_buffer_add_text(&line, cg_amount_exact(cost, fold->scale).text);
            cg_buffer_add_char(&line, '\n');
            fwrite(line.data, 1, line.length, out);
            is_unambiguous = is_unambiguous || !ends_in_number(key);
        }
    }
    free(prefix_length);
    cg_links_free(&callees);
    cg_buffer_free(&line);
    return is_unambiguous;
}

static void add_field(cg_buffer *remark, const char *key, cg_span value)
{
    if (!value.length)
        return;
    bool is_clean = cg_text_is_clean(value);
    cg_buffer_format(remark, "%s%s=", remark->length ? ";" : "", key);
    for (size_t i = 0; i < value.length; i++) {
        unsigned char byte = (unsigned char)value.data[i];
        if (byte == '%' || byte == ';' || (!is_clean && (byte < ' ' || byte > '~')))
            cg_buffer_format(remark, "%%%02X", byte);
        else
            cg_buffer_add_char(remark, (char)byte);
    }
}

static void add_number(cg_buffer *remark, const char *key, uint64_t number)
{
    if (number)
        cg_buffer_format(remark, ";%s=%" PRIu64, key, number);
}

/* Adds a remark with what the frame's text does not say about the function, if there is any such
 * thing. */
static void describe_frame(cg_buffer *remarks, const char *key, const cg_master *master)
{
    cg_span frame = {key, strlen(key) - 1};
    bool is_renamed = !cg_span_is(frame, master->name);
    if (!is_renamed && !cg_master_file(master) && !master->module && !master->stem &&
        !master->variant && !master->line && !master->library)
        return;
    cg_buffer fields = {0};
    add_field(&fields, "frame", frame);
    add_field(&fields, "name", cg_span_of(is_renamed ? master->name : NULL));
    add_field(&fields, "file", cg_span_of(master->file));
    add_field(&fields, "module", cg_span_of(master->module));
    add_field(&fields, "stem", cg_span_of(master->stem));
    add_field(&fields, "found", cg_span_of(master->found_file));
    add_number(&fields, "line", master->line);
    add_number(&fields, "variant", master->variant);
    cg_buffer_format(remarks, "# %s;library=%d 0\n", fields.data, master->library);
    cg_buffer_free(&fields);
}

static void describe_frames(const folding *fold, cg_buffer *remarks)
{
    const cg_profile *stacks = fold->stacks;
    bool *has_cost = CG_NEW(bool, stacks->copies.count);
    bool *is_written = CG_NEW(bool, stacks->masters.count);
    for (cg_id id = (cg_id)stacks->copies.count; id-- > 0;) {
        const cg_copy *copy = &stacks->copies.items[id];
        if (!has_cost[id] && !cg_column_value(fold->self, id))
            continue;
        is_written[copy->master] = true;
        if (copy->parent != CG_NONE)
            has_cost[copy->parent] = true;
    }
    for (size_t i = 0; i < stacks->masters.count; i++) {
        size_t master = fold->by_name[i];
        if (is_written[master])
            describe_frame(remarks, fold->keys[2 * master], &stacks->masters.items[master]);
    }
    free(is_written);
    free(has_cost);
}

/* The export has no sample counts, so record the mean size of a sample, from which a comparison can
 * estimate the noise. */
static void describe_noise(const folding *fold, cg_id id, cg_buffer *fields)
{
    const cg_metric *metrics = fold->profile->metrics.items, *metric = &metrics[id];
    double size = metric->sample_size;
    if (metric->samples == id) {
        add_field(fields, "noise", cg_span_of("samples"));
        return;
    }
    if (metric->samples != CG_NONE && metrics[metric->samples].total)
        size = (double)(cg_amount_value(metric->total, fold->scale) /
                        (long double)metrics[metric->samples].total);
    if (size > 0)
        cg_buffer_format(fields, ";sample=%.12g", size);
    if (metric->noise != CG_NOISE_BY_UNIT)
        add_field(fields, "noise",
                  cg_span_of(metric->noise == CG_NOISE_EXACT ? "exact" : "measured"));
}

/* Writes the remarks, except those that only state what a reader assumes by default. */
static void write_remarks(const folding *fold, cg_id id, cg_cost total, FILE *out)
{
    const cg_profile *profile = fold->profile;
    const cg_metric *metric = &profile->metrics.items[id];
    cg_buffer frames = {0}, fields = {0};
    describe_frames(fold, &frames);
    add_field(&fields, "metric", cg_span_of(metric->name));
    add_field(&fields, "unit", cg_span_of(metric->unit));
    bool is_assumed = cg_span_is(cg_buffer_span(&fields), "metric=samples;unit=count");
    describe_noise(fold, id, &fields);
    add_field(&fields, "program", cg_span_of(profile->title));
    add_number(&fields, "runs", profile->runs);
    add_number(&fields, "cut", profile->is_cut);
    if (frames.length || !is_assumed || profile->runs > 1 || profile->is_cut)
        fprintf(out, "# cgraph-prof;%s;total=%s 0\n%s", fields.data,
                cg_amount_exact(total, fold->scale).text, cg_buffer_text(&frames));
    cg_buffer_free(&frames);
    cg_buffer_free(&fields);
}

static cg_cost listed_cost(const cg_profile *profile, const cg_metric *metric)
{
    cg_cost listed = 0;
    for (cg_id copy = 0; copy < profile->copies.count; copy++)
        listed = cg_cost_saturating_add(listed, cg_column_value(&metric->self, copy));
    return listed;
}

static bool write_folded(const cg_writing *writing, FILE *out)
{
    const cg_graph *graph = writing->view->graph;
    const cg_profile *profile = graph->profile;
    if (profile->family != CG_FAMILY_STACKS)
        return cg_fail_usage(writing->err,
                             "folded output needs whole call stacks, which this %s profile does "
                             "not record; -T callgrind exports its callers and callees",
                             profile->format);
    const cg_metric *metric = &profile->metrics.items[graph->metric];
    folding fold = {.profile = profile, .scale = graph->scale};
    make_keys(&fold);
    cg_profile *merged = profile->contexts.count
                             ? cg_remapped(profile, (cg_remap_plan){.without_contexts = true})
                             : NULL;
    fold.stacks = merged ? merged : profile;
    fold.self = &fold.stacks->metrics.items[graph->metric].self;
    cg_cost listed = listed_cost(profile, metric);
    cg_cost empty = profile->filtered || listed > metric->total ? 0 : metric->total - listed;
    write_remarks(&fold, graph->metric, listed + empty, out);
    if (empty)
        fprintf(out, " %s\n", cg_amount_exact(empty, fold.scale).text);
    if (!write_stacks(&fold, out) && !empty)
        fputs(" 0\n", out); /* so that the file is neither empty nor taken for a differential one */
    cg_profile_free(merged);
    cg_pool_free(&fold.texts);
    free(fold.keys);
    free(fold.by_name);
    free(fold.pending.items);
    return true;
}

const cg_writer cg_folded_writer = {
    .name = "folded",
    .description = "folded stacks, for flame graphs and for merging in parts",
    .is_export = true,
    .needs_files = true,
    .write = write_folded,
};
