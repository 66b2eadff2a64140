/* render/picture/words/parts.h: what the files of this folder share. Texts belong to the words. */
#ifndef CG_PICTURE_PARTS_H
#define CG_PICTURE_PARTS_H

#include <math.h>

#include "cg/base/text.h"
#include "cg/choose/arrows.h"
#include "cg/names/abridge.h"
#include "render/picture/words/words.h"

#define CG_LINE_WIDTH_PT 150.0
#define CG_NEGLIGIBLE_PERCENT 0.05
#define CG_HOT_PERCENT 5.0
#define CG_HOT_CHANGE_PERCENT 1.0

const char *cg_words_format(cg_words *words, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Releases the buffer, and returns what it held. */
const char *cg_words_keep(cg_words *words, cg_buffer *text);

/* Appends a line to a node's label, unless it is empty. The texts are copied. */
void cg_words_add_line(cg_words *words, cg_id node, cg_line_role role, const char *text,
                       const char *bold_text);

/* Sets the name in one line or two, dropping outer scopes, and at last its middle, until it fits.
 * `second` stays empty if one line will do. */
void cg_name_wrap(cg_span name, cg_buffer *first, cg_buffer *second);

/* Starts every label with a name. Nodes whose labels would look alike get a line that tells them
 * apart. */
void cg_labels_add_names(cg_words *words);

/* The base name, or for a package's __init__.py or index.js, its folder too. Python's
 * "<frozen os>" is the module os. */
cg_span cg_words_short_path(const char *path);

/* Gives the words and the scene their clusters. The scene's nodes must have their sizes. */
void cg_clusters_add(cg_words *words);

/* Returns a box's name without the part that its cluster's label gives. */
cg_span cg_clusters_drop_prefix(const cg_words *words, cg_id box, cg_span name);

/* Whether the box's cluster is its file. */
bool cg_clusters_name_file(const cg_words *words, cg_id box);

/* Changes the finished looks so that what is highlighted stands out, and the rest recedes. */
void cg_highlight_apply(cg_words *words);

/* Appends to each label what a JIT made of the function, if the profile says. */
void cg_labels_add_jit(cg_words *words);

/* A box's own cost, or in a comparison its change, if that is large enough for a heavy outline;
 * otherwise 0. */
double cg_figures_emphasis(const cg_words *words, cg_id box);

/* Boxes give numbers of events, such as "6 compilations", instead of shares and bars. */
bool cg_figures_are_counts(const cg_graph *graph);

/* The value for the words' `least_detail`. */
double cg_figures_least_detail(const cg_diagram *diagram);

/* A cost as a box gives it. */
cg_amount cg_figures_share(const cg_words *words, cg_figure figure);

/* Appends the lines of figures to a box's label. */
void cg_figures_add(cg_words *words, cg_id box);

/* The same in a comparison; `is_hot` if the box has a heavy outline. */
void cg_changes_add(cg_words *words, cg_id box, bool is_hot);

/* "1.6k -> 1.64k". */
const char *cg_changes_before_and_after(cg_words *words, cg_figure before, cg_figure after);

/* The number of decimals that a percentage is given with. */
int cg_figures_decimals(const cg_style *style, double percent);

/* Spells a cost that is known only as a percentage of the total. */
cg_amount cg_figures_of_percent(const cg_words *w, double percent, int decimals);

/* Adds the entries of the key for the marks that the drawing uses. */
void cg_key_fill(cg_legend *legend, cg_words *words);

/* "functions" for "function". */
const char *cg_words_plural(cg_words *words, const char *noun);

/* These make tooltips with the full names and every known figure. The first takes a node of the
 * graph. */
cg_tag cg_tag_of_node(cg_words *words, cg_id node);
cg_tag cg_tag_of_box(cg_words *words, cg_id id);
cg_tag cg_tag_of_arrow(cg_words *words, const cg_arrow *arrow);

static inline const cg_diagram_box *cg_words_box(const cg_words *words, cg_id box)
{
    return &words->diagram->boxes.items[box];
}

static inline const cg_node *cg_words_node(const cg_words *words, cg_id box)
{
    return &cg_words_box(words, box)->shown;
}

/* NULL outside a comparison. */
static inline const cg_change *cg_words_change(const cg_words *words, cg_id box)
{
    const cg_comparison *comparison = words->graph->comparison;
    return comparison ? &comparison->changes[cg_words_box(words, box)->node] : NULL;
}

/* NULL unless a change arose in this box. */
const cg_cause *cg_words_cause_at(const cg_words *words, cg_id box);

/* The box has no cost, and leads to none. */
bool cg_words_is_idle(const cg_words *words, cg_id box);

/* The compiler says that this call can happen, but no cost was seen in its callee. Where every edge
 * is drawn, it is enough that next to none flows along it. */
bool cg_words_is_unseen(const cg_words *words, const cg_arrow *arrow);

/* The stroke of an arrow for which cg_words_is_unseen holds. It is dotted, or faint if every edge
 * is drawn, because there a broken line must only ever mean an indirect call. */
cg_stroke cg_words_unseen_stroke(const cg_words *words, bool direct);

#endif
