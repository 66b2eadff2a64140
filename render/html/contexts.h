/* render/html/contexts.h: the tree of calling contexts, packed for the page (script/contexts.js).
 */
#ifndef CG_HTML_CONTEXTS_H
#define CG_HTML_CONTEXTS_H

#include "cg/view/view.h"
#include "render/text/json_text.h"

/* Adds the member "contexts", for a view of a tree family. Returns the number of each copy's
 * context in an array that the caller frees, or NULL if contexts had to be merged.
 * O(copies log copies). */
cg_id *cg_html_add_contexts(cg_json_text *json, const cg_view *view);

#endif
