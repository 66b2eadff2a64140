/* render/html/data.h: the view as the JSON that the page's script reads (script/model.js). */
#ifndef CG_HTML_DATA_H
#define CG_HTML_DATA_H

#include "render/writer.h"

/* Appends one object, which is safe inside a script element. The view must be projected. */
void cg_html_add_data(cg_buffer *out, const cg_view *view, const cg_style *style,
                      const char *title);

#endif
