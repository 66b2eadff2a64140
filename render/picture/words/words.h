/* render/picture/words/words.h: what a picture says and how it looks, with no positions.
 *
 * Every decision that depends on the profile or on the user's style is taken here. */
#ifndef CG_PICTURE_WORDS_H
#define CG_PICTURE_WORDS_H

#include "cg/view/stacks.h"
#include "cg/view/thin.h"
#include "render/picture/scene.h"
#include "render/picture/words/font.h"
#include "render/text/colour.h"

#define CG_LABEL_PADDING_PT 4.0

typedef enum { CG_SOLID, CG_DASHED, CG_DOTTED, CG_FINELY_DASHED } cg_dashes;

typedef struct {
    cg_rgb colour;
    double width;
    cg_dashes dashes;
} cg_stroke;

/* What is attached to a shape without being drawn. The id and the link may be NULL. */
typedef struct {
    const char *id, *tooltip, *link;
} cg_tag;

typedef enum { CG_LINE_NAME, CG_LINE_SMALL_NAME, CG_LINE_PLACE, CG_LINE_FIGURES } cg_line_role;

typedef struct {
    cg_line_role role;
    const char *text, *bold_text; /* the second, which may be empty, follows the first */
} cg_label_line;

typedef struct {
    CG_ARRAY(cg_label_line) lines;
    bool has_self_edge; /* otherwise a loop stands for a cycle that is not drawn */
    cg_tag tag, loop_tag;
    cg_rgb fill, ink;
    cg_stroke outline, loop_stroke;
} cg_node_words;

typedef struct {
    const cg_edge *edge;
    const char *label; /* may be empty */
    cg_tag tag;
    cg_stroke stroke;
    cg_rgb arrow_fill;
} cg_edge_words;

/* What a box says beyond its node's own figures, in percent of the total. */
typedef struct {
    double hidden; /* see cg/view/ownership.h */
    /* What comes in, and goes on to other boxes, by no arrow that is drawn; if that is much. */
    double unseen_in, unseen_out;
    double own_gc; /* the GC that it caused, and no box below it did */
    bool is_idle;  /* it has no cost, and leads to none */
} cg_account;

typedef struct {
    const cg_view *view; /* borrowed, and projected */
    const cg_graph *graph;
    const cg_style *style;
    const cg_palette *palette;
    bool is_thinned; /* the order holds only the edges that tell most */
    cg_edge_order order;
    const cg_cause *cause; /* the one that a comparison points at, or NULL */
    cg_account *accounts;  /* by node of the scene */
    bool marks_own_code;   /* with bold names */
    cg_scene scene;        /* the sizes. Its nodes are positions in the view */
    cg_node_words *nodes;  /* by node of the scene */
    cg_edge_words *edges;  /* by edge of the scene */
    cg_pool texts;         /* owns every text */
} cg_words;

/* The stacks are the graph's, by cost. With NULL, a box has only its node's own figures. */
cg_words *cg_words_new(const cg_view *view, const cg_stacks *stacks, const cg_style *style,
                       bool thin);
/* Of a comparison's causes, the first that the view keeps; or NULL. */
const cg_cause *cg_words_first_cause(const cg_view *view);
void cg_words_free(cg_words *words);

/* Once the scene's edges are chosen, gives a loop to each node whose recursion they do not show. */
void cg_words_add_loops(cg_words *words);

typedef enum { CG_KEY_TEXT, CG_KEY_RAMP, CG_KEY_BOX, CG_KEY_ARROW, CG_KEY_LOOP } cg_key_sample;

typedef struct {
    cg_key_sample sample;
    const char *meaning;
    cg_rgb fill;
    cg_stroke stroke;
} cg_key_entry;

/* The band above a drawing, which says what it shows and how. Any text may be NULL. */
typedef struct {
    const cg_palette *palette;
    const char *name; /* of the picture, even if no title is drawn */
    const char *title, *summary, *verdict, *remarks;
    cg_key_entry key[16];
    size_t key_count;
    cg_rgb ramp_fills[CG_RAMP_STOPS];
    const char *ramp_texts[CG_RAMP_STOPS];
} cg_legend;

/* What any picture of the graph says: the title, totals, verdict, remarks and ramp, but no key.
 * Needs only the words' graph, style, palette and cause. */
cg_legend cg_legend_basics(cg_words *words);

/* These tell of what is drawn, so the scene must have its geometry. The words own the texts. */
cg_legend cg_legend_of(cg_words *words);
/* "30 of 454 functions, accounting for 98% of the run", the separator, and "36 of 65 edges". */
const char *cg_legend_coverage(cg_words *words, const char *separator);
size_t cg_legend_drawn_edges(const cg_words *words);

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

#endif
