#include "render/picture/legend.h"

#include <math.h>

#include "cg/base/text.h"
#include "render/picture/figures.h"
#include "render/picture/names.h"
#include "render/picture/strokes.h"

static const cg_font TITLE_FONT = {15, true}, SUMMARY_FONT = {11, false};
static const double KEY_HEIGHT_PT = 14, KEY_GAP_PT = 14, SWATCH_WIDTH_PT = 34, SAMPLE_WIDTH_PT = 22;

typedef struct {
    const cg_scene *scene;
    const cg_graph *graph;
    const cg_palette *palette;
    cg_buffer *svg;
    double limit, right; /* how far lines may reach, and how far they did */
    cg_point at;         /* the top left corner of the next thing */
} band;

const char *cg_legend_title(const cg_scene *scene)
{
    const cg_graph *graph = scene->view->graph;
    if (scene->style->title)
        return scene->style->title;
    if (graph->title)
        return graph->title;
    if (graph->comparison)
        return "Change from the base";
    return graph->profile->family == CG_FAMILY_CONTAINMENT ? "Profile" : "Call graph";
}

static void add_plural(cg_buffer *out, const char *noun)
{
    cg_span stem = cg_span_of(noun);
    bool has_y = !cg_span_ends(stem, "ey") && cg_span_take_suffix(&stem, "y");
    cg_buffer_add(out, stem);
    cg_buffer_add_text(out, has_y ? "ies" : cg_span_ends(stem, "s") ? "es" : "s");
}

static void add_count(cg_buffer *out, size_t shown, size_t all, const char *noun)
{
    if (shown < all)
        cg_buffer_format(out, "%s of ", cg_amount_grouped(shown, CG_SCALE_WHOLE).text);
    cg_buffer_format(out, "%s ", cg_amount_grouped(all, CG_SCALE_WHOLE).text);
    if (all == 1)
        cg_buffer_add_text(out, noun);
    else
        add_plural(out, noun);
}

/* What only gathers others, as a class does methods, is not one of them. */
static const char *noun_of(const cg_graph *graph)
{
    const cg_profile *profile = graph->profile;
    if (profile->family != CG_FAMILY_CONTAINMENT || graph->grouped)
        return graph->noun;
    for (cg_id copy = 0; copy < profile->copies.count; copy++) {
        const cg_node *node = &graph->nodes.items[graph->node_of[copy]];
        if (profile->copies.items[copy].parent == CG_NONE && !node->file)
            return "node";
    }
    return graph->noun;
}

void cg_legend_add_coverage(cg_buffer *out, const cg_scene *scene, const char *separator)
{
    const cg_view *view = scene->view;
    add_count(out, view->nodes.count, view->nodes.count + view->omitted_nodes,
              noun_of(view->graph));
    cg_buffer_add_text(out, scene->style->selected ? " selected" : "");
    cg_cost shown = cg_view_self_cost(view), total = view->graph->total;
    if (scene->style->numbers && total && view->nodes.count) {
        double percent = round(cg_percent(shown, total));
        cg_buffer_format(out, ", holding %s%.0f%% of self cost",
                         shown && percent < 1 ? "under " : "",
                         shown && shown < total ? fmax(fmin(percent, 99), 1) : percent);
    }
    if (view->edges.count) {
        cg_buffer_add_text(out, separator);
        add_count(out, cg_scene_drawn_edges(scene), view->edges.count, "edge");
    }
}

static void put_text(band *b, cg_point at, cg_type type, cg_span text)
{
    cg_shape_text(b->svg, at, type, text, (cg_span){0});
    b->right = fmax(b->right, at.x + cg_font_width(type.font, text) / (type.centred ? 2 : 1));
}

/* Breaks lines between the summary's clauses if it can, else between words. */
static void put_paragraph(band *b, cg_font font, cg_span text)
{
    while (text.length) {
        cg_span line = cg_font_head(font, text, fmax(b->limit - CG_MARGIN_PT, 2 * font.size_pt));
        cg_span rest;
        if (line.length < text.length && !cg_span_cut_last(line, CG_SEPARATOR, &line, &rest))
            cg_span_cut_last(line, " ", &line, &rest);
        put_text(b, (cg_point){CG_MARGIN_PT, b->at.y + font.size_pt * 0.9},
                 (cg_type){.font = font, .colour = b->palette->page_text}, line);
        b->at.y += font.size_pt + 4;
        text = cg_span_from(text, line.length);
        if (!cg_span_take(&text, CG_SEPARATOR))
            cg_span_take(&text, " ");
    }
}

