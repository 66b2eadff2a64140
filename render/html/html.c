/* One page for exploring a profile, with nothing to fetch. Its parts are in render/html/. */
#include "cg/graph/program_name.h"
#include "render/html/data.h"
#include "render/html/theme.h"
#include "render/picture/picture.h"
#include "render/text/escape.h"

/* page_markup, page_style and page_script; see make/html.mk. */
#include "render/html/assets.inc"

/* The picture is wider than usual, because a browser window has more room and can zoom. */
enum { WIDTH_FACTOR = 2 };

/* Further metrics are added while the page is likely to stay below both. Each needs a layout. */
enum { MOST_METRICS = 12, MOST_BYTES = 6000000 };

typedef struct {
    const char *name; /* {{name}} in the markup */
    const char *content;
} slot;

/* Fills in the {{name}} slots. The inserted text is not searched for slots, so a name in a profile
 * cannot be taken for one. */
static void fill_markup(const slot *slots, size_t count, FILE *out)
{
    cg_span rest = cg_span_of((const char *)page_markup), before, name;
    while (cg_span_cut(rest, "{{", &before, &name) && cg_span_cut(name, "}}", &name, &rest)) {
        fwrite(before.data, 1, before.length, out);
        for (size_t i = 0; i < count; i++) {
            if (cg_span_is(name, slots[i].name))
                fputs(slots[i].content, out);
        }
    }
    fwrite(rest.data, 1, rest.length, out);
}

/* The table and the details are worth having even if the layout fails. */
static void add_picture(cg_buffer *out, const cg_writing *writing)
{
    cg_style style = *writing->style;
    style.width_pt *= WIDTH_FACTOR;
    style.theme = style.gray ? CG_THEME_LIGHT : CG_THEME_AUTO; /* the page has a switch */
    style.link = NULL; /* a click selects; the details have the link */
    cg_error failure = {0};
    cg_writing wider = *writing;
    wider.style = &style;
    wider.err = &failure;
    if (cg_picture_draw(&wider, out))
        return;
    cg_warn(writing->notes, "the page has no picture: %s", failure.message);
    cg_buffer_truncate(out, 0);
    cg_buffer_add_text(out, "<p>The picture could not be laid out.</p>");
}

/* The markup of the metrics other than the one that the page opens with. */
typedef struct {
    cg_buffer options;   /* of the list to choose from, which has that one too */
    cg_buffer templates; /* the picture and the data of each */
} metric_markup;

static bool add_template(cg_buffer *out, const cg_writing *writing, cg_id metric, const char *title)
{
    const char *name = writing->view->graph->profile->metrics.items[metric].name;
    cg_style style = *writing->style;
    style.command.metric = name;
    cg_notes dropped = {0};
    cg_writing other = *writing;
    other.view = writing->other_metrics.view_of(writing->other_metrics.context, metric);
    other.style = &style;
    other.notes = &dropped;
    other.picture = NULL;
    other.verdict = NULL;
    if (!other.view)
        return false;
    cg_buffer picture = {0};
    add_picture(&picture, &other);
    cg_buffer_add_text(out, "<template data-metric=\"");
    cg_escape_xml(out, cg_span_of(name));
    cg_buffer_add_text(out, "\">");
    cg_buffer_add(out, cg_buffer_span(&picture));
    cg_buffer_add_text(out, "<script type=\"application/json\">\n");
    cg_html_add_data(out, other.view, &style, title);
    cg_buffer_add_text(out, "</script></template>\n");
    cg_buffer_free(&picture);
    cg_notes_free(&dropped);
    return true;
}

static void add_option(cg_buffer *out, const char *name, bool is_first, bool is_held)
{
    cg_buffer_add_text(out, "<option value=\"");
    cg_escape_xml(out, cg_span_of(name));
    cg_buffer_format(out, "\"%s%s>", is_first ? " selected" : "", is_held ? "" : " disabled");
    cg_escape_xml(out, cg_span_of(name));
    cg_buffer_format(out, "%s</option>", is_held ? "" : " (needs -metric)");
}

/* Every metric that has a cost is listed, even if the page cannot hold it. `first_bytes` is the
 * size of the first metric's picture and data, which is taken as that of the next too. */
static metric_markup other_metrics(const cg_writing *writing, const char *title, size_t first_bytes)
{
    const cg_graph *graph = writing->view->graph;
    metric_markup markup = {0};
    size_t held = 1;
    for (cg_id id = 0; writing->style->numbers && id < graph->profile->metrics.count; id++) {
        const cg_metric *metric = &graph->profile->metrics.items[id];
        bool is_first = id == graph->metric;
        if (!is_first && (metric->hidden || !metric->total))
            continue;
        bool has_room =
            held < MOST_METRICS && markup.templates.length + 2 * first_bytes < MOST_BYTES;
        bool is_added = !is_first && has_room && writing->other_metrics.view_of &&
                        add_template(&markup.templates, writing, id, title);
        held += is_added;
        add_option(&markup.options, metric->name, is_first, is_first || is_added);
    }
    return markup;
}

/* The page has the same title as its picture. */
static void add_title(cg_buffer *out, const cg_writing *writing)
{
    const cg_style *style = writing->style;
    cg_buffer_add(out, style->title ? cg_span_of(style->title)
                                    : cg_graph_program_name(writing->view->graph, style->numbers));
    if (!out->length)
        cg_buffer_add_text(out, "Profile");
}

static bool write_html(const cg_writing *writing, FILE *out)
{
    const cg_style *style = writing->style;
    cg_buffer name = {0};
    add_title(&name, writing);
    const char *title = cg_buffer_text(&name);

    cg_buffer heading = {0}, palette = {0}, picture = {0}, data = {0};
    cg_escape_xml(&heading, cg_span_of(title));
    cg_html_add_palette(&palette, style);
    add_picture(&picture, writing);
    cg_html_add_data(&data, writing->view, style, title);
    metric_markup metrics = other_metrics(writing, title, picture.length + data.length);
    const slot slots[] = {
        {"metrics", cg_buffer_text(&metrics.options)},
        {"templates", cg_buffer_text(&metrics.templates)},
        {"theme", cg_html_theme_name(style)},
        {"palette", cg_buffer_text(&palette)},
        {"title", cg_buffer_text(&heading)},
        {"style", (const char *)page_style},
        {"picture", cg_buffer_text(&picture)},
        {"data", cg_buffer_text(&data)},
        {"script", (const char *)page_script},
    };
    fill_markup(slots, CG_COUNT(slots), out);
    cg_buffer_free(&name);
    cg_buffer_free(&heading);
    cg_buffer_free(&palette);
    cg_buffer_free(&picture);
    cg_buffer_free(&data);
    cg_buffer_free(&metrics.options);
    cg_buffer_free(&metrics.templates);
    return true;
}

const cg_writer cg_html_writer = {
    .name = "html",
    .description = "one page to explore: graph, flame graph, table, lines, timeline",
    .needs_edges = true,
    .needs_lines = true,
    .needs_labels = true,
    .needs_threads = true,
    .needs_times = true,
    .write = write_html,
};
