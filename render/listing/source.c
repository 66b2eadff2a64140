/* -T source: the functions' text, with the cost of each line and of the calls that it makes. */
#include "cg/graph/lines.h"
#include "cg/profile/shape.h"
#include "render/listing/listing.h"
#include "render/text/rows.h"
#include "render/text/source_files.h"

enum { CONTEXT_LINES = 2, MOST_CALLS_PER_LINE = 5, HOT_PERCENT = 1 };

typedef struct {
    cg_listing listing;
    cg_lines lines;
    cg_source_files *files;
    bool lacked_own_text, lacked_library_text;

    cg_id node;                     /* the function being listed */
    cg_change change;               /* its figures in the base, if any */
    cg_figure cold_self, cold_base; /* the cost of its lines that are left out */
} walk;

/* The lines of one function in one file. */
typedef struct {
    const cg_line *next, *end;  /* those not yet shown or passed over */
    const cg_source_file *text; /* NULL without it */
    uint64_t shown_until;       /* the last line that was shown, or 0 */
} file_lines;

static const cg_node *current_node(const walk *work)
{
    return &work->listing.graph->nodes.items[work->node];
}

static bool is_much_of(cg_figure part, cg_figure whole)
{
    return part.value && cg_percent(part.value, whole.value) >= HOT_PERCENT;
}

static bool is_hot(const walk *work, const cg_line *line)
{
    const cg_node *node = current_node(work);
    if (!work->listing.graph->has_stack)
        return is_much_of(line->self, node->self) ||
               is_much_of(line->base_self, work->change.base_self);
    /* A function that spends most of its time in callees may have been selected for its self cost,
     * so show the lines that have that too. */
    bool holds_own_work = is_much_of(line->self, node->self) &&
                          cg_percent(line->self.value, node->stack.value) >= HOT_PERCENT / 5.0;
    return holds_own_work || is_much_of(line->stack, node->stack) ||
           is_much_of(line->base_stack, work->change.base_stack);
}

static void add_number(walk *work, const char *text)
{
    cg_grid_add_toned_cell(&work->listing.grid, text, CG_TONE_FAINT);
}

static void add_calls(walk *work, const cg_line *line, size_t indent)
{
    cg_listing *listing = &work->listing;
    size_t count = 0;
    for (size_t i = 0; i < line->call_count; i++) {
        const cg_line_call *call = &line->calls[i];
        if ((!is_much_of(call->cost, current_node(work)->stack) &&
             !is_much_of(call->base_cost, work->change.base_stack)) ||
            ++count > MOST_CALLS_PER_LINE)
            continue;
        cg_listing_add_edge_cost(listing, call->cost, call->base_cost);
        cg_buffer_format(&listing->text, "%*s  -> ", (int)indent, "");
        cg_listing_add_name(listing, call->callee);
        cg_listing_end_row(listing, CG_TONE_COOL);
    }
    if (count > MOST_CALLS_PER_LINE) {
        cg_buffer_format(&listing->text, "%*s  -> and %zu more", (int)indent, "",
                         count - MOST_CALLS_PER_LINE);
        cg_listing_end_row(listing, CG_TONE_COOL);
    }
}

/* Adds a row that ends with the text that the listing has collected. */
static void add_row(walk *work, const cg_line *line, const char *number)
{
    cg_listing *listing = &work->listing;
    bool has_self = line->self.value || line->base_self.value;
    cg_listing_add_cost(listing, has_self ? line->self : (cg_figure){0},
                        has_self ? line->base_self : (cg_figure){0}, true);
    if (listing->graph->has_stack)
        cg_listing_add_cost(listing, line->stack, line->base_stack, false);
    add_number(work, number);
    size_t indent = strspn(cg_buffer_text(&listing->text), " ");
    cg_listing_end_row(listing, CG_TONE_PLAIN);
    add_calls(work, line, indent);
}

static void pass_over(walk *work, file_lines *part, uint64_t before)
{
    for (; part->next < part->end && part->next->line < before; part->next++) {
        work->cold_self.value += part->next->self.value;
        work->cold_self.exact &= part->next->self.exact;
        work->cold_base.value += part->next->base_self.value;
    }
}