static void add_totals(cg_buffer *out, const cg_graph *graph, int precision)
{
    if (!graph->total && !graph->comparison) {
        cg_buffer_add_text(out, "No cost was recorded" CG_SEPARATOR);
        return;
    }
    const cg_comparison *base = graph->comparison;
    cg_amount total = cg_amount_readable(graph->total, graph->scale, graph->unit);
    cg_span metric = cg_font_head(SUMMARY_FONT, cg_span_of(graph->metric_name), 160);
    /* "cpu: 970 ms", but "285 samples". */
    bool is_bare = !strchr(total.text, ' ');
    bool is_nameless = cg_span_is(metric, "count") || cg_span_is(metric, "none");
    bool metric_is_unit = is_bare && !is_nameless;
    if (is_bare && is_nameless)
        cg_buffer_add_text(out, "count: ");
    else if (!is_bare && !cg_span_is(metric, graph->unit) &&
             !cg_span_ends(cg_span_of(total.text), graph->metric_name))
        cg_buffer_format(out, "%.*s: ", CG_SHOW(metric));
    if (base)
        cg_buffer_format(out, "%s" CG_ARROW,
                         cg_amount_readable(base->base_total, base->scale, graph->unit).text);
    cg_buffer_add_text(out, total.text);
    if (metric_is_unit)
        cg_buffer_format(out, " %.*s", CG_SHOW(metric));
    if (base && base->normalized) {
        cg_buffer_add_text(out, " (base scaled to match)");
    } else if (base && base->base_total) {
        long double ratio = cg_amount_value(graph->total, graph->scale) /
                            cg_amount_value(base->base_total, base->scale);
        cg_buffer_format(out, " (%s)",
                         cg_amount_change((double)(100 * (ratio - 1)), precision).text);
    }
    cg_buffer_add_text(out, CG_SEPARATOR);
}

/* Names the culprit, so that nobody has to look for it. */
static void put_verdict(band *b)
{
    cg_culprit culprit = b->scene->culprit;
    cg_buffer text = {0}, name = {0};
    if (culprit.position != CG_NONE) {
        cg_name_abridge(&name, cg_span_of(cg_view_node(b->scene->view, culprit.position)->name),
                        false);
        cg_buffer_add_text(&text, "Largest change: ");
        cg_font_add_fitted(&text, SUMMARY_FONT, cg_buffer_span(&name), 220);
        cg_buffer_format(&text, ", %s %s of the base total", culprit.is_stack ? "stack" : "self",
                         cg_amount_change(culprit.percent, b->scene->style->precision).text);
    } else {
        cg_buffer_add_text(&text, "No significant change");
    }
    put_paragraph(b, (cg_font){SUMMARY_FONT.size_pt, true}, cg_buffer_span(&text));
    cg_buffer_free(&text);
    cg_buffer_free(&name);
}

static void put_summary(band *b)
{
    cg_buffer text = {0};
    if (b->scene->style->numbers)
        add_totals(&text, b->graph, b->scene->style->precision);
    cg_legend_add_coverage(&text, b->scene, CG_SEPARATOR);
    put_paragraph(b, SUMMARY_FONT, cg_buffer_span(&text));
    cg_buffer_free(&text);
    if (b->scene->style->numbers && b->graph->comparison)
        put_verdict(b);
}

/* Writes an entry of the key, and returns the place that it left before it for a sample. */
static cg_box put_entry(band *b, double sample_width, const char *meaning)
{
    double gap = sample_width > 0 ? 5 : 0;
    double text_width = cg_font_width(CG_SMALL_FONT, cg_span_of(meaning));
    double width = sample_width + gap + text_width;
    if (b->at.x > CG_MARGIN_PT && b->at.x + width > b->limit)
        b->at = (cg_point){CG_MARGIN_PT, b->at.y + KEY_HEIGHT_PT + 4};
    cg_box sample = {b->at.x, b->at.y, b->at.x + sample_width, b->at.y + KEY_HEIGHT_PT};
    if (b->at.x + width > b->limit) { /* too narrow for the two side by side */
        b->at.y += KEY_HEIGHT_PT + 2;
        width -= sample_width + gap;
    }
    put_text(b, (cg_point){b->at.x + width - text_width, b->at.y + KEY_HEIGHT_PT - 3.5},
             (cg_type){.font = CG_SMALL_FONT, .colour = b->palette->page_text},
             cg_span_of(meaning));
    b->at.x += width + KEY_GAP_PT;
    return sample;
}

