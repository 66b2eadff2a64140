#include "render/html/lines.h"

#include "cg/base/hash.h"
#include "render/html/line_tree.h"
#include "render/text/caption.h"
#include "render/text/source_files.h"

enum {
    MOST_LINES = 20000, /* of all nodes together; past that the cheapest are left out */
    MOST_CALLS = 8,     /* from one line */
    MARGIN = 3          /* lines of text on either side of one with cost */
};

typedef struct {
    const char *name; /* NULL if unknown */
    bool is_users;    /* some function that is not a library's has lines in it */
    cg_id_list numbers;
} listed_file;

typedef struct {
    cg_json_text *json;
    const cg_view *view;
    cg_lines lines;
    cg_cost too_small;    /* the greatest cost of a line that is left out */
    size_t room_for_ties; /* how many more lines of exactly that cost are kept all the same */
    cg_pool file_names;   /* a name's id is its place in `files` */
    CG_ARRAY(listed_file) files;
    cg_page_numbers numbers;
    cg_id last_number; /* lines and calls share one series */
} line_listing;

static cg_cost heat_of(const cg_line *line)
{
    return CG_MAX(CG_MAX(line->self.value, line->stack.value),
                  CG_MAX(line->base_self.value, line->base_stack.value));
}

static int compare_falling(const void *a, const void *b)
{
    return CG_COMPARE(*(const cg_cost *)b, *(const cg_cost *)a);
}

static void find_too_small(line_listing *listing)
{
    const cg_lines *lines = &listing->lines;
    const cg_view *view = listing->view;
    CG_ARRAY(cg_cost) heats = {0};
    for (size_t position = 0; position < view->nodes.count; position++) {
        cg_id node = view->nodes.items[position];
        for (size_t i = lines->first[node]; i < lines->first[node + 1]; i++)
            CG_PUSH(heats, heat_of(&lines->items[i]));
    }
    cg_sort(heats.items, heats.count, sizeof *heats.items, compare_falling);
    listing->too_small = heats.count > MOST_LINES ? heats.items[MOST_LINES] : 0;
    for (size_t i = 0; listing->too_small && i < MOST_LINES; i++)
        listing->room_for_ties += heats.items[i] == listing->too_small;
    free(heats.items);
}

static bool take_room_for(line_listing *listing, const cg_line *line)
{
    if (heat_of(line) != listing->too_small || !listing->room_for_ties)
        return heat_of(line) > listing->too_small;
    listing->room_for_ties--;
    return true;
}

/* The stored cost, which the page scales: a number, or a text after "~" for an estimate. */
static void add_cost(cg_json_text *json, cg_figure cost)
{
    cg_amount digits = cg_amount_exact(cost.value, CG_SCALE_WHOLE);
    if (cost.known && !cost.exact)
        cg_json_add_text(json, NULL, cg_caption_estimate(digits, true).text);
    else
        cg_json_add_figure(json, NULL, cost, CG_SCALE_WHOLE);
}

static void add_number(line_listing *listing, cg_id *number)
{
    *number = ++listing->last_number;
    cg_json_add_count(listing->json, NULL, *number);
}

/* [[serial number, callee, cost, base cost], ...] */
static void add_calls(line_listing *listing, const cg_line *line)
{
    cg_json_open(listing->json, NULL, '[');
    for (size_t i = 0; i < CG_MIN(line->call_count, (size_t)MOST_CALLS); i++) {
        const cg_line_call *call = &line->calls[i];
        if (!listing->view->kept[call->callee])
            continue;
        cg_json_open(listing->json, NULL, '[');
        add_number(listing, &listing->numbers.of_call[call - listing->lines.calls]);
        cg_json_add_count(listing->json, NULL, listing->view->position[call->callee]);
        add_cost(listing->json, call->cost);
        if (listing->view->graph->comparison)
            add_cost(listing->json, call->base_cost);
        cg_json_close(listing->json, ']');
    }
    cg_json_close(listing->json, ']');
}

static cg_id list_in_file(line_listing *listing, const cg_node *node, const cg_line *line)
{
    cg_id id = cg_pool_add(&listing->file_names, cg_span_of(line->file ? line->file : ""));
    if (id >= listing->files.count)
        CG_PUSH(listing->files, (listed_file){.name = line->file});
    listed_file *file = &listing->files.items[id];
    file->is_users |= !node->library;
    if (line->line)
        CG_PUSH(file->numbers, line->line);
    return id;
}

/* [serial number, file, line, calls, self, stack, base self, base stack] */
static void add_line(line_listing *listing, const cg_node *node, const cg_line *line)
{
    cg_json_open(listing->json, NULL, '[');
    add_number(listing, &listing->numbers.of_line[line - listing->lines.items]);
    cg_json_add_count(listing->json, NULL, list_in_file(listing, node, line));
    cg_json_add_count(listing->json, NULL, line->line);
    add_calls(listing, line);
    add_cost(listing->json, line->self);
    add_cost(listing->json, line->stack);
    if (listing->view->graph->comparison) {
        add_cost(listing->json, line->base_self);
        add_cost(listing->json, line->base_stack);
    }
    cg_json_close(listing->json, ']');
}

