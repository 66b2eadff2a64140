#include "render/text/rows.h"

#include <math.h>

#include "render/text/caption.h"
#include "render/text/history.h"

enum { NARROWEST_NAME = 24 };

static bool has_row(const cg_writing *writing, cg_id id)
{
    const cg_graph *graph = writing->view->graph;
    const cg_node *node = &graph->nodes.items[id];
    const cg_change *change = graph->comparison ? &graph->comparison->changes[id] : NULL;
    if (!writing->style->numbers || cg_caption_has_cost(node) ||
        (change && (change->base_self.value || change->base_stack.value)))
        return true;
    /* As in mlprof, a count profile also lists what never ran, so it serves as a coverage
     * report. */
    if (graph->profile->traits.reports_like_mlprof)
        return strcmp(graph->unit, "count") == 0 && node->file;
    return writing->style->selected || node->calls.value || !node->self.known;
}

/* Orders by the figure that -sort names, and breaks a tie by the other figure. */
static int by_sort_key(const cg_style *style, int by_self, int by_stack)
{
    if (style->sort == CG_SORT_SELF)
        return by_self ? by_self : by_stack;
    return by_stack ? by_stack : by_self;
}

/* Significant changes decide the order. Changes within noise only break ties. */
static int compare_changes(const cg_style *style, const cg_change *a, const cg_change *b)
{
    double self_a = fabs(a->self_percent), stack_a = fabs(a->stack_percent);
    double self_b = fabs(b->self_percent), stack_b = fabs(b->stack_percent);
    int by_self = CG_COMPARE(b->significant_self ? self_b : 0, a->significant_self ? self_a : 0);
    int by_stack =
        CG_COMPARE(b->significant_stack ? stack_b : 0, a->significant_stack ? stack_a : 0);
    if (by_self || by_stack)
        return by_sort_key(style, by_self, by_stack);
    return by_sort_key(style, CG_COMPARE(self_b, self_a), CG_COMPARE(stack_b, stack_a));
}

static int compare_rows(const void *context, cg_id first, cg_id second)
{
    const cg_writing *writing = context;
    const cg_graph *graph = writing->view->graph;
    const cg_node *a = &graph->nodes.items[first], *b = &graph->nodes.items[second];
    int order = 0;
    if (graph->comparison)
        order = compare_changes(writing->style, &graph->comparison->changes[first],
                                &graph->comparison->changes[second]);
    if (!order)
        order = by_sort_key(writing->style, CG_COMPARE(b->self.value, a->self.value),
                            CG_COMPARE(b->stack.value, a->stack.value));
    return order ? order : strcmp(a->name, b->name);
}

cg_id_list cg_rows_in_order(const cg_writing *writing)
{
    cg_id_list rows = {0};
    for (size_t i = 0; i < writing->view->nodes.count; i++) {
        if (has_row(writing, writing->view->nodes.items[i]))
            CG_PUSH(rows, writing->view->nodes.items[i]);
    }
    if (writing->style->numbers)
        cg_ids_sort(rows.items, rows.count, compare_rows, writing);
    return rows;
}

size_t cg_rows_name_width(const cg_writing *writing, size_t room)
{
    if (writing->terminal.columns)
        return CG_MAX(room, NARROWEST_NAME);
    return writing->style->whole_names ? 0 : CG_NAME_WIDTH;
}

void cg_rows_add_remarks(cg_buffer *out, const cg_graph *graph, const cg_short_names *names,
                         cg_id node)
{
    if (names->context_of[node])
        cg_buffer_format(out, " [%s]", names->context_of[node]);
    if (!cg_history_words(graph, node))
        return;
    cg_buffer_add_text(out, " (");
    cg_history_add(out, graph, node);
    cg_buffer_add_char(out, ')');
}

void cg_rows_write_rest(const cg_writing *writing, const cg_id_list *rows, size_t shown, FILE *out)
{
    if (shown == rows->count)
        return;
    const cg_graph *graph = writing->view->graph;
    cg_cost self = 0;
    for (size_t i = shown; i < rows->count; i++)
        self = cg_cost_saturating_add(self, graph->nodes.items[rows->items[i]].self.value);
    fprintf(out, "... and %s more", cg_amount_grouped(rows->count - shown, CG_SCALE_WHOLE).text);
    if (writing->style->numbers)
        fprintf(out, ", with %s of self cost",
                cg_caption_cost(graph, writing->style, cg_exact(self)).text);
    fputs("; -max-nodes 0 shows all\n", out);
}
