/* What a JIT made of each function. */
#include "render/picture/words/parts.h"

/* By node of the graph; NULL if the profile has no such attribute. */
static const char **values_of(cg_words *w, const char *key)
{
    cg_id attribute = key ? cg_profile_find_attribute(w->graph->profile, key) : CG_NONE;
    return attribute == CG_NONE ? NULL : cg_graph_attribute_values(w->graph, attribute, &w->texts);
}

static void add_fitted(cg_words *w, cg_id node, const char *text, bool is_bold)
{
    cg_buffer fitted = {0};
    cg_font_add_fitted(&fitted, CG_DETAIL_FONT, cg_span_of(text), CG_LINE_WIDTH_PT);
    const char *line = cg_words_keep(w, &fitted);
    cg_words_add_line(w, node, CG_LINE_FIGURES, is_bold ? "" : line, is_bold ? line : "");
}

void cg_labels_add_jit(cg_words *w)
{
    const cg_traits *traits = &w->graph->profile->traits;
    const char **results = w->graph->grouped ? NULL : values_of(w, traits->jit_key);
    const char **obstacles = results ? values_of(w, traits->jit_obstacle_key) : NULL;
    for (cg_id i = 0; results && i < w->diagram->boxes.count; i++) {
        cg_id node = cg_words_box(w, i)->node;
        const char *obstacle = obstacles ? obstacles[node] : NULL;
        if (results[node])
            add_fitted(w, i, cg_words_format(w, "JIT: %s", results[node]), obstacle != NULL);
        if (obstacle)
            add_fitted(w, i, cg_words_format(w, "at %s", obstacle), true);
        w->nodes[i].is_flagged = obstacle != NULL;
    }
    free(results);
    free(obstacles);
}