static void put_swatch(band *b, cg_box ramp, size_t index, cg_rgb fill, const char *text)
{
    double left = ramp.left + (double)index * SWATCH_WIDTH_PT;
    cg_shape_box(b->svg, (cg_box){left, ramp.top, left + SWATCH_WIDTH_PT, ramp.bottom}, 0, fill,
                 (cg_stroke){b->palette->line, 0.5, CG_SOLID});
    put_text(b, (cg_point){left + SWATCH_WIDTH_PT / 2, ramp.bottom - 3.5},
             (cg_type){.font = CG_SMALL_FONT, .colour = b->palette->text, .centred = true},
             cg_span_of(text));
}

static void put_box_entry(band *b, cg_rgb fill, cg_stroke stroke, const char *meaning)
{
    cg_box box = put_entry(b, SAMPLE_WIDTH_PT, meaning);
    cg_shape_box(b->svg, (cg_box){box.left, box.top + 1, box.right, box.bottom - 1}, 4, fill,
                 stroke);
}

static bool has_more_than_self(const cg_view *view)
{
    for (size_t i = 0; i < view->nodes.count; i++) {
        if (cg_view_node(view, i)->stack.value > cg_view_node(view, i)->self.value)
            return true;
    }
    return false;
}

static void put_cost_key(band *b, bool has_hot)
{
    static const int percents[] = {1, 10, 25, 50, 100};
    bool contains = b->graph->profile->family == CG_FAMILY_CONTAINMENT;
    cg_box ramp = put_entry(b, SWATCH_WIDTH_PT * (double)(size_t)CG_COUNT(percents),
                            !has_more_than_self(b->scene->view) ? "self cost"
                            : contains                          ? "with contents"
                                                                : "with callees");
    for (size_t i = 0; i < CG_COUNT(percents); i++)
        put_swatch(b, ramp, i, cg_palette_shade(b->palette, percents[i]),
                   cg_amount_percent(cg_exact((cg_cost)percents[i]), 100, 0).text);
    if (has_hot)
        put_box_entry(b, b->palette->stops[0], (cg_stroke){b->palette->hot_line, 1.8, CG_SOLID},
                      "self " CG_AT_LEAST " 5%");
}

static void put_change_key(band *b)
{
    static const int percents[] = {-25, -5, 0, 5, 25};
    const char *none = b->graph->comparison->tested ? "noise" : "same";
    cg_box ramp =
        put_entry(b, SWATCH_WIDTH_PT * (double)(size_t)CG_COUNT(percents), "where it arose");
    for (size_t i = 0; i < CG_COUNT(percents); i++)
        put_swatch(b, ramp, i, cg_palette_shade_change(b->palette, percents[i], 0),
                   percents[i] ? cg_amount_change(percents[i], 0).text : none);
    bool contains = b->graph->profile->family == CG_FAMILY_CONTAINMENT;
    if (b->graph->has_stack)
        put_box_entry(
            b, cg_palette_shade_change(b->palette, 0, b->scene->culprit.percent < 0 ? -100 : 100),
            (cg_stroke){b->palette->line, 0.6, CG_SOLID},
            contains ? "in its contents" : "via callees");
    put_entry(b, 0, CG_UP " grew, " CG_DOWN " shrank");
}

/* What the drawing holds that needs explaining. */
typedef struct {
    bool kinds[CG_EDGE_CONTAINS + 1];
    bool dashed, unseen, hot, recursion, estimate;
} inventory;

static inventory take_inventory(const cg_scene *scene)
{
    inventory found = {0};
    for (size_t i = 0; i < scene->edges.count; i++) {
        const cg_scene_edge *edge = &scene->edges.items[i];
        found.dashed |= cg_strokes_edge(scene, edge).dashes == CG_DASHED;
        found.unseen |= cg_strokes_is_unseen(scene, edge->edge);
        found.kinds[edge->edge->kind] = true;
        found.estimate |= edge->figure.text[0] == '~';
    }
    for (cg_id i = 0; i < scene->node_count; i++) {
        found.hot |= cg_figures_emphasis(scene, i) != 0;
        found.recursion |= scene->nodes[i].shows_recursion;
        found.estimate |= scene->style->numbers && !cg_node_is_exact(cg_view_node(scene->view, i));
    }
    return found;
}