static void show_line(walk *work, file_lines *part, uint32_t number)
{
    pass_over(work, part, number);
    cg_line line = {0};
    if (part->next < part->end && part->next->line == number)
        line = *part->next++;
    if (part->text)
        cg_source_file_add_line(&work->listing.text, part->text, number);
    add_row(work, &line, cg_amount_exact(number, CG_SCALE_WHOLE).text);
    part->shown_until = number;
}

/* Shows a range of lines. A gap of one line before it is shown too, since a row that marks the gap
 * would take as much room. */
static void show_range(walk *work, file_lines *part, uint64_t from, uint64_t to)
{
    if (part->text && part->shown_until && from > part->shown_until + 2) {
        cg_listing_add_edge_cost(&work->listing, (cg_figure){0}, (cg_figure){0});
        add_number(work, "...");
        cg_listing_end_row(&work->listing, CG_TONE_PLAIN);
    } else if (part->text && part->shown_until) {
        from = part->shown_until + 1;
    }
    for (uint64_t number = CG_MAX(from, part->shown_until + 1); number <= to; number++)
        show_line(work, part, (uint32_t)number);
}

static void show_hot_line(walk *work, file_lines *part, uint64_t number)
{
    if (!part->text) {
        show_range(work, part, number, number);
        return;
    }
    uint64_t from = number > CONTEXT_LINES ? number - CONTEXT_LINES : 1;
    uint64_t to = CG_MIN(number + CONTEXT_LINES, CG_MAX(number, part->text->lines.count));
    show_range(work, part, from, to);
}

static bool ends_too_soon(const cg_source_file *text, const file_lines *part)
{
    for (const cg_line *line = part->next; line < part->end; line++) {
        if (line->line > text->lines.count && (line->self.value || line->stack.value))
            return true;
    }
    return false;
}

/* An empty line cannot have run, so cost on one suggests that the file changed after profiling. */
static bool seems_edited(const cg_source_file *text, const file_lines *part)
{
    for (const cg_line *line = part->next; line < part->end; line++) {
        if (line->line <= text->lines.count && (line->self.value || line->stack.value) &&
            !cg_span_trim(text->lines.items[line->line - 1]).length)
            return true;
    }
    return false;
}

/* Finds the text, and adds a row that says where it is from, or why there is none. */
static void open_file(walk *work, file_lines *part, const char *name)
{
    bool is_library = current_node(work)->library;
    const cg_source_file *text = cg_source_files_get(work->files, name, is_library);
    const char *problem = text->problem;
    if (!problem && ends_too_soon(text, part))
        problem = "has fewer lines than the file that was profiled";
    part->text = problem ? NULL : text;
    cg_buffer_add_text(&work->listing.text, text->path ? text->path : name);
    if (problem)
        cg_buffer_format(&work->listing.text, " %s", problem);
    else if (text->is_from_map)
        cg_buffer_add_text(&work->listing.text, ", as in the source map");
    else if (seems_edited(text, part))
        cg_buffer_add_text(&work->listing.text, " seems to have changed: an empty line has cost");
    cg_listing_end_row(&work->listing, CG_TONE_FAINT);
    bool is_missing = !text->path && !text->is_from_map;
    work->lacked_library_text |= is_missing && is_library;
    work->lacked_own_text |= is_missing && !is_library;
}

static bool has_hot_line(const walk *work, const file_lines *part)
{
    for (const cg_line *line = part->next; line < part->end; line++) {
        if (is_hot(work, line))
            return true;
    }
    return false;
}

/* `first_line` is the function's, or 0 if that is unknown or in another file. */
static void add_file_lines(walk *work, file_lines part, const char *name, uint32_t first_line)
{
    if (first_line || has_hot_line(work, &part)) {
        open_file(work, &part, name);
        for (const cg_line *line = part.next; line < part.end; line++) {
            if (!is_hot(work, line))
                continue;
            if (part.text && first_line && first_line + CONTEXT_LINES < line->line)
                show_range(work, &part, first_line, first_line);
            show_hot_line(work, &part, line->line);
        }
        if (first_line && !part.shown_until)
            show_line(work, &part, first_line);
    }
    pass_over(work, &part, UINT64_MAX);
}

static void add_passages(walk *work, const cg_line *line, const cg_line *end)
{
    cg_position source = cg_node_source(current_node(work));
    if (source.file && source.line &&
        (line == end || cg_text_compare(line->file, source.file) != 0))
        add_file_lines(work, (file_lines){.next = line, .end = line}, source.file, source.line);
    while (line < end) {
        const char *file = line->file;
        file_lines part = {.next = line->line ? line : line + 1};
        while (line < end && cg_text_compare(line->file, file) == 0)
            line++;
        part.end = line;
        if (part.next < part.end || file)
            add_file_lines(work, part, file ? file : "the file",
                           file && cg_text_compare(file, source.file) == 0 ? source.line : 0);
    }
}