/* Adds nothing for a node that has no known line, since its list of callees already shows the same
 * costs. */
static void add_node(line_listing *listing, size_t position)
{
    cg_id node = listing->view->nodes.items[position];
    const cg_line *lines = listing->lines.items;
    size_t first = listing->lines.first[node], end = listing->lines.first[node + 1];
    bool has_numbers = false;
    for (size_t i = first; i < end; i++)
        has_numbers |= lines[i].line != 0;
    cg_json_open_line(listing->json, "", NULL, '[');
    for (size_t i = first; has_numbers && i < end; i++) {
        if (take_room_for(listing, &lines[i]))
            add_line(listing, cg_view_node(listing->view, position), &lines[i]);
    }
    cg_json_close(listing->json, ']');
}

static int compare_numbers(const void *a, const void *b)
{
    return CG_COMPARE(*(const cg_id *)a, *(const cg_id *)b);
}

/* {"12": "text", ...}. A file that is too short for its lines is not the one that was profiled. */
static void add_text(cg_json_text *json, listed_file *file, const cg_source_file *source)
{
    cg_id_list *numbers = &file->numbers;
    cg_sort(numbers->items, numbers->count, sizeof *numbers->items, compare_numbers);
    if (source->problem || numbers->items[numbers->count - 1] > source->lines.count)
        return;
    cg_buffer text = {0};
    size_t next = 1;
    cg_json_open(json, "text", '{');
    for (size_t i = 0; i < numbers->count; i++) {
        size_t number = numbers->items[i], last = CG_MIN(number + MARGIN, source->lines.count);
        for (next = CG_MAX(next + MARGIN, number) - MARGIN; next <= last; next++) {
            cg_buffer_truncate(&text, 0);
            cg_source_file_add_line(&text, source, (uint32_t)next);
            cg_json_add_text(json, cg_amount_exact(next, CG_SCALE_WHOLE).text,
                             cg_buffer_text(&text));
        }
    }
    cg_json_close(json, '}');
    cg_buffer_free(&text);
}

static void add_files(line_listing *listing, const cg_style *style)
{
    cg_source_files *sources = cg_source_files_new(listing->view->graph->profile, style, false);
    cg_json_open(listing->json, "files", '[');
    for (size_t i = 0; i < listing->files.count; i++) {
        listed_file *file = &listing->files.items[i];
        cg_json_open_line(listing->json, "", NULL, '{');
        cg_json_add_text(listing->json, "path", file->name);
        if (style->source_path_count && file->name && file->numbers.count)
            add_text(listing->json, file,
                     cg_source_files_get(sources, file->name, !file->is_users));
        cg_json_close(listing->json, '}');
        free(file->numbers.items);
    }
    cg_json_close(listing->json, ']');
    cg_source_files_free(sources);
}

cg_id *cg_html_add_lines(cg_json_text *json, const cg_view *view, const cg_style *style,
                         const cg_id *context_of_copy)
{
    const cg_graph *graph = view->graph;
    const cg_comparison *comparison = graph->comparison;
    line_listing listing = {
        .json = json,
        .view = view,
        .lines = cg_lines_new(graph, comparison ? comparison->base : NULL),
    };
    listing.numbers =
        (cg_page_numbers){.of_copy = context_of_copy,
                          .of_line = CG_NEW(cg_id, listing.lines.first[graph->nodes.count]),
                          .of_call = CG_NEW(cg_id, listing.lines.call_count)};
    cg_id *record_of_copy = NULL;
    if (listing.lines.are_known) {
        find_too_small(&listing);
        cg_json_open_line(json, "", "lines", '{');
        cg_json_add_count(json, "margin", MARGIN);
        cg_json_add_count(json, "tooSmall", listing.too_small);
        cg_json_add_flag(json, "hasSourcePath", style->source_path_count > 0);
        cg_json_open(json, "byNode", '[');
        for (size_t position = 0; position < view->nodes.count; position++)
            add_node(&listing, position);
        cg_json_close(json, ']');
        add_files(&listing, style);
        cg_json_add_count(json, "lastNumber", listing.last_number);
        if (context_of_copy && graph->profile->family == CG_FAMILY_STACKS)
            record_of_copy = cg_html_add_line_tree(json, graph, &listing.lines, listing.numbers);
        cg_json_close(json, '}');
    }
    cg_lines_free(&listing.lines);
    cg_pool_free(&listing.file_names);
    cg_free_all((void *[]){listing.files.items, listing.numbers.of_line, listing.numbers.of_call},
                3);
    return record_of_copy;
}
