/* render/html/lines.h: each node's source lines, for the page (script/lines.js). */
#ifndef CG_HTML_LINES_H
#define CG_HTML_LINES_H

#include "render/text/json_text.h"
#include "render/writer.h"

/* Adds the member "lines", unless the profile does not say which lines ran. Source text is read
 * only under -source-path, and only that near a line with cost is added. `context_of_copy` is from
 * cg_html_add_contexts; if it is NULL, the page cannot count lines again after a focus. Returns
 * what cg_html_add_line_tree does, or NULL. */
cg_id *cg_html_add_lines(cg_json_text *json, const cg_view *view, const cg_style *style,
                         const cg_id *context_of_copy);

#endif