static void add_remainder(walk *work, const cg_line *line, const cg_line *end)
{
    cg_listing *listing = &work->listing;
    if (is_much_of(work->cold_self, current_node(work)->self) ||
        is_much_of(work->cold_base, work->change.base_self)) {
        cg_buffer_add_text(&listing->text, "(the lines left out)");
        add_row(work, &(cg_line){.self = work->cold_self, .base_self = work->cold_base}, "");
    }
    for (; line < end; line++) {
        if (line->line || !is_hot(work, line))
            continue;
        if (!work->lines.are_known) {
            add_calls(work, line, 0);
            continue;
        }
        cg_buffer_add_text(&listing->text, "(line unknown)");
        add_row(work, line, "?");
    }
}

static void add_function(walk *work, cg_id node)
{
    cg_listing *listing = &work->listing;
    const cg_comparison *comparison = listing->graph->comparison;
    work->node = node;
    work->change = comparison ? comparison->changes[node] : (cg_change){0};
    work->cold_self = work->cold_base = cg_exact(0);
    cg_listing_add_node_costs(listing, node);
    cg_listing_add_name(listing, node);
    cg_listing_end_row(listing, CG_TONE_STRONG);
    const cg_line *first = &work->lines.items[work->lines.first[node]];
    const cg_line *end = &work->lines.items[work->lines.first[node + 1]];
    add_passages(work, first, end);
    add_remainder(work, first, end);
}

static void explain(const walk *work, FILE *out)
{
    if (!work->lines.are_known)
        fprintf(out,
                "This profile does not say which lines ran: at most each %s's first is known.\n",
                work->listing.graph->profile->noun);
    else if (work->listing.graph->comparison)
        fputs("The text is the new one. Inside an edited function, \"before\" may be lines off.\n",
              out);
}

static void advise(const walk *work, size_t count)
{
    const cg_writing *writing = work->listing.writing;
    if (work->lacked_own_text)
        cg_note(writing->notes, "source is read only from under the current folder, and from under "
                                "each -source-path DIR");
    if (work->lacked_library_text && work->lines.are_known &&
        cg_can_fold(work->listing.graph->profile))
        cg_note(writing->notes, "-fold '(library)' charges libraries to the lines that call them");
    if (!cg_listing_is_chosen(writing) && count > CG_LISTING_HOTTEST)
        cg_note(writing->notes, "these are the first %d of %zu %ss; -keep chooses others",
                CG_LISTING_HOTTEST, count, work->listing.graph->noun);
}

static bool write_source(const cg_writing *writing, FILE *out)
{
    const cg_graph *graph = writing->view->graph;
    walk work = {.listing = cg_listing_start(writing, out),
                 .lines = cg_lines_new(graph, graph->comparison ? graph->comparison->base : NULL),
                 .files = cg_source_files_new(graph->profile, writing->style, true)};
    if (writing->style->numbers && graph->profile->line_caveat)
        fprintf(out, "%s\n\n", graph->profile->line_caveat);
    cg_listing_add_node_columns(&work.listing);
    cg_grid_add_column(&work.listing.grid, "line", CG_ALIGN_RIGHT);
    cg_grid_add_column(&work.listing.grid, "source", CG_ALIGN_LEFT);
    cg_id_list rows = cg_rows_in_order(writing);
    size_t shown =
        cg_listing_is_chosen(writing) ? rows.count : CG_MIN(rows.count, CG_LISTING_HOTTEST);
    for (size_t i = 0; i < shown; i++) {
        if (i)
            cg_listing_end_row(&work.listing, CG_TONE_PLAIN);
        add_function(&work, rows.items[i]);
    }
    explain(&work, out);
    advise(&work, rows.count);
    cg_listing_finish(&work.listing, out);
    cg_source_files_free(work.files);
    cg_lines_free(&work.lines);
    free(rows.items);
    return true;
}

const cg_writer cg_source_writer = {.name = "source",
                                    .description = "source text, with the cost of each line",
                                    .needs_lines = true,
                                    .write = write_source};
