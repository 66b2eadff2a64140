/* render/picture/words/parts.h: what the files of this folder share. Texts belong to the words. */
#ifndef CG_PICTURE_PARTS_H
#define CG_PICTURE_PARTS_H

#include <math.h>

#include "cg/base/abridge.h"
#include "cg/base/text.h"
#include "render/picture/words/words.h"

#define CG_LINE_WIDTH_PT 150.0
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

/* Starts every label with a name. Nodes that would look alike get a line to differ by. */
void cg_labels_add_names(cg_words *words);

/* Appends to each label what a JIT made of the function, if the profile says. */
void cg_labels_add_jit(cg_words *words);

/* Sets the accounts. The order of the edges must be known. */
void cg_accounts_draw_up(cg_words *words, const cg_stacks *stacks);

/* The self cost with its GC, or the change that the node is blamed for, if that is large enough for
 * a heavy outline; else 0. */
double cg_figures_emphasis(const cg_words *words, cg_id node);

/* Appends the lines of figures to a node's label. */
void cg_figures_add(cg_words *words, cg_id node);

/* The hidden cost as a box gives it; empty if it gives none. */
const char *cg_figures_hidden(cg_words *words, cg_id node);

/* "1.6k -> 1.64k". */
const char *cg_figures_before_and_after(cg_words *words, cg_figure before, cg_figure after);

/* Full names, and all that is known. */
cg_tag cg_tag_of_node(cg_words *words, cg_id node);
cg_tag cg_tag_of_edge(cg_words *words, const cg_edge *edge);

/* NULL outside a comparison. */
static inline const cg_change *cg_words_change(const cg_words *words, cg_id node)
{
    const cg_comparison *comparison = words->graph->comparison;
    return comparison ? &comparison->changes[words->view->nodes.items[node]] : NULL;
}

/* NULL unless a change arose in this node. */
static inline const cg_cause *cg_words_cause_at(const cg_words *words, cg_id node)
{
    const cg_comparison *comparison = words->graph->comparison;
    for (size_t i = 0; comparison && i < comparison->causes.count; i++) {
        if (comparison->causes.items[i].node == words->view->nodes.items[node])
            return &comparison->causes.items[i];
    }
    return NULL;
}

/* The compiler's edge, along which the run shows no cost. */
static inline bool cg_words_is_unseen(const cg_words *words, const cg_edge *edge)
{
    return words->style->numbers && cg_edge_is_unseen(words->graph, edge);
}

/* Dotted; but faint instead where every edge is drawn, since there a dash must mean one thing. */
cg_stroke cg_words_unseen_stroke(const cg_words *words, bool direct);

#endif
