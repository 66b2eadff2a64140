/* DOT to commit and diff: one line for each node and edge, in order of id. */
#include "render/dot/clusters.h"
#include "render/dot/costs.h"
#include "render/dot/lines.h"
#include "render/dot/margin.h"

static void advise_on_baselines(const cg_writing *writing)
{
    const cg_graph *graph = writing->view->graph;
    if (!writing->style->numbers && !writing->style->selected && !writing->margin &&
        graph->profile->family == CG_FAMILY_STACKS &&
        graph->profile->metrics.items[graph->metric].samples != CG_NONE)
        cg_note(writing->notes, "rare functions come and go between sampled runs; for a steady "
                                "baseline use -absolute -margin 4 -keep '(thresh-stack 2)'");
}

static void write_from_scratch(const cg_writing *writing, FILE *out)
{
    enum { EMITTED_BYTES = 1 << 14 };
    const cg_view *view = writing->view;
    cg_buffer line = {0};
    cg_dot_members members = {0};
    cg_dot_add_opening(&line, writing);
    cg_dot_add_total(&line, writing);
    for (size_t i = 0; i < view->nodes.count; i++) {
        cg_dot_add_node(&line, writing, view->nodes.items[i]);
        cg_dot_members_add(&members, writing, view->nodes.items[i]);
        cg_emit(&line, out);
    }
    for (size_t i = 0; i < view->edges.count; i++) {
        cg_dot_add_edge(&line, writing, &view->edges.items[i]);
        if (line.length >= EMITTED_BYTES)
            cg_emit(&line, out);
    }
    cg_dot_add_clusters(&line, writing, &members);
    free(members.items);
    cg_buffer_add_text(&line, "}\n");
    cg_emit(&line, out);
    cg_buffer_free(&line);
}

static bool has_same_kind_of_figures(const cg_writing *writing, const cg_baseline *baseline)
{
    cg_buffer total = {0};
    cg_dot_add_total(&total, writing);
    bool is_same = cg_span_equal(cg_dot_kind_of_total(cg_buffer_span(&total)),
                                 cg_dot_kind_of_total(baseline->total_line));
    cg_buffer_free(&total);
    return is_same;
}

/* An earlier file can be updated only if it has the same theme, layout, title and kind of figures.
 * Otherwise its lines would not match the new ones. */
static bool can_update(const cg_writing *writing, const cg_baseline *baseline)
{
    cg_buffer opening = {0};
    cg_dot_add_opening(&opening, writing);
    bool is_alike = cg_span_equal(cg_buffer_span(&opening), cg_buffer_span(&baseline->opening));
    cg_buffer_free(&opening);
    const char *difference = !is_alike ? "other colours, another layout or another title"
                             : !has_same_kind_of_figures(writing, baseline)
                                 ? "another kind of figures"
                                 : NULL;
    if (difference && baseline->lines.count)
        cg_note(writing->notes, "-margin: %.400s has %s, so it is replaced, not updated",
                writing->margin->path, difference);
    return !difference && baseline->lines.count;
}

static bool write_dot(const cg_writing *writing, FILE *out)
{
    const cg_margin *margin = writing->margin;
    advise_on_baselines(writing);
    cg_baseline baseline = {0};
    bool ok = !margin || cg_baseline_read(&baseline, margin->path, margin->earlier, writing->err);
    if (ok && can_update(writing, &baseline))
        ok = cg_dot_write_update(writing, &baseline, out);
    else if (ok)
        write_from_scratch(writing, out);
    cg_baseline_free(&baseline);
    return ok;
}

const cg_writer cg_dot_writer = {.name = "dot",
                                 .alias = "gv",
                                 .description = "Graphviz source, sorted for diffing",
                                 .needs_edges = true,
                                 .takes_margin = true,
                                 .write = write_dot};
