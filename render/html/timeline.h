/* render/html/timeline.h: the costs of each step of time, packed for script/times.js. */
#ifndef CG_HTML_TIMELINE_H
#define CG_HTML_TIMELINE_H

#include "cg/view/view.h"
#include "render/text/json_text.h"

/* Adds the member "times", unless the profile does not say when all its costs accrued. The arrays
 * are by copy, and give its record in the tree of contexts and in that of lines. The second is NULL
 * if the page has no such tree. */
void cg_html_add_timeline(cg_json_text *json, const cg_view *view, const cg_id *context_of_copy,
                          const cg_id *line_record_of_copy);

#endif