static void put_line_entry(band *b, cg_stroke stroke, bool is_hollow, const char *meaning)
{
    cg_box box = put_entry(b, SAMPLE_WIDTH_PT + 3, meaning);
    double y = (box.top + box.bottom) / 2;
    cg_point start = {box.left, y}, end = {box.right - 6, y};
    cg_shape_curve(b->svg, (cg_point[]){start, start, end, end}, 4, stroke);
    cg_shape_arrowhead(b->svg, end, (cg_point){box.right, y}, stroke.colour,
                       is_hollow ? b->palette->page : stroke.colour);
}

static void put_edge_key(band *b, const inventory *found)
{
    cg_stroke solid = {b->palette->line, 1, CG_SOLID}, dashed = {b->palette->line, 1, CG_DASHED};
    if (found->kinds[CG_EDGE_CONTAINS])
        put_line_entry(b, solid, false, "contains");
    if (found->kinds[CG_EDGE_INLINE])
        put_line_entry(b, solid, true, "inlines");
    if (found->dashed) {
        cg_buffer meaning = {0};
        cg_buffer_add_text(&meaning, "via hidden ");
        add_plural(&meaning, b->graph->noun);
        put_line_entry(b, dashed, false, cg_buffer_text(&meaning));
        cg_buffer_free(&meaning);
    }
    if (found->unseen)
        put_line_entry(b, cg_strokes_unseen(b->scene, true), false, "possible, no cost seen");
    if (found->recursion) {
        cg_family family = b->graph->profile->family;
        cg_box box = put_entry(b, SAMPLE_WIDTH_PT,
                               family == CG_FAMILY_CONTAINMENT                ? "nested in itself"
                               : b->graph->profile->traits.edges_are_possible ? "can recurse"
                                                                              : "recursive");
        cg_box node = {box.left, box.top + 6, box.right - 6, box.bottom + 1};
        cg_shape_loop(b->svg, (cg_point){node.right, node.top}, (cg_point){1, -1}, solid);
        cg_shape_box(b->svg, node, 3, b->palette->page, (cg_stroke){solid.colour, 0.6, CG_SOLID});
    }
}

static void put_key(band *b)
{
    const cg_style *style = b->scene->style;
    inventory found = take_inventory(b->scene);
    b->at.y += 2;
    if (style->numbers && b->graph->comparison)
        put_change_key(b);
    else if (style->numbers && b->graph->total)
        put_cost_key(b, found.hot);
    put_edge_key(b, &found);
    if (found.estimate)
        put_entry(b, 0, "~ estimate");
    if (b->at.x > CG_MARGIN_PT)
        b->at = (cg_point){CG_MARGIN_PT, b->at.y + KEY_HEIGHT_PT + 5};
}

static void put_remarks(band *b)
{
    const cg_profile *profile = b->graph->profile;
    cg_buffer text = {0};
    if (profile->filtered)
        cg_buffer_add_text(&text, "Some samples are left out; percentages are of the whole run. ");
    else if (b->scene->style->selected)
        cg_buffer_add_text(&text, "Figures cover the whole run, not only the selection. ");
    for (size_t i = 0; i < profile->caveats.count; i++) {
        cg_text_add_clean(&text, cg_span_of(profile->caveats.items[i]));
        cg_buffer_add_text(&text, cg_span_ends(cg_buffer_span(&text), ".") ? " " : ". ");
    }
    put_paragraph(b, CG_SMALL_FONT, cg_span_trim(cg_buffer_span(&text)));
    cg_buffer_free(&text);
}

cg_point cg_legend_draw(const cg_scene *scene, double width, cg_buffer *svg)
{
    const cg_style *style = scene->style;
    band b = {.scene = scene,
              .graph = scene->view->graph,
              .palette = cg_palette_of(style),
              .svg = svg,
              .limit = CG_MARGIN_PT + width,
              .at = {CG_MARGIN_PT, CG_MARGIN_PT}};
    if (!style->legend && !style->title)
        return (cg_point){0, 0};
    cg_buffer title = {0};
    cg_font_add_fitted(&title, TITLE_FONT, cg_span_of(cg_legend_title(scene)), 1.8 * width);
    cg_buffer_add_text(svg, "<g class=\"legend\">\n");
    put_paragraph(&b, TITLE_FONT, cg_buffer_span(&title));
    cg_buffer_free(&title);
    if (style->legend)
        put_summary(&b);
    if (style->legend && scene->node_count) {
        put_key(&b);
        if (style->numbers)
            put_remarks(&b);
    }
    cg_buffer_add_text(svg, "</g>\n");
    return (cg_point){b.right, b.at.y};
}
