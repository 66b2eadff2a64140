#include "render/picture/flame/looks.h"

#include "render/picture/flame/label.h"
#include "render/picture/words/parts.h"
#include "render/text/caption.h"

static const char *label_of(cg_words *w, cg_flame_caption caption, cg_font font, double width)
{
    cg_buffer label = {0};
    cg_flame_add_label(&label, caption, font, width);
    return cg_words_keep(w, &label);
}

static const char *share_of(cg_words *w, cg_figure cost, bool with_amount)
{
    const cg_graph *graph = w->graph;
    cg_amount figure = cg_caption_cost(graph, w->style, cost);
    if (!with_amount || w->style->absolute)
        return cg_words_format(w, "%s", figure.text);
    return cg_words_format(w, "%s (%s)", figure.text,
                           cg_amount_readable(cost.value, graph->scale, graph->unit).text);
}

static const char *cost_in_full(cg_words *w, const cg_flame_bar *bar)
{
    cg_figure after = cg_call_cost_after(bar->total);
    if (w->graph->comparison)
        return cg_changes_before_and_after(w, cg_call_cost_before(bar->total), after);
    return share_of(w, after, true);
}

static cg_stroke plain_outline(const cg_palette *palette, cg_rgb fill)
{
    return (cg_stroke){cg_rgb_blend(fill, palette->text, 0.3), 0.4, CG_SOLID};
}

cg_stroke cg_flame_merged_outline(const cg_palette *palette)
{
    return (cg_stroke){palette->line, 0.4, CG_DASHED};
}

cg_stroke cg_flame_hot_outline(const cg_palette *palette)
{
    return (cg_stroke){palette->hot_line, 1.4, CG_SOLID};
}

cg_stroke cg_flame_removed_outline(const cg_palette *palette)
{
    return (cg_stroke){palette->shrunk_line, 1.4, CG_DASHED};
}

static cg_flame_look look_of_merged(cg_words *w, const cg_flame_bar *bar, double label_width)
{
    const char *count =
        cg_words_format(w, "%s more", cg_amount_grouped(bar->merged_count, CG_SCALE_WHOLE).text);
    return (cg_flame_look){
        .label = cg_font_width(CG_SMALL_FONT, cg_span_of(count)) <= label_width ? count : "",
        .tag.tooltip = cg_words_format(w, "%s: %s", count, cost_in_full(w, bar)),
        .fill = w->palette->page,
        .ink = w->palette->page_text,
        .font = CG_SMALL_FONT,
        .outline = cg_flame_merged_outline(w->palette)};
}

static cg_flame_caption show_cost(cg_flame_look *look, cg_words *w, const cg_flame_bar *bar)
{
    cg_cost total = w->graph->total;
    look->fill = cg_palette_shade(w->palette, cg_percent(bar->total.after, total));
    look->is_hot = cg_percent(bar->frame->self.after, total) >= CG_HOT_PERCENT;
    return (cg_flame_caption){.sign = "",
                              .figure = share_of(w, cg_call_cost_after(bar->total), w->style->raw)};
}

static cg_flame_caption show_change(cg_flame_look *look, cg_words *w, cg_flame_change change)
{
    double percent = change.total != 0 ? change.total : change.own;
    look->fill = cg_palette_shade_change(w->palette, change.own, change.total);
    if (percent == 0)
        return (cg_flame_caption){.sign = "", .figure = ""};
    return (cg_flame_caption){
        .sign = percent > 0 ? CG_UP " " : CG_DOWN " ",
        .figure =
            cg_words_format(w, "%s%s", change.total != 0 ? "" : "self ",
                            cg_caption_growth(w->graph, percent, true, w->style->precision).text)};
}

static cg_stroke outline_of(const cg_palette *palette, const cg_flame_look *look, bool is_removed)
{
    if (look->is_hot)
        return cg_flame_hot_outline(palette);
    return is_removed ? cg_flame_removed_outline(palette) : plain_outline(palette, look->fill);
}

cg_flame_look cg_flame_look_of(cg_words *w, const cg_flame_bar *bar, cg_flame_change change,
                               double label_width)
{
    if (!bar->frame)
        return look_of_merged(w, bar, label_width);
    const cg_node *node = &w->graph->nodes.items[bar->frame->node];
    cg_tag of_node = cg_tag_of_node(w, bar->frame->node);
    cg_flame_look look = {.tag.link = of_node.link,
                          .tag.tooltip = cg_words_format(w, "%s\nthis frame: %s", of_node.tooltip,
                                                         cost_in_full(w, bar)),
                          .font = {CG_SMALL_FONT.size_pt, w->marks_own_code && !node->library},
                          .ink = w->palette->text};
    cg_flame_caption caption =
        w->graph->comparison ? show_change(&look, w, change) : show_cost(&look, w, bar);
    caption.name = node->name;
    look.label = label_of(w, caption, look.font, label_width);
    look.outline = outline_of(w->palette, &look, change.is_removed);
    return look;
}
