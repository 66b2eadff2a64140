#include "render/text/report.h"

#include <math.h>

#include "render/text/caption.h"
#include "render/text/escape.h"
#include "render/text/heading.h"
#include "render/text/history.h"

enum {
    PATH_HEAD = 2, /* the names kept at each end of a long path */
    PATH_TAIL = 3,
    MOST_OTHERS = 4,  /* the most functions to name in the line that sums up the rest */
    MOST_RENAMES = 3, /* the most renamed functions to name */
    MOST_LISTED = 20  /* the most functions to list in Markdown */
};

/* Takes over the name. */
static void add_as_name(cg_buffer *out, const cg_report *report, cg_buffer *name, bool in_table)
{
    if (report->is_markdown)
        cg_escape_markdown_code(out, cg_buffer_span(name), in_table);
    else
        cg_buffer_add(out, cg_buffer_span(name));
    cg_buffer_free(name);
}

void cg_report_add_name(cg_buffer *out, const cg_report *report, cg_id node, bool in_table)
{
    cg_buffer name = {0};
    cg_buffer_add_text(&name, report->names.of[node]);
    if (report->names.context_of[node])
        cg_buffer_format(&name, " [%s]", report->names.context_of[node]);
    add_as_name(out, report, &name, in_table);
}

void cg_report_add_history(cg_buffer *out, const cg_report *report, cg_id node, bool in_table)
{
    const char *words = cg_history_words(report->graph, node);
    if (!words)
        return;
    cg_buffer_add_text(out, words);
    cg_buffer former = {0};
    cg_history_add_former_name(&former, report->graph, node);
    if (!former.length)
        return;
    cg_buffer_add_char(out, ' ');
    add_as_name(out, report, &former, in_table);
}

static int compare_heat(const void *context, cg_id a, cg_id b)
{
    const cg_graph *graph = context;
    return CG_COMPARE(cg_graph_heat(graph, &graph->nodes.items[b]),
                      cg_graph_heat(graph, &graph->nodes.items[a]));
}

/* Whether the node's name is that of one of the others, or has it as its scope. */
static bool is_nested_in_any(const cg_graph *graph, cg_id node, const cg_id *others, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        cg_span rest = cg_span_of(graph->nodes.items[node].name);
        if (cg_span_take(&rest, graph->nodes.items[others[i]].name) &&
            (!rest.length || cg_is_one_of(rest.data[0], ".:")))
            return true;
    }
    return false;
}

void cg_report_add_renames(cg_buffer *out, const cg_report *report)
{
    const cg_graph *graph = report->graph;
    cg_id_list renamed = {0};
    for (cg_id node = 0; node < graph->nodes.count; node++) {
        if (graph->comparison->changes[node].renamed_from)
            CG_PUSH(renamed, node);
    }
    cg_ids_sort(renamed.items, renamed.count, compare_heat, graph);
    cg_id named[MOST_RENAMES];
    size_t count = 0;
    for (size_t i = 0; i < renamed.count && count < MOST_RENAMES; i++) {
        if (is_nested_in_any(graph, renamed.items[i], named, count))
            continue;
        cg_buffer_add_text(out, count ? "; " : "");
        named[count++] = renamed.items[i];
        cg_report_add_name(out, report, renamed.items[i], false);
        cg_buffer_add_text(out, " was ");
        cg_report_add_history(out, report, renamed.items[i], false);
    }
    if (renamed.count > count)
        cg_buffer_format(out, ", and %zu more %s renamed", renamed.count - count,
                         renamed.count - count == 1 ? "was" : "were");
    cg_buffer_add_char(out, '.');
    free(renamed.items);
}

void cg_report_add_selection(cg_buffer *out, const cg_report *report)
{
    size_t count = report->verdict->count;
    if (count)
        cg_buffer_format(out, "selects %zu %s%s", count, report->graph->noun,
                         count == 1 ? "" : "s");
    else
        cg_buffer_add_text(out, "selects the program as a whole");
}

/* The unit comes from the profile, so it has to be escaped. */
static void add_amount(cg_buffer *out, const cg_report *report, cg_figure figure, cg_scale scale)
{
    cg_amount amount = cg_caption_amount(figure, scale, report->graph->unit);
    if (report->is_markdown)
        cg_escape_markdown(out, cg_span_of(amount.text), false);
    else
        cg_buffer_add_text(out, amount.text);
}

