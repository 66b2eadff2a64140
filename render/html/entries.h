/* render/html/entries.h: where the page starts the path to a node that is in no recorded stack. */
#ifndef CG_HTML_ENTRIES_H
#define CG_HTML_ENTRIES_H

#include "cg/view/view.h"
#include "render/text/json_text.h"

/* Adds "entries", a list of positions among the view's nodes. Unless `uses_costs`, the list depends
 * only on the edges. */
void cg_html_add_entries(cg_json_text *json, const cg_view *view, bool uses_costs);

#endif
