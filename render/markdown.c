/* A summary for a pull request or a CI job: the verdict, the causes, a short table and a small
 * graph. */
#include <math.h>

#include "render/picture/mermaid.h"
#include "render/picture/picture.h"
#include "render/text/caption.h"
#include "render/text/escape.h"
#include "render/text/heading.h"
#include "render/text/history.h"
#include "render/text/home_folders.h"
#include "render/text/report.h"
#include "render/text/total.h"

enum { MOST_ROWS = 10, MOST_BOXES = 10 };

/* GitHub refuses a comment of more than 65,536 characters. Rows stop well before that, to leave
 * room for what follows them and for a job's own words. */
enum { MOST_BYTES = 65000, MOST_BYTES_WITH_ROWS = 56000 };

/* Appends the expression on one line, since the user may have written it on several. */
static void add_expression(cg_buffer *out, const char *expression)
{
    cg_buffer line = {0};
    for (cg_span rest = cg_span_of(expression), word; (word = cg_span_take_word(&rest)).length;) {
        cg_buffer_add_text(&line, line.length ? " " : "");
        cg_text_add_clean(&line, word);
    }
    cg_escape_markdown_code(out, cg_buffer_span(&line), false);
    cg_buffer_free(&line);
}

static void add_title(cg_buffer *out, const cg_report *report, const char *title)
{
    cg_buffer_add_text(out, "### ");
    if (title) {
        cg_escape_markdown(out, cg_span_of(title), false);
        cg_buffer_add_text(out, report->verdict ? ": " : "");
    }
    if (!report->verdict) {
        if (!title)
            cg_buffer_add_text(out, report->graph->comparison ? "Profile comparison" : "Profile");
    } else if (cg_verdict_fails(report->verdict)) {
        cg_buffer_add_text(out, "Failed: ");
        add_expression(out, report->verdict->expression);
        cg_buffer_add_char(out, ' ');
        cg_report_add_selection(out, report);
    } else {
        cg_buffer_add_text(out, "Passed: ");
        add_expression(out, report->verdict->expression);
        cg_buffer_add_text(out, " selects nothing");
    }
    cg_buffer_add_text(out, "\n\n");
}

static void add_totals(cg_buffer *out, const cg_report *report)
{
    const cg_graph *graph = report->graph;
    const cg_comparison *comparison = graph->comparison;
    if (comparison && cg_heading_has_only_shares(graph)) {
        cg_buffer_format(out, CG_ONLY_SHARES ". Changes are in %s.\n\n",
                         cg_heading_change_unit(graph));
        return;
    }
    cg_buffer totals = {0};
    if (comparison)
        cg_total_add_both_sides(&totals, graph);
    else
        cg_total_add(&totals, graph, graph->total, graph->scale, false);
    cg_escape_markdown(out, cg_buffer_span(&totals), false);
    cg_buffer_free(&totals);
    if (comparison) {
        cg_buffer_add_text(out, ": ");
        cg_heading_add_total_change(out, graph, report->decimals);
        cg_buffer_add_text(out, ". Changes are in percent of the base total");
    }
    cg_buffer_add_text(out, ".\n\n");
}

/* Rows are ranked by self cost, because the largest stack costs would only list one chain of
 * callers. */
static double weight_of(const cg_graph *graph, cg_id node)
{
    if (!graph->comparison)
        return (double)graph->nodes.items[node].self.value;
    return fabs(graph->comparison->changes[node].self_percent);
}

static int rank_of(const cg_graph *graph, cg_id node)
{
    const cg_comparison *comparison = graph->comparison;
    for (size_t i = 0; comparison && i < comparison->causes.count; i++) {
        if (comparison->causes.items[i].node == node)
            return (int)i - (int)comparison->causes.count;
    }
    return comparison && !comparison->changes[node].significant_self;
}

static int compare_rows(const void *context, cg_id a, cg_id b)
{
    int order = CG_COMPARE(rank_of(context, a), rank_of(context, b));
    return order ? order : CG_COMPARE(weight_of(context, b), weight_of(context, a));
}

static void add_cell(cg_buffer *out, cg_amount text)
{
    cg_buffer_add_text(out, " | ");
    cg_escape_markdown(out, cg_span_of(text.text), true);
}

static void add_changes(cg_buffer *out, const cg_report *report, cg_id id)
{
    const cg_graph *graph = report->graph;
    const cg_node *node = &graph->nodes.items[id];
    const cg_change *change = &graph->comparison->changes[id];
    cg_amount of_self =
        cg_caption_change(change->self_percent, change->significant_self, report->decimals);
    bool by_self = cg_graph_change_goes_by_self(graph, id);
    add_cell(out, cg_caption_amount(by_self ? change->base_self : change->base_stack,
                                    graph->comparison->scale, graph->unit));
    add_cell(out, cg_caption_amount(by_self ? node->self : node->stack, graph->scale, graph->unit));
    add_cell(out, by_self ? of_self
                          : cg_caption_change(change->stack_percent, change->significant_stack,
                                              report->decimals));
    if (graph->comparison->tested)
        add_cell(out, cg_caption_interval(by_self ? change->self_interval : change->stack_interval,
                                          report->decimals));
    if (graph->has_stack)
        add_cell(out, of_self);
}

