/* The row of keys, which explains the marks that this drawing uses and no others. */
#include "render/picture/words/parts.h"
#include "render/text/caption.h"
#include "render/text/heading.h"

typedef struct {
    bool bars[CG_BAR_PARTS], kinds[CG_EDGE_CONTAINS + 1];
    bool dashed, unseen, wide, estimate, gone;
} marks;

static marks marks_used(const cg_words *w)
{
    static const double wide_pen_pt = 1.5;
    marks used = {0};
    for (size_t i = 0; i < w->scene.edge_count; i++) {
        const cg_arrow *arrow = &w->diagram->arrows.items[i];
        bool is_unseen = cg_words_is_unseen(w, arrow);
        used.unseen |= is_unseen;
        used.dashed |= w->edges[i].stroke.dashes == CG_DASHED;
        used.wide |= !is_unseen && arrow->percent > 0 && w->edges[i].stroke.width > wide_pen_pt;
        used.kinds[arrow->edge.kind] = true;
    }
    for (cg_id i = 0; i < w->scene.node_count; i++) {
        for (cg_bar_part part = 0; part < CG_BAR_PARTS; part++)
            used.bars[part] |= w->nodes[i].bar_pt[part] > 0;
        used.estimate |= w->style->numbers && !cg_node_is_exact(cg_words_node(w, i));
        used.gone |= w->nodes[i].outline.dashes == CG_DASHED;
    }
    for (size_t i = 0; i < w->scene.cluster_count; i++)
        used.estimate |= w->clusters[i].figure[0] == '~';
    return used;
}

static void add(cg_legend *legend, cg_key_entry entry)
{
    legend->key[legend->key_count++] = entry;
}

static bool contains(const cg_words *w)
{
    return w->graph->profile->family == CG_FAMILY_CONTAINMENT;
}

static void explain_costs(cg_legend *legend, const cg_words *w, const marks *used)
{
    const char *shade = contains(w) ? "cost with contents" : "cost with callees";
    if (!cg_figures_are_counts(w->graph))
        add(legend, (cg_key_entry){CG_KEY_SHADES, w->graph->has_stack ? shade : "share of the run",
                                   .stroke = {w->palette->line, 0.5, CG_SOLID}});
    const char *const meanings[] = {[CG_BAR_SELF] = "self: its own cost",
                                    [CG_BAR_HIDDEN] = contains(w) ? "in contents not shown"
                                                                  : "in callees not shown",
                                    [CG_BAR_GC] = "GC it causes"};
    for (cg_bar_part part = 0; part < CG_BAR_PARTS; part++) {
        if (used->bars[part])
            add(legend, (cg_key_entry){CG_KEY_BAR, meanings[part], cg_bar_fill(w->palette, part),
                                       .stroke = cg_bar_outline(w->palette, part)});
    }
}

static void explain_changes(cg_legend *legend, const cg_words *w, const marks *used)
{
    const cg_palette *palette = w->palette;
    cg_stroke plain = {palette->line, 0.6, CG_SOLID};
    double direction = w->cause && w->cause->percent < 0 ? -100 : 100;
    add(legend,
        (cg_key_entry){
            CG_KEY_BOX, "the change arose here", cg_palette_shade_change(palette, direction, 0),
            .stroke = {direction > 0 ? palette->hot_line : palette->shrunk_line, 1.8, CG_SOLID}});
    if (w->graph->has_stack)
        add(legend,
            (cg_key_entry){CG_KEY_BOX, "shares in it",
                           cg_palette_shade_change(palette, 0, direction), .stroke = plain});
    add(legend,
        (cg_key_entry){CG_KEY_BOX, w->graph->comparison->tested ? "within noise" : "unchanged",
                       palette->unchanged, .stroke = plain});
    if (used->gone)
        add(legend, (cg_key_entry){CG_KEY_BOX, "no longer seen", palette->page,
                                   .stroke = {palette->line, 0.6, CG_DASHED}});
    const char *unit = cg_heading_has_only_shares(w->graph) ? "changes in percentage points"
                                                            : "changes in % of the base total";
    if (!cg_caption_has_changes_in_bytes(w->graph))
        add(legend, (cg_key_entry){CG_KEY_TEXT, unit, .is_optional = true});
}

static void add_arrow(cg_legend *legend, const char *meaning, cg_stroke stroke, bool is_optional)
{
    add(legend, (cg_key_entry){CG_KEY_ARROW, meaning, stroke.colour, stroke, is_optional});
}

static void explain_arrows(cg_legend *legend, cg_words *w, const marks *used)
{
    cg_stroke solid = {w->palette->line, 1, CG_SOLID};
    if (used->kinds[CG_EDGE_CONTAINS])
        add_arrow(legend, "contains", solid, false);
    if (used->dashed)
        add_arrow(legend,
                  cg_words_format(w, "via %s not shown", cg_words_plural(w, w->graph->noun)),
                  (cg_stroke){solid.colour, 1, CG_DASHED}, false);
    if (used->unseen)
        add_arrow(legend, w->diagram->is_thinned ? "no cost seen" : "little or no cost",
                  cg_words_unseen_stroke(w, true), false);
    if (used->kinds[CG_EDGE_INLINE])
        add(legend, (cg_key_entry){CG_KEY_ARROW, "inlined", w->palette->page, .stroke = solid});
    if (w->marks_own_code)
        add(legend, (cg_key_entry){CG_KEY_TEXT, "bold name: your code", .is_optional = true});
    if (used->wide)
        add_arrow(legend,
                  cg_words_arrows_have_costs(w) ? "wider: more cost"
                                                : "wider: leads to more activity",
                  (cg_stroke){solid.colour, 3, CG_SOLID}, true);
    if (w->diagram->loops.count)
        add(legend, (cg_key_entry){CG_KEY_LOOP, contains(w) ? "nested in itself" : "recursive",
                                   w->palette->page, solid, true});
}

void cg_key_fill(cg_legend *legend, cg_words *w)
{
    marks used = marks_used(w);
    if (w->style->numbers && w->graph->comparison)
        explain_changes(legend, w, &used);
    else if (w->style->numbers && w->graph->total)
        explain_costs(legend, w, &used);
    explain_arrows(legend, w, &used);
    if (used.estimate)
        add(legend, (cg_key_entry){CG_KEY_TEXT, .meaning = "~ estimate"});
}
