#include "render/picture/flame/flame.h"

#include "render/picture/flame/legend.h"
#include "render/picture/flame/looks.h"
#include "render/picture/svg/auto_theme.h"
#include "render/picture/svg/shapes.h"
#include "render/picture/svg/svg.h"

static const double ROW_PT = 14, LABEL_INSET_PT = 2.5, LEAST_FRAME_PT = 2;
enum { MOST_ROWS = 120, MOST_BYTES = 900000 };

static void draw_bar(cg_buffer *svg, const cg_flame_bar *bar, const cg_flame_look *look)
{
    double top = (double)bar->row * ROW_PT, inset = look->is_hot ? look->outline.width / 2 : 0;
    cg_box box = {bar->left + inset, top + inset, bar->right - inset, top + ROW_PT - inset};
    cg_shape_open(svg, bar->frame ? "frame" : "merged", look->tag);
    cg_shape_box(svg, box, 0, look->fill, look->outline);
    if (*look->label)
        cg_shape_text(svg, (cg_point){bar->left + LABEL_INSET_PT, top + ROW_PT - 3.7},
                      (cg_type){.font = look->font, .colour = look->ink}, cg_span_of(look->label),
                      (cg_span){0});
    cg_shape_close(svg, look->tag);
}

/* Gives up once the drawing is past `most_bytes`. */
static cg_flame_features draw_bars(cg_buffer *svg, cg_words *words, const cg_flame_layout *layout,
                                   size_t most_bytes)
{
    cg_flame_features found = {0};
    cg_flame_change *changes = cg_flame_changes(words->graph, layout, words->style->invert);
    for (size_t i = 0; i < layout->bars.count && svg->length <= most_bytes; i++) {
        const cg_flame_bar *bar = &layout->bars.items[i];
        cg_flame_look look =
            cg_flame_look_of(words, bar, changes[i], bar->right - bar->left - 2 * LABEL_INSET_PT);
        draw_bar(svg, bar, &look);
        found.merged |= !bar->frame;
        found.hot |= look.is_hot;
        found.removed |= changes[i].is_removed;
    }
    free(changes);
    return found;
}

/* The names of the user's own code are set in bold only if most of the picture is library code. */
static bool is_own_code_scarce(const cg_graph *graph, const cg_flame_layout *layout)
{
    double own = 0, library = 0;
    for (size_t i = 0; i < layout->bars.count; i++) {
        const cg_flame_bar *bar = &layout->bars.items[i];
        if (bar->frame && graph->nodes.items[bar->frame->node].library)
            library += bar->right - bar->left;
        else if (bar->frame)
            own += bar->right - bar->left;
    }
    return own > 0 && own < library;
}

/* Merges ever wider frames until the file is under MOST_BYTES. The loop ends, because eventually
 * only one bar is left. */
static void draw_page(cg_buffer *svg, cg_words *words, const cg_view *view,
                      const cg_call_tree *frames, cg_flame_room room)
{
    cg_buffer drawing = {0};
    cg_flame_features found;
    size_t rows;
    do {
        cg_flame_layout layout = cg_flame_lay_out(words->graph, frames, room);
        cg_buffer_truncate(&drawing, 0);
        words->marks_own_code = is_own_code_scarce(words->graph, &layout);
        found = draw_bars(&drawing, words, &layout, MOST_BYTES);
        rows = layout.rows;
        free(layout.bars.items);
        room.least_width *= 1.3;
    } while (drawing.length > MOST_BYTES);
    cg_legend legend = cg_flame_legend(words, view, found);
    cg_svg_page(svg, &legend, room.width, cg_buffer_span(&drawing),
                (cg_point){room.width, (double)rows * ROW_PT});
    cg_buffer_free(&drawing);
}

static void draw_in_style(cg_buffer *svg, const cg_style *style, const cg_view *view,
                          const cg_call_tree *frames, cg_flame_room room)
{
    cg_words words = {.graph = view->graph,
                      .style = style,
                      .palette = cg_palette_of(style),
                      .cause = cg_words_first_cause(view->graph, view->kept)};
    draw_page(svg, &words, view, frames, room);
    cg_pool_free(&words.texts);
}

static void draw_in_both_themes(cg_buffer *svg, const cg_style *style, const cg_view *view,
                                const cg_call_tree *frames, cg_flame_room room)
{
    cg_style dark_style = *style;
    dark_style.theme = CG_THEME_DARK;
    cg_buffer light = {0}, dark = {0};
    draw_in_style(&light, style, view, frames, room);
    draw_in_style(&dark, &dark_style, view, frames, room);
    cg_svg_join_themes(svg, cg_buffer_span(&light), cg_buffer_span(&dark));
    cg_buffer_free(&light);
    cg_buffer_free(&dark);
}

static bool check_possible(const cg_writing *writing)
{
    const cg_graph *graph = writing->view->graph;
    if (!graph->tree)
        return cg_fail_usage(
            writing->err,
            "a flame graph needs whole stacks, and this %s profile has only caller "
            "and callee pairs, from which it would show paths that never ran; "
            "draw the call graph, with -o FILE.svg",
            graph->profile->format);
    return writing->style->numbers ||
           cg_fail_usage(writing->err, "the widths of a flame graph are costs, so it cannot be "
                                       "drawn with -numbers false");
}

bool cg_flame_draw(const cg_writing *writing, cg_buffer *svg)
{
    if (!check_possible(writing))
        return false;
    const cg_view *view = writing->view;
    const cg_style *style = writing->style;
    cg_flame_room room = {style->width_pt - 2 * CG_MARGIN_PT, LEAST_FRAME_PT, MOST_ROWS};
    cg_call_tree frames = cg_call_tree_of(view);
    if (style->invert) {
        cg_call_tree top_down = frames;
        cg_call_tree_limits limits = {100 * room.least_width / room.width, room.most_rows + 1};
        frames = cg_call_tree_invert(&top_down, limits);
        free(top_down.items);
    }
    if (style->theme == CG_THEME_AUTO)
        draw_in_both_themes(svg, style, view, &frames, room);
    else
        draw_in_style(svg, style, view, &frames, room);
    free(frames.items);
    return true;
}
