/* render/html/line_tree.h: the stacks line by line, from which the page counts the costs of lines
 * again after a focus. */
#ifndef CG_HTML_LINE_TREE_H
#define CG_HTML_LINE_TREE_H

#include "cg/graph/lines.h"
#include "render/text/json_text.h"

/* The numbers by which the page knows things. Lines and calls are numbered from 1, and are 0 if the
 * page does not list them. */
typedef struct {
    const cg_id *of_copy; /* the number of its context */
    cg_id *of_line, *of_call;
} cg_page_numbers;

/* Adds the member "tree", and returns the number of each copy's record in an array that the caller
 * frees. A copy with no cost in or below it has CG_NONE. If the tree would be too large, it adds
 * nothing and returns NULL. The graph must have a tree. */
cg_id *cg_html_add_line_tree(cg_json_text *json, const cg_graph *graph, const cg_lines *lines,
                             cg_page_numbers numbers);

#endif
