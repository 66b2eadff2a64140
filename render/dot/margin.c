/* Updates an earlier DOT file for -margin. A line is kept until the new run differs from it by more
 * than the margin. A missing node or edge counts as 0, so a new line is added only if it exceeds
 * the margin, and an old line within the margin is kept even if this run lacks it.
 *
 * With -absolute the margin is a percentage of the smaller of the two totals. That way, updating a
 * file twice from one run gives the same as updating it once. */
#include "render/dot/margin.h"

#include <math.h>

#include "cg/base/text.h"
#include "render/dot/clusters.h"
#include "render/dot/costs.h"
#include "render/dot/lines.h"

typedef struct {
    const cg_writing *writing;
    const cg_graph *graph;
    cg_baseline *baseline;
    bool has_costs;
    double margin;    /* in the unit of the figures */
    bool is_complete; /* the graph is a compiler's, so sampling has missed nothing */
    bool *is_handled; /* by old line: whether it has been kept, replaced or dropped yet */
    cg_pool written;  /* the ids of the nodes that have a line */
    cg_pool texts;
    CG_ARRAY(cg_dot_line) lines;
    cg_dot_members members;
    cg_buffer scratch;
} update;

static double figure_of(const update *u, cg_cost cost)
{
    return u->has_costs ? (double)cg_amount_value(cost, u->graph->scale)
                        : cg_percent(cost, u->graph->total);
}

static double earlier_total(const update *u)
{
    return cg_dot_cost_in(u->baseline->total_line, CG_DOT_TOTAL_START);
}

static double margin_of(const update *u)
{
    double points = u->writing->margin->points;
    return u->has_costs ? points / 100 * fmin(earlier_total(u), figure_of(u, u->graph->total))
                        : points;
}

static bool is_within_margin(const update *u, const cg_dot_line *old, const cg_dot_line *fresh)
{
    const double rounding = 1e-12; /* 4.4 - 0.4 is not quite 4 */
    for (size_t i = 0; i < CG_COUNT(old->figures); i++) {
        if (fabs(old->figures[i] - fresh->figures[i]) > u->margin + rounding)
            return false;
    }
    return old->has_figures && fresh->has_figures;
}

static const cg_dot_line *settle(update *u, const char *tail, const char *head)
{
    const cg_dot_line *old = cg_baseline_find(u->baseline, tail, head);
    if (old)
        u->is_handled[old - u->baseline->lines.items] = true;
    return old;
}

static void add_line(update *u, const cg_dot_line *line)
{
    CG_PUSH(u->lines, *line);
    if (!line->head)
        cg_pool_add(&u->written, cg_span_of(line->tail));
}

/* Adds either the new line, which is in the scratch buffer, or the old one, which may be NULL. */
static void add_new_or_old(update *u, const cg_dot_line *old)
{
    cg_dot_line fresh;
    cg_buffer_truncate(&u->scratch, u->scratch.length - 1);
    cg_span text = cg_span_of(cg_pool_intern(&u->texts, cg_buffer_span(&u->scratch)));
    cg_buffer_truncate(&u->scratch, 0);
    cg_dot_line_parse(&fresh, text, &u->texts);
    bool stays = old && cg_span_equal(old->caption, fresh.caption) &&
                 old->is_highlighted == fresh.is_highlighted && is_within_margin(u, old, &fresh);
    add_line(u, stays ? old : &fresh);
}

/* With -absolute a node is not dropped merely because the total has grown around it. */
static bool only_lost_share(update *u, cg_id id, const cg_dot_line *old)
{
    if (!u->has_costs || !old || !u->writing->margin->is_selected_by_share[id])
        return false;
    const cg_node *node = &u->graph->nodes.items[id];
    double before = fmax(old->figures[0], old->figures[1]);
    return figure_of(u, CG_MAX(node->stack.value, node->self.value)) >= before - u->margin;
}

static cg_view *choose_nodes(update *u)
{
    const cg_graph *graph = u->graph;
    bool *kept = CG_NEW(bool, graph->nodes.count);
    for (cg_id id = 0; id < graph->nodes.count; id++) {
        const cg_node *node = &graph->nodes.items[id];
        const cg_dot_line *old = settle(u, node->id, NULL);
        bool was_there = old != NULL;
        bool is_slight = !u->is_complete &&
                         figure_of(u, CG_MAX(node->stack.value, node->self.value)) < u->margin;
        if (u->writing->margin->is_borderline[id] || only_lost_share(u, id, old))
            kept[id] = was_there;
        else
            kept[id] = u->writing->view->kept[id] && (was_there || !is_slight);
    }
    cg_view *view = cg_view_new(graph, kept);
    free(kept);
    return view;
}

