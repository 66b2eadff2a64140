/* What the frame of a cluster says, and what its boxes then need not repeat. */
#include "render/picture/words/parts.h"
#include "render/text/caption.h"

static const double WIDEST_NAME_PT = 170, LABEL_HEIGHT_PT = 11;

cg_span cg_clusters_drop_prefix(const cg_words *w, cg_id box, cg_span name)
{
    cg_id cluster = cg_cluster_of(w->graph, cg_words_box(w, box)->node);
    if (cluster == CG_NONE)
        return name;
    /* An abridged name may have only the last parts of the cluster's, as "parser" of
     * "go/parser". */
    const char *prefix = cg_cluster_group(w->graph, cluster)->name;
    while (*prefix) {
        cg_span rest = name;
        if (cg_span_take(&rest, prefix) &&
            (cg_span_take(&rest, "::") || cg_span_take(&rest, ".") || cg_span_take(&rest, "/")) &&
            rest.length)
            return rest;
        prefix += strcspn(prefix, "./:");
        prefix += strspn(prefix, "./:");
    }
    return name;
}

bool cg_clusters_name_file(const cg_words *w, cg_id box)
{
    cg_id cluster = cg_cluster_of(w->graph, cg_words_box(w, box)->node);
    return cluster != CG_NONE && cg_text_compare(cg_cluster_group(w->graph, cluster)->name,
                                                 cg_words_node(w, box)->file) == 0;
}

/* Returns the end of a name that is too wide, starting at one of its parts if possible. */
static const char *fitted_name(cg_words *w, const char *name)
{
    cg_span tail = cg_font_tail(CG_CLUSTER_FONT, cg_span_of(name), WIDEST_NAME_PT);
    if (tail.data == name)
        return name;
    const char *separators = strchr(name, '/') ? "/" : ".:";
    const char *part = tail.data + strcspn(tail.data, separators);
    part += *part == '/' ? 0 : strspn(part, separators);
    return cg_words_format(w, CG_ELLIPSIS "%s", strlen(part) > 1 ? part : tail.data);
}

/* A file goes by its short name, unless another cluster would have the same. */
static const char *name_of(cg_words *w, cg_id cluster)
{
    const cg_node *group = cg_cluster_group(w->graph, cluster);
    const cg_id_list *all = &w->diagram->clusters;
    cg_span brief = cg_words_short_path(group->file);
    for (size_t i = 0; i < all->count && brief.length; i++) {
        const cg_node *other = cg_cluster_group(w->graph, all->items[i]);
        if (other != group && cg_span_equal(brief, cg_words_short_path(other->file)))
            brief.length = 0;
    }
    return fitted_name(w, brief.length ? cg_words_format(w, "%.*s", (int)brief.length, brief.data)
                                       : group->name);
}

/* In a comparison this is the change, and only if it is significant. */
static const char *figure_of(cg_words *w, cg_id cluster)
{
    const cg_graph *groups = w->graph->clusters->groups;
    const cg_node *group = cg_cluster_group(w->graph, cluster);
    bool has_stack = groups->has_stack && group->stack.known;
    if (!w->style->numbers || !w->graph->total)
        return "";
    const char *what = has_stack ? "" : "self ";
    if (!groups->comparison) {
        cg_figure cost =
            has_stack && group->stack.value > group->self.value ? group->stack : group->self;
        return cost.value ? cg_words_format(w, "%s%s", what, cg_figures_share(w, cost).text) : "";
    }
    const cg_change *change = &groups->comparison->changes[cluster];
    double percent = has_stack ? change->stack_percent : change->self_percent;
    if (!(has_stack ? change->significant_stack : change->significant_self) ||
        fabs(percent) < CG_NEGLIGIBLE_PERCENT)
        return "";
    return cg_words_format(
        w, "%s%s", what,
        cg_caption_growth(groups, percent, true, cg_figures_decimals(w->style, fabs(percent)))
            .text);
}

static cg_tag tag_of(cg_words *w, cg_id cluster)
{
    cg_words of_groups = {.graph = w->graph->clusters->groups, .style = w->style};
    cg_tag tag = cg_tag_of_node(&of_groups, cluster);
    tag = (cg_tag){cg_words_format(w, "cluster_%s", tag.id), cg_words_format(w, "%s", tag.tooltip),
                   NULL};
    cg_pool_free(&of_groups.texts);
    return tag;
}

void cg_clusters_add(cg_words *w)
{
    const cg_palette *palette = w->palette;
    size_t count = w->scene.cluster_count = w->diagram->clusters.count;
    w->scene.clusters = CG_NEW(cg_scene_cluster, count);
    w->clusters = CG_NEW(cg_cluster_words, count);
    for (size_t i = 0; i < count; i++) {
        cg_id cluster = w->diagram->clusters.items[i];
        cg_cluster_words *own = &w->clusters[i];
        *own = (cg_cluster_words){
            .name = name_of(w, cluster),
            .figure = figure_of(w, cluster),
            .tag = tag_of(w, cluster),
            .fill = cg_rgb_blend(palette->page, palette->line, 0.08),
            .ink = cg_rgb_blend(palette->page_text, palette->line, 0.4),
            .outline = {cg_rgb_blend(palette->page, palette->line, 0.35), 0.6, CG_SOLID}};
        double figure_width = cg_font_width(CG_DETAIL_FONT, cg_span_of(own->figure));
        w->scene.clusters[i].label_size =
            (cg_point){cg_font_width(CG_CLUSTER_FONT, cg_span_of(own->name)) +
                           (*own->figure ? CG_CLUSTER_FIGURE_GAP_PT + figure_width : 0),
                       LABEL_HEIGHT_PT};
    }
    for (cg_id box = 0; box < w->scene.node_count; box++)
        w->scene.nodes[box].cluster = cg_words_box(w, box)->cluster;
}