static void add_change(cg_buffer *out, const cg_report *report, cg_id id, bool of_stack)
{
    const cg_graph *graph = report->graph;
    const cg_node *node = &graph->nodes.items[id];
    const cg_change *change = &graph->comparison->changes[id];
    double percent = of_stack ? change->stack_percent : change->self_percent;
    cg_interval interval = of_stack ? change->stack_interval : change->self_interval;
    cg_buffer_format(out, "%s %s (", of_stack ? "stack" : "self",
                     cg_amount_change(percent, report->decimals).text);
    add_amount(out, report, of_stack ? change->base_stack : change->base_self,
               graph->comparison->scale);
    cg_buffer_add_text(out, " to ");
    add_amount(out, report, of_stack ? node->stack : node->self, graph->scale);
    if (graph->comparison->tested)
        cg_buffer_format(out, "; %s given noise",
                         cg_caption_interval(interval, report->decimals).text);
    cg_buffer_add_char(out, ')');
}

static void add_changes(cg_buffer *out, const cg_report *report, cg_id id, bool of_stack)
{
    const cg_change *change = &report->graph->comparison->changes[id];
    add_change(out, report, id, of_stack);
    cg_amount of_self = cg_amount_change(change->self_percent, report->decimals);
    if (!of_stack || !change->significant_self || of_self.text[0] == '0')
        return;
    if (change->self_percent == change->stack_percent)
        cg_buffer_add_text(out, ", all in itself");
    else
        cg_buffer_format(out, ", self %s", of_self.text);
}

cg_amount cg_report_cost(const cg_report *report, cg_figure cost)
{
    cg_style style = {.absolute = report->absolute, .precision = report->decimals};
    return cg_caption_cost(report->graph, &style, cost);
}

static void add_cost(cg_buffer *out, const cg_report *report, const char *lead, cg_figure cost)
{
    cg_amount amount = cg_report_cost(report, cost);
    cg_buffer_add_text(out, lead);
    if (report->is_markdown)
        cg_escape_markdown(out, cg_span_of(amount.text), false);
    else
        cg_buffer_add_text(out, amount.text);
}

static void add_costs(cg_buffer *out, const cg_report *report, cg_id id)
{
    const cg_node *node = &report->graph->nodes.items[id];
    bool has_stack = report->graph->has_stack && node->stack.known;
    if (has_stack)
        add_cost(out, report, "stack ", node->stack);
    add_cost(out, report, has_stack ? ", self " : "self ", node->self);
}

static void add_item(cg_buffer *out, const cg_report *report, cg_id node, bool of_stack)
{
    bool has_history = cg_history_words(report->graph, node) != NULL;
    cg_buffer_add_text(out, report->is_markdown ? "- " : "  ");
    cg_report_add_name(out, report, node, false);
    cg_buffer_add_text(out, ": ");
    cg_report_add_history(out, report, node, false);
    if (!report->numbers) {
        cg_buffer_add_text(out, has_history ? "" : "selected");
    } else if (report->graph->comparison) {
        cg_buffer_add_text(out, has_history ? ", " : "");
        add_changes(out, report, node, of_stack);
    } else {
        add_costs(out, report, node);
    }
    cg_buffer_add_char(out, '\n');
}

/* Returns the index of the last function on a cause's path that is the user's own code. */
static size_t last_own_function(const cg_graph *graph, const cg_id_list *path)
{
    size_t place = path->count - 1;
    while (place && graph->nodes.items[path->items[place]].library)
        place--;
    return place;
}

static void add_path(cg_buffer *out, const cg_report *report, const cg_id_list *path)
{
    if (!path->count)
        return;
    size_t own = last_own_function(report->graph, path);
    bool is_in_gap = false;
    cg_buffer_add_text(out, report->is_markdown ? "  - via " : "    via ");
    for (size_t i = 0; i < path->count; i++) {
        bool is_shown = i < PATH_HEAD || i + PATH_TAIL >= path->count || i == own ||
                        path->count == PATH_HEAD + PATH_TAIL + 1;
        cg_buffer_add_text(out, i && (is_shown || !is_in_gap) ? " > " : "");
        if (is_shown)
            cg_report_add_name(out, report, path->items[i], false);
        else if (!is_in_gap)
            cg_buffer_add_text(out, "...");
        is_in_gap = !is_shown;
    }
    cg_buffer_add_char(out, '\n');
}

static double size_of_change(const cg_graph *graph, cg_id node)
{
    const cg_change *change = &graph->comparison->changes[node];
    return fmax(fabs(change->self_percent), fabs(change->stack_percent));
}

static int compare_sizes(const void *context, cg_id a, cg_id b)
{
    const cg_graph *graph = context;
    const cg_node *nodes = graph->nodes.items;
    int order =
        graph->comparison ? CG_COMPARE(size_of_change(graph, b), size_of_change(graph, a)) : 0;
    order = order ? order : CG_COMPARE(nodes[b].self.value, nodes[a].self.value);
    return order ? order : CG_COMPARE(nodes[b].stack.value, nodes[a].stack.value);
}

