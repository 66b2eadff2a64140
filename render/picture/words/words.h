/* render/picture/words/words.h: what a picture says and how it looks, with no positions.
 *
 * Every decision that depends on the profile or on the user's style is taken here. */
#ifndef CG_PICTURE_WORDS_H
#define CG_PICTURE_WORDS_H

#include "cg/choose/diagram.h"
#include "render/picture/scene.h"
#include "render/picture/words/font.h"
#include "render/text/colour.h"

#define CG_LABEL_PADDING_PT 4.5
#define CG_BAR_HEIGHT_PT 4.5
#define CG_CLUSTER_FIGURE_GAP_PT 5.0

typedef enum { CG_SOLID, CG_DASHED, CG_DOTTED } cg_dashes;

typedef struct {
    cg_rgb colour;
    double width;
    cg_dashes dashes;
} cg_stroke;

/* The id, tooltip and link of a shape. The id and the link may be NULL. */
typedef struct {
    const char *id, *tooltip, *link;
} cg_tag;

typedef enum { CG_LINE_NAME, CG_LINE_SMALL_NAME, CG_LINE_PLACE, CG_LINE_FIGURES } cg_line_role;

typedef struct {
    cg_line_role role;
    const char *text, *bold_text; /* the second, which may be empty, follows the first */
} cg_label_line;

/* The parts of the cost that ends in a box, in the order in which its bar shows them. */
typedef enum { CG_BAR_SELF, CG_BAR_HIDDEN, CG_BAR_GC, CG_BAR_PARTS } cg_bar_part;

typedef struct {
    CG_ARRAY(cg_label_line) lines;
    double bar_pt[CG_BAR_PARTS]; /* all 0 for no bar */
    bool is_flagged; /* it gets a heavy outline whatever its cost, as where a JIT failed */
    double fading;   /* from 0 to 1: how far its bar is blended into its fill */
    cg_tag tag, loop_tag;
    cg_rgb fill, ink;
    cg_stroke outline, loop_stroke;
} cg_node_words;

typedef struct {
    const char *label; /* may be empty */
    cg_tag tag;
    cg_stroke stroke;
    cg_rgb arrow_fill;
} cg_edge_words;

typedef struct {
    const char *name, *figure; /* the second may be empty */
    cg_tag tag;
    cg_rgb fill, ink;
    cg_stroke outline;
} cg_cluster_words;

typedef struct {
    const cg_diagram *diagram; /* borrowed; NULL for a flame graph */
    const cg_graph *graph;
    const cg_style *style;
    const cg_palette *palette;
    const cg_cause *cause; /* the one that a comparison points at, or NULL */
    bool marks_own_code;   /* with bold names */
    double least_detail;  /* the least self cost or GC, in percent, that gets a figure of its own */
    double highest_heat;  /* of the boxes; see cg_graph_heat */
    cg_scene scene;       /* the sizes. Its nodes and edges are the diagram's boxes and arrows */
    cg_node_words *nodes; /* by node of the scene */
    cg_edge_words *edges; /* by edge of the scene */
    cg_cluster_words *clusters; /* by cluster of the scene and the diagram */
    cg_pool texts;              /* owns every text */
} cg_words;

cg_words *cg_words_new(const cg_diagram *diagram, const cg_style *style);
void cg_words_free(cg_words *words);

/* The first of a comparison's causes that is among the `shown` nodes of the graph, or NULL. */
const cg_cause *cg_words_first_cause(const cg_graph *graph, const bool *shown);

typedef enum {
    CG_KEY_TEXT,
    CG_KEY_SHADES, /* the ramp, small and without figures */
    CG_KEY_RAMP,
    CG_KEY_BOX,
    CG_KEY_BAR,
    CG_KEY_ARROW,
    CG_KEY_LOOP
} cg_key_sample;

typedef struct {
    cg_key_sample sample;
    const char *meaning;
    cg_rgb fill;
    cg_stroke stroke;
    bool is_optional; /* the mark explains itself, so the entry is left out if the row is full */
} cg_key_entry;

/* The band above a drawing, which says what it shows and how. Any text may be NULL. */
typedef struct {
    const cg_palette *palette;
    const char *name, *description; /* for screen readers, even if no legend is drawn */
    const char *title, *summary, *verdict, *remarks;
    cg_key_entry key[16];
    size_t key_count;
    cg_rgb ramp_fills[CG_RAMP_STOPS];
    const char *ramp_texts[CG_RAMP_STOPS];
} cg_legend;

/* What any picture of the graph says: the title, totals, verdict, remarks and ramp, but no key.
 * Needs only the words' graph, style, palette and cause. */
cg_legend cg_legend_basics(cg_words *words);

/* The legend describes what is drawn, so the scene must be laid out first. The words own the
 * texts. */
cg_legend cg_legend_of(cg_words *words);

/* "24 of 454 functions shown". */
const char *cg_legend_coverage(cg_words *words);

static inline cg_rgb cg_bar_fill(const cg_palette *palette, cg_bar_part part)
{
    const cg_rgb fills[] = {palette->self_bar, palette->hidden_bar, palette->gc_bar};
    return fills[part];
}

/* The pale part needs an outline to be seen on every fill. */
static inline cg_stroke cg_bar_outline(const cg_palette *palette, cg_bar_part part)
{
    cg_rgb soft = cg_rgb_blend(palette->self_bar, palette->hidden_bar, 0.3);
    return (cg_stroke){part == CG_BAR_HIDDEN ? soft : cg_bar_fill(palette, part), 0.5, CG_SOLID};
}

static inline double cg_bar_length(const cg_node_words *node)
{
    return node->bar_pt[CG_BAR_SELF] + node->bar_pt[CG_BAR_HIDDEN] + node->bar_pt[CG_BAR_GC];
}

static inline cg_font cg_label_font(cg_line_role role)
{
    if (role == CG_LINE_SMALL_NAME)
        return CG_SMALL_FONT;
    return role == CG_LINE_NAME ? CG_NAME_FONT : CG_DETAIL_FONT;
}

static inline double cg_label_line_height(cg_line_role role)
{
    if (role == CG_LINE_SMALL_NAME)
        return 10.5;
    return role == CG_LINE_NAME ? 13.5 : 12.5;
}

/* Whether an arrow's share may be stated as a cost. A JIT's log has none for calls, so there the
 * share is only a guess that ranks the arrows. */
static inline bool cg_words_arrows_have_costs(const cg_words *w)
{
    const cg_profile *profile = w->graph->profile;
    return profile->family != CG_FAMILY_ARCS || profile->stack_rule != CG_STACK_NONE ||
           profile->metrics.items[w->graph->metric].arc.values;
}

#endif