static void add_nodes(update *u, const cg_view *view)
{
    for (size_t i = 0; i < view->nodes.count; i++) {
        cg_dot_add_node(&u->scratch, u->writing, view->nodes.items[i]);
        cg_dot_members_add(&u->members, u->writing, view->nodes.items[i]);
        add_new_or_old(u, cg_baseline_find(u->baseline, cg_view_node(view, i)->id, NULL));
    }
}

/* Whether an edge that the old file lacks is added. Every edge of a new node is, however small, so
 * that the node is not left unconnected. */
static bool is_worth_adding(update *u, const cg_edge *edge, const char *tail, const char *head)
{
    return !edge->weight.known || figure_of(u, edge->weight.value) >= u->margin ||
           !cg_baseline_find(u->baseline, tail, NULL) || !cg_baseline_find(u->baseline, head, NULL);
}

static void add_edges(update *u, const cg_view *view)
{
    for (size_t i = 0; i < view->edges.count; i++) {
        const cg_edge *edge = &view->edges.items[i];
        const char *tail = u->graph->nodes.items[edge->from].id;
        const char *head = u->graph->nodes.items[edge->to].id;
        const cg_dot_line *old = settle(u, tail, head);
        if (!old && !is_worth_adding(u, edge, tail, head))
            continue;
        cg_dot_add_edge(&u->scratch, u->writing, edge);
        add_new_or_old(u, old);
    }
}

static bool is_written(update *u, const char *id)
{
    return cg_pool_find(&u->written, cg_span_of(id)) != CG_NONE;
}

/* Handles the old file's nodes, or its edges, that do not occur in this run. */
static void add_unseen(update *u, bool edges)
{
    const cg_dot_line nothing = {.has_figures = true};
    for (size_t i = 0; i < u->baseline->lines.count; i++) {
        const cg_dot_line *old = &u->baseline->lines.items[i];
        if (u->is_handled[i] || edges != (old->head != NULL) || !is_within_margin(u, old, &nothing))
            continue;
        if (!edges || (is_written(u, old->tail) && is_written(u, old->head)))
            add_line(u, old);
        if (old->cluster)
            CG_PUSH(u->members, (cg_dot_member){old->cluster, old->tail, NULL});
    }
}

static int compare_lines(const void *a, const void *b)
{
    const cg_dot_line *first = a, *second = b;
    int order = CG_COMPARE(first->head != NULL, second->head != NULL);
    order = order ? order : strcmp(first->tail, second->tail);
    return order ? order : cg_text_compare(first->head, second->head);
}

static void add_total(update *u)
{
    if (!u->has_costs || fabs(figure_of(u, u->graph->total) - earlier_total(u)) > u->margin) {
        cg_dot_add_total(&u->scratch, u->writing);
        return;
    }
    cg_buffer_add(&u->scratch, u->baseline->total_line);
    cg_buffer_add_char(&u->scratch, '\n');
}

static void write_lines(update *u, FILE *out)
{
    cg_sort(u->lines.items, u->lines.count, sizeof *u->lines.items, compare_lines);
    cg_buffer_add(&u->scratch, cg_buffer_span(&u->baseline->opening));
    add_total(u);
    for (size_t i = 0; i < u->lines.count; i++) {
        cg_buffer_add(&u->scratch, u->lines.items[i].text);
        cg_buffer_add_char(&u->scratch, '\n');
    }
    cg_dot_add_clusters(&u->scratch, u->writing, &u->members);
    cg_buffer_add_text(&u->scratch, "}\n");
    cg_emit(&u->scratch, out);
}

bool cg_dot_write_update(const cg_writing *writing, cg_baseline *baseline, FILE *out)
{
    const cg_graph *graph = writing->view->graph;
    update u = {.writing = writing,
                .graph = graph,
                .baseline = baseline,
                .has_costs = cg_dot_has_costs(writing),
                .is_complete = graph->profile->traits.edges_are_possible,
                .is_handled = CG_NEW(bool, baseline->lines.count)};
    u.margin = margin_of(&u);
    cg_view *view = choose_nodes(&u);
    bool ok = cg_view_project(view, writing->err);
    if (ok) {
        add_nodes(&u, view);
        add_edges(&u, view);
        if (!u.is_complete) {
            add_unseen(&u, false);
            add_unseen(&u, true);
        }
        write_lines(&u, out);
    }
    cg_view_free(view);
    free(u.is_handled);
    free(u.lines.items);
    free(u.members.items);
    cg_pool_free(&u.written);
    cg_pool_free(&u.texts);
    cg_buffer_free(&u.scratch);
    return ok;
}