static bool is_cause(const cg_causes *causes, cg_id node)
{
    for (size_t i = 0; i < causes->count; i++) {
        if (causes->items[i].node == node)
            return true;
    }
    return false;
}

/* Returns the nodes that the gate selected apart from the causes, the largest first. */
static cg_id_list selected_besides(const cg_report *report, const cg_causes *causes)
{
    cg_id_list nodes = {0};
    for (cg_id node = 0; report->verdict && node < report->graph->nodes.count; node++) {
        if (report->verdict->selected[node] && !is_cause(causes, node))
            CG_PUSH(nodes, node);
    }
    cg_ids_sort(nodes.items, nodes.count, compare_sizes, report->graph);
    return nodes;
}

static void sum_up(cg_buffer *out, const cg_report *report, const cg_id_list *others, size_t start)
{
    if (start == others->count)
        return;
    bool has_items =
        start || (report->graph->comparison && report->graph->comparison->causes.count);
    cg_buffer_format(out, "%s%s: ", report->is_markdown ? "- " : "  ",
                     has_items ? "also selected" : "selected");
    size_t end = CG_MIN(others->count, start + MOST_OTHERS);
    for (size_t i = start; i < end; i++) {
        cg_buffer_add_text(out, i > start ? ", " : "");
        cg_report_add_name(out, report, others->items[i], false);
    }
    if (end < others->count)
        cg_buffer_format(out, " and %zu more; -keep with the same expression shows all",
                         others->count - end);
    cg_buffer_add_char(out, '\n');
}

static void add_causes(cg_buffer *out, const cg_report *report)
{
    const cg_comparison *comparison = report->graph->comparison;
    if (comparison->overall_percent != 0) {
        cg_heading_add_overall_change(out, report->graph);
        cg_buffer_add_text(out, comparison->causes.count
                                    ? " Apart from that, these changed:\n"
                                    : " Apart from that, no change stands out.\n");
        cg_buffer_add_text(out, report->is_markdown ? "\n" : "");
    }
    for (size_t i = 0; i < comparison->causes.count; i++) {
        const cg_cause *cause = &comparison->causes.items[i];
        add_item(out, report, cause->node, cause->is_stack);
        add_path(out, report, &cause->path);
    }
}

void cg_report_add_findings(cg_buffer *out, const cg_report *report)
{
    const cg_graph *graph = report->graph;
    const cg_verdict *verdict = report->verdict;
    const cg_comparison *comparison = graph->comparison;
    bool explains = comparison && report->numbers &&
                    (comparison->causes.count || comparison->overall_percent != 0) &&
                    (!verdict || !cg_verdict_fails(verdict) || verdict->tests_change);
    if (explains)
        add_causes(out, report);
    cg_id_list others = selected_besides(report, explains ? &comparison->causes : &(cg_causes){0});
    size_t listed = report->is_markdown ? CG_MIN(others.count, MOST_LISTED) : others.count;
    listed = explains ? 0 : listed;
    for (size_t i = 0; i < listed; i++)
        add_item(out, report, others.items[i],
                 comparison && !cg_graph_change_goes_by_self(graph, others.items[i]));
    sum_up(out, report, &others, listed);
    if (!explains && report->is_markdown && report->numbers && comparison &&
        comparison->causes.count) {
        cg_buffer_add_text(out, "\nThe largest change:\n\n");
        add_item(out, report, comparison->causes.items->node, comparison->causes.items->is_stack);
    }
    free(others.items);
}

void cg_report_add_limits(cg_buffer *out, const cg_report *report)
{
    const cg_comparison *comparison = report->graph->comparison;
    cg_heading_add_noise_rule(out, report->graph);
    double percent = report->verdict ? report->verdict->least_growth : 0;
    if (!comparison->tested || percent <= 0 ||
        cg_noise_least_growth(&comparison->noise, CG_TYPICAL_SHARE) <= percent / 100)
        return;
    size_t needed = cg_noise_runs_to_detect(&comparison->noise, CG_TYPICAL_SHARE, percent / 100);
    size_t present = CG_MIN(comparison->base_runs, comparison->new_runs);
    cg_buffer_format(out, " To detect a growth of %g%% in a function that took a tenth of the run",
                     percent);
    if (needed > present)
        cg_buffer_format(out, " takes about %zu runs on each side, which is %zu more.", needed,
                         needed - present);
    else
        cg_buffer_add_text(out, " takes longer runs, or a quieter machine.");
}
