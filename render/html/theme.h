/* render/html/theme.h: the colours that the HTML page shares with the pictures. */
#ifndef CG_HTML_THEME_H
#define CG_HTML_THEME_H

#include "render/writer.h"

/* The theme in which the page starts: "auto", "light", "dark" or "gray". */
const char *cg_html_theme_name(const cg_style *style);

/* Adds a CSS rule with a variable for each colour of the ramps for cost and for change. */
void cg_html_add_palette(cg_buffer *css, const cg_style *style);

#endif
