/* One page for exploring a profile, with nothing to fetch. Its parts are in render/html/. */
#include "render/html/data.h"
#include "render/html/theme.h"
#include "render/picture/picture.h"
#include "render/text/escape.h"

/* page_markup, page_style and page_script; see make/html.mk. */
#include "render/html/assets.inc"

/* The picture is wider than usual, because a browser window has more room and can zoom. */
enum { WIDTH_FACTOR = 2 };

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

static bool write_html(const cg_writing *writing, FILE *out)
{
    const cg_style *style = writing->style;
    const char *title = style->title ? style->title : writing->view->graph->title;
    if (!title || !*title)
        title = "Profile";

    cg_buffer heading = {0}, palette = {0}, picture = {0}, data = {0};
    cg_escape_xml(&heading, cg_span_of(title));
    cg_html_add_palette(&palette, style);
    add_picture(&picture, writing);
    cg_html_add_data(&data, writing->view, style, title);
    const slot slots[] = {
        {"theme", cg_html_theme_name(style)},  {"palette", cg_buffer_text(&palette)},
        {"title", cg_buffer_text(&heading)},   {"style", (const char *)page_style},
        {"picture", cg_buffer_text(&picture)}, {"data", cg_buffer_text(&data)},
        {"script", (const char *)page_script},
    };
    fill_markup(slots, CG_COUNT(slots), out);
    cg_buffer_free(&heading);
    cg_buffer_free(&palette);
    cg_buffer_free(&picture);
    cg_buffer_free(&data);
    return true;
}

const cg_writer cg_html_writer = {
    .name = "html",
    .description = "one page to explore: graph, flame graph, table, lines, focus",
    .needs_edges = true,
    .needs_lines = true,
    .needs_labels = true,
    .needs_threads = true,
    .write = write_html,
};