static void add_row(cg_buffer *out, const cg_report *report, cg_id id)
{
    const cg_graph *graph = report->graph;
    cg_buffer_add_text(out, "| ");
    cg_report_add_name(out, report, id, true);
    if (cg_history_words(graph, id)) {
        cg_buffer_add_text(out, " (");
        cg_report_add_history(out, report, id, true);
        cg_buffer_add_char(out, ')');
    }
    if (graph->comparison) {
        add_changes(out, report, id);
    } else {
        const cg_node *node = &graph->nodes.items[id];
        add_cell(out, cg_report_cost(report, node->self));
        if (graph->has_stack)
            add_cell(out, cg_report_cost(report, node->stack));
    }
    cg_buffer_add_text(out, " |\n");
}

static void add_headings(cg_buffer *out, const cg_graph *graph)
{
    bool has_stack = graph->has_stack;
    size_t start = out->length;
    cg_buffer_format(out, "| %s | ", graph->grouped ? "group" : graph->noun);
    if (graph->comparison)
        cg_buffer_format(out, "%s before | after | change |%s%s\n", has_stack ? "stack" : "self",
                         graph->comparison->tested ? " interval |" : "",
                         has_stack ? " self change |" : "");
    else
        cg_buffer_add_text(out, has_stack ? "self | stack |\n" : "self |\n");
    size_t bars = 0;
    for (size_t at = start; at < out->length; at++)
        bars += out->data[at] == '|';
    cg_buffer_add_text(out, "|---|");
    for (size_t i = 2; i < bars; i++)
        cg_buffer_add_text(out, "--:|");
    cg_buffer_add_char(out, '\n');
}

static bool has_room_for_row(const cg_buffer *out, const cg_writing *writing, size_t shown)
{
    return out->length < MOST_BYTES_WITH_ROWS &&
           (shown < MOST_ROWS || writing->style->max_nodes != CG_MAX_NODES_UNSET);
}

static void add_table(cg_buffer *out, const cg_report *report, const cg_writing *writing)
{
    const cg_graph *graph = report->graph;
    const cg_view *view = writing->view;
    cg_id_list rows = {0};
    for (size_t i = 0; i < view->nodes.count; i++) {
        cg_id node = view->nodes.items[i];
        if (weight_of(graph, node) > 0 || rank_of(graph, node) < 0 || writing->style->selected)
            CG_PUSH(rows, node);
    }
    cg_ids_sort(rows.items, rows.count, compare_rows, graph);
    if (rows.count)
        add_headings(out, graph);
    size_t shown = 0;
    while (shown < rows.count && has_room_for_row(out, writing, shown))
        add_row(out, report, rows.items[shown++]);
    cg_buffer_add_text(out, shown ? "\n" : "");
    if (shown < view->nodes.count)
        cg_buffer_format(out, "The table has %zu of %zu rows. ", shown, view->nodes.count);
    free(rows.items);
}

static void add_rest(cg_buffer *out, size_t count, size_t shown)
{
    if (count > shown)
        cg_buffer_format(out, "- and %zu more\n", count - shown);
    cg_buffer_add_text(out, count ? "\n" : "");
}

/* Lists the view's nodes, or in a comparison only those that were added, removed or renamed.
 * Returns how many there are, including those past the limit on rows. */
static size_t list_nodes(cg_buffer *out, const cg_report *report, const cg_writing *writing)
{
    size_t count = 0, shown = 0;
    for (size_t i = 0; i < writing->view->nodes.count; i++) {
        cg_id node = writing->view->nodes.items[i];
        bool has_history = cg_history_words(report->graph, node) != NULL;
        bool is_listed = !report->graph->comparison || has_history;
        count += is_listed;
        if (!is_listed || !has_room_for_row(out, writing, shown))
            continue;
        shown++;
        cg_buffer_add_text(out, "- ");
        cg_report_add_name(out, report, node, false);
        cg_buffer_add_text(out, has_history ? ": " : "");
        cg_report_add_history(out, report, node, false);
        cg_buffer_add_char(out, '\n');
    }
    add_rest(out, count, shown);
    return count;
}

