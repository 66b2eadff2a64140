#include "render/picture/flame/legend.h"

#include "cg/graph/program_name.h"
#include "render/picture/flame/label.h"
#include "render/picture/flame/looks.h"
#include "render/picture/words/parts.h"
#include "render/text/caption.h"

static void explain(cg_legend *legend, cg_key_sample sample, cg_rgb fill, cg_stroke stroke,
                    const char *meaning)
{
    legend->key[legend->key_count++] = (cg_key_entry){sample, meaning, fill, stroke, false};
}

static void add_key(cg_legend *legend, const cg_words *w, cg_flame_features found)
{
    const cg_palette *palette = w->palette;
    cg_stroke plain = {palette->line, 0.5, CG_SOLID};
    if (w->graph->comparison) {
        explain(legend, CG_KEY_RAMP, 0, plain, "where it arose; paler on the way there");
        explain(legend, CG_KEY_TEXT, 0, plain, CG_UP " grew, " CG_DOWN " shrank");
    } else {
        explain(legend, CG_KEY_RAMP, 0, plain, "of the run");
    }
    if (found.hot)
        explain(legend, CG_KEY_BOX, palette->stops[0], cg_flame_hot_outline(palette),
                "self " CG_AT_LEAST " 5% here");
    if (found.removed)
        explain(legend, CG_KEY_BOX, palette->unchanged, cg_flame_removed_outline(palette),
                "removed, with all below");
    if (found.merged)
        explain(legend, CG_KEY_BOX, palette->page, cg_flame_merged_outline(palette),
                "too thin or deep to draw");
    if (w->marks_own_code)
        explain(legend, CG_KEY_TEXT, 0, plain, "plain names: runtime or library");
}

static int by_falling_self_cost(const void *view, cg_id a, cg_id b)
{
    return CG_COMPARE(cg_view_node(view, b)->self.value, cg_view_node(view, a)->self.value);
}

/* The legend names the functions with the most self cost, because their frames may be scattered and
 * each too narrow for a label. */
static const char *name_the_hottest(cg_words *w, const cg_view *view)
{
    enum { NAMED = 3, NAME_WIDTH_PT = 200 };
    cg_id *order = cg_ids_in_order(view->nodes.count, by_falling_self_cost, view);
    cg_buffer text = {0};
    for (size_t i = 0; i < CG_MIN(NAMED, view->nodes.count); i++) {
        const cg_node *node = cg_view_node(view, order[i]);
        if (!node->self.value)
            break;
        cg_buffer name = {0};
        cg_flame_add_label(&name, (cg_flame_caption){"", node->name, ""}, CG_SUMMARY_FONT,
                           NAME_WIDTH_PT);
        cg_buffer_format(&text, "%s%s %s",
                         i ? CG_SEPARATOR : "Most self cost: ", cg_words_keep(w, &name),
                         cg_caption_cost(w->graph, w->style, node->self).text);
    }
    free(order);
    return cg_words_keep(w, &text);
}

static const char *how_to_read(const cg_words *w)
{
    bool contains = w->graph->profile->family == CG_FAMILY_CONTAINMENT;
    if (w->style->invert)
        return contains ? "self cost on top, what holds it below"
                        : "self cost on top, callers below";
    return contains ? "contents below what holds them" : "callers above callees";
}

cg_legend cg_flame_legend(cg_words *w, const cg_view *view, cg_flame_features found)
{
    cg_legend legend = cg_legend_basics(w);
    if (!w->style->title && !cg_graph_program_name(w->graph, true).length && !w->graph->comparison)
        legend.name = "Flame graph";
    const char *hottest = w->graph->comparison ? "" : name_the_hottest(w, view);
    legend.description = cg_words_format(w, "A flame graph, with %s. %s", how_to_read(w), hottest);
    if (!w->style->legend)
        return legend;
    legend.title = legend.name;
    legend.summary = cg_words_format(
        w, "%s" CG_SEPARATOR "%s" CG_SEPARATOR "width is %s", legend.summary, how_to_read(w),
        w->graph->comparison ? "before plus after" : "cost, not time order");
    if (view->nodes.count < w->graph->nodes.count)
        legend.remarks =
            cg_words_format(w, "%s%sWhat is not selected %s.", legend.remarks ? legend.remarks : "",
                            legend.remarks && *legend.remarks ? " " : "",
                            w->style->invert ? "is left out" : "counts for the frame above it");
    if (!w->graph->comparison)
        legend.verdict = hottest;
    add_key(&legend, w, found);
    return legend;
}
