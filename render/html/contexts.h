/* render/html/contexts.h: the tree of calling contexts, packed for the page (script/contexts.js).
 */
#ifndef CG_HTML_CONTEXTS_H
#define CG_HTML_CONTEXTS_H

#include "cg/view/view.h"
#include "render/text/json_text.h"

typedef struct {
    cg_id *of_copy;  /* the number of each copy's context; the caller frees it */
    bool are_merged; /* there were too many, so some stand for several stacks */
} cg_page_contexts;

/* Adds the member "contexts", for a view of a tree family. O(copies log copies). */
cg_page_contexts cg_html_add_contexts(cg_json_text *json, const cg_view *view);

#endif