static size_t list_changed_calls(cg_buffer *out, const cg_report *report, const cg_writing *writing)
{
    size_t count = 0, shown = 0;
    for (size_t i = 0; i < writing->view->edges.count; i++) {
        const cg_edge *edge = &writing->view->edges.items[i];
        count += edge->only_on != 0;
        if (!edge->only_on || !has_room_for_row(out, writing, shown))
            continue;
        shown++;
        cg_buffer_add_text(out, "- ");
        cg_report_add_name(out, report, edge->from, false);
        cg_buffer_add_text(out, " to ");
        cg_report_add_name(out, report, edge->to, false);
        cg_buffer_format(out, ": %s\n", edge->only_on == CG_ONLY_NEW ? "added" : "removed");
    }
    add_rest(out, count, shown);
    return count;
}

/* Appends the body of a report that has no figures. */
static void add_structure(cg_buffer *out, const cg_report *report, const cg_writing *writing)
{
    size_t count = list_nodes(out, report, writing);
    count += list_changed_calls(out, report, writing);
    if (!count && report->graph->comparison)
        cg_buffer_add_text(out, "Nothing was added or removed.");
}

static void add_footnotes(cg_buffer *out, const cg_report *report)
{
    const cg_graph *graph = report->graph;
    if (graph->comparison && graph->comparison->tested)
        cg_buffer_add_text(out, "Changes in parentheses are within noise. ");
    if (graph->comparison)
        cg_report_add_limits(out, report);
    for (size_t i = 0; i < graph->profile->caveats.count; i++) {
        cg_buffer_add_text(out, "\n\n");
        for (const char *c = graph->profile->caveats.items[i]; *c; c++)
            cg_buffer_format(out, "%s%c", strchr("\\`*_~<[", *c) ? "\\" : "", *c);
    }
}

static void add_fenced_graph(cg_buffer *out, cg_words *words)
{
    if (!words->scene.edge_count)
        return;
    cg_buffer_truncate(out, cg_span_trim(cg_buffer_span(out)).length);
    cg_buffer_add_text(out, "\n\n```mermaid\n");
    cg_mermaid_add(out, words);
    cg_buffer_add_text(out, "```");
}

/* A comparison that found no cause has nothing to point at, so it gets no graph. */
static bool add_graph(cg_buffer *out, const cg_writing *writing)
{
    const cg_comparison *comparison = writing->view->graph->comparison;
    if (comparison && !comparison->causes.count)
        return true;
    return cg_picture_add_small(writing, MOST_BOXES, add_fenced_graph, out);
}

static bool add_report(const cg_writing *writing, cg_buffer *text)
{
    const cg_style *style = writing->style;
    cg_report report = {writing->view->graph,      writing->verdict,
                        style->precision,          .is_markdown = true,
                        .numbers = style->numbers, .absolute = style->absolute};
    report.names = cg_short_names_new(report.graph, CG_NAME_WIDTH);
    add_title(text, &report, style->title);
    if (style->numbers)
        add_totals(text, &report);
    size_t length = text->length;
    cg_report_add_findings(text, &report);
    cg_buffer_add_text(text,
                       text->length > length && text->data[text->length - 2] != '\n' ? "\n" : "");
    if (style->numbers && cg_history_has_renames(report.graph)) {
        cg_report_add_renames(text, &report);
        cg_buffer_add_text(text, "\n\n");
    }
    if (style->numbers) {
        add_table(text, &report, writing);
        add_footnotes(text, &report);
    } else if (!report.verdict || !cg_verdict_fails(report.verdict)) {
        add_structure(text, &report, writing);
    }
    cg_buffer_truncate(text, cg_span_trim(cg_buffer_span(text)).length);
    cg_short_names_free(&report.names);
    size_t without_graph = text->length;
    bool ok = add_graph(text, writing);
    if (text->length > MOST_BYTES)
        cg_buffer_truncate(text, without_graph);
    return ok;
}

/* Only a huge title or expression makes a report this long. It is cut between lines, so that no
 * code span is left open. */
static void cut_to_limit(cg_buffer *text)
{
    if (text->length <= MOST_BYTES)
        return;
    const char *end = cg_span_find_last((cg_span){text->data, MOST_BYTES}, "\n");
    cg_buffer_truncate(text, end ? (size_t)(end - text->data) : 0);
    cg_buffer_add_text(text, "\n\nThe rest is too long for a comment.");
}

static bool write_markdown(const cg_writing *writing, FILE *out)
{
    cg_buffer text = {0};
    cg_writing *published = cg_without_homes_new(writing);
    bool ok = add_report(published, &text);
    cg_without_homes_free(published);
    cut_to_limit(&text);
    if (ok)
        fprintf(out, "%s\n", cg_buffer_text(&text));
    cg_buffer_free(&text);
    return ok;
}

const cg_writer cg_markdown_writer = {.name = "markdown",
                                      .alias = "md",
                                      .description = "a summary for a pull request or a CI job",
                                      .write = write_markdown};
