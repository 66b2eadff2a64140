/* render/html/header.h: what the page's data says about the profile as a whole. */
#ifndef CG_HTML_HEADER_H
#define CG_HTML_HEADER_H

#include "render/text/json_text.h"
#include "render/writer.h"

/* Adds to the open JSON object: which figures the profile has, how to format costs, the notes and
 * the command line. */
void cg_html_add_header(cg_json_text *json, const cg_view *view, const cg_style *style);

#endif
