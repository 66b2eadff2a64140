/* The profile as folded stacks: one line for each calling context with self cost, in bytewise
 * order. Lines are written during one walk of the tree. */
#include <inttypes.h>

#include "cg/base/text.h"
#include "cg/profile/remap.h"
#include "render/writer.h"

typedef struct {
    const cg_profile *profile;
    cg_profile *stacks; /* the same with one copy for each stack, whatever its lines and labels */
    const cg_column *self; /* by copy of `stacks` */
    cg_scale scale;
    cg_pool texts;
    /* A copy has two places in the order, since "f 1" < "f2 1" < "f;g 1": key 2 * master is its
     * label and a space, for its own line; key 2 * master + 1 has a semicolon, for those below. */
    const char **keys;
    cg_id *key_rank;
    cg_id *entries;     /* 2 * copy + 0 or 1, likewise; sorted by parent, then key */
    cg_id *first_entry; /* by parent + 1, so that the roots come first; one more ends the last */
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

/* Namesakes become "module`name (file:line) #rank", which the folded reader takes apart again. */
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
        size_t key = 2 * (size_t)(own->master - fold->profile->masters.items);
        cg_buffer_add_char(&label, ' ');
        fold->keys[key] = cg_pool_intern(&fold->texts, cg_buffer_span(&label));
        label.data[label.length - 1] = ';';
        fold->keys[key + 1] = cg_pool_intern(&fold->texts, cg_buffer_span(&label));
    }
    free(all);
    cg_buffer_free(&label);
}

static int compare_keys(const void *context, cg_id a, cg_id b)
{
    const folding *fold = context;
    return strcmp(fold->keys[a], fold->keys[b]);
}

static void rank_keys(folding *fold)
{
    size_t count = 2 * fold->profile->masters.count;
    cg_id *order = cg_ids_in_order(count, compare_keys, fold);
    fold->key_rank = cg_ids_new(count);
    for (cg_id rank = 0; rank < count; rank++)
        fold->key_rank[order[rank]] = rank;
    free(order);
}

static cg_id key_of(const folding *fold, cg_id entry)
{
    return 2 * fold->stacks->copies.items[entry / 2].master + entry % 2;
}

static int compare_entries(const void *context, cg_id a, cg_id b)
{
    const folding *fold = context;
    return CG_COMPARE(fold->key_rank[key_of(fold, a)], fold->key_rank[key_of(fold, b)]);
}

static size_t slot_of(cg_id parent)
{
    return parent == CG_NONE ? 0 : (size_t)parent + 1;
}

static void sort_entries(folding *fold)
{
    const cg_copy *copies = fold->stacks->copies.items;
    size_t count = fold->stacks->copies.count;
    cg_id *first = fold->first_entry = CG_NEW(cg_id, count + 2);
    for (size_t copy = 0; copy < count; copy++)
        first[slot_of(copies[copy].parent)] += 2;
    for (size_t slot = 1; slot < count + 2; slot++)
        first[slot] += first[slot - 1];
    fold->entries = cg_ids_new(2 * count);
    for (cg_id entry = (cg_id)(2 * count); entry--;)
        fold->entries[--first[slot_of(copies[entry / 2].parent)]] = entry;
    for (size_t slot = 0; slot <= count; slot++) {
        size_t length = first[slot + 1] - first[slot];
        if (length > 2) /* an only child's two entries are in order */
            cg_ids_sort(fold->entries + first[slot], length, compare_entries, fold);
    }
}

/* Whether a reader could take the end of "thread 7 " for the first of two weights. */
static bool ends_in_number(const char *key)
{
    cg_span rest, last;
    cg_decimal number;
    return cg_span_cut_last(cg_span_trim(cg_span_of(key)), " ", &rest, &last) &&
           cg_decimal_parse(last, &number);
}

typedef struct {
    cg_id next, end; /* in `entries` */
    size_t prefix_length;
} level;

/* True if some line shows that there is only one column of weights. */
static bool write_stacks(const folding *fold, FILE *out)
{
    bool is_plain = false;
    cg_buffer line = {0};
    CG_ARRAY(level) levels = {0};
    CG_PUSH(levels, (level){fold->first_entry[0], fold->first_entry[1], 0});
    while (levels.count) {
        level *top = &levels.items[levels.count - 1];
        if (top->next == top->end) {
            levels.count--;
            continue;
        }
        cg_id entry = fold->entries[top->next++], copy = entry / 2;
        cg_cost cost = cg_column_value(fold->self, copy);
        if (entry % 2 == 0 && !cost)
            continue;
        const char *key = fold->keys[key_of(fold, entry)];
        cg_buffer_truncate(&line, top->prefix_length);
        if (!line.length && key[0] == '#') /* or the line would be a comment */
            cg_buffer_add_char(&line, ' ');
        cg_buffer_add_text(&line, key);
        if (entry % 2) {
            const cg_id *first = &fold->first_entry[slot_of(copy)];
            CG_PUSH(levels, (level){first[0], first[1], line.length});
        } else {
            fprintf(out, "%s%s\n", line.data, cg_amount_exact(cost, fold->scale).text);
            is_plain = is_plain || !ends_in_number(key);
        }
    }
    free(levels.items);
    cg_buffer_free(&line);
    return is_plain;
}

static cg_cost cost_of_empty_stacks(const cg_profile *profile, const cg_metric *metric)
{
    cg_cost listed = 0;
    for (cg_id copy = 0; copy < profile->copies.count; copy++)
        listed = cg_cost_saturating_add(listed, cg_column_value(&metric->self, copy));
    return profile->filtered || listed > metric->total ? 0 : metric->total - listed;
}

static bool write_folded(const cg_writing *writing, FILE *out)
{
    const cg_graph *graph = writing->view->graph;
    const cg_profile *profile = graph->profile;
    if (profile->family != CG_FAMILY_STACKS)
        return cg_fail_usage(writing->err,
                             "folded output needs whole call stacks, which this %s profile does "
                             "not record; -T callgrind exports what it has",
                             profile->format);
    const cg_metric *metric = &profile->metrics.items[graph->metric];
    folding fold = {.profile = profile, .scale = graph->scale};
    make_keys(&fold);
    rank_keys(&fold);
    fold.stacks = cg_remap_into(cg_profile_new_with_masters(profile), profile,
                                (cg_remap_plan){.without_contexts = true});
    fold.self = &fold.stacks->metrics.items[graph->metric].self;
    sort_entries(&fold);
    cg_cost empty = cost_of_empty_stacks(profile, metric);
    if (empty)
        fprintf(out, " %s\n", cg_amount_exact(empty, fold.scale).text);
    if (!write_stacks(&fold, out) && !empty)
        fputs(" 0\n", out); /* so that the file is neither empty nor taken for a differential one */
    cg_profile_free(fold.stacks);
    cg_pool_free(&fold.texts);
    free(fold.keys);
    free(fold.key_rank);
    free(fold.entries);
    free(fold.first_entry);
    return true;
}

const cg_writer cg_folded_writer = {
    .name = "folded",
    .description = "folded stacks, for flame graphs and for merging in parts",
    .is_export = true,
    .write = write_folded,
};
