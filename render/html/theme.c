#include "render/html/theme.h"

#include <inttypes.h>

#include "render/text/colour.h"

const char *cg_html_theme_name(const cg_style *style)
{
    if (style->gray)
        return "gray";
    if (!style->has_theme || style->theme == CG_THEME_AUTO)
        return "auto";
    return style->theme == CG_THEME_DARK ? "dark" : "light";
}

static void add_colours(cg_buffer *css, cg_rgb light, cg_rgb dark)
{
    cg_buffer_format(css, ": light-dark(#%06" PRIx32 ", #%06" PRIx32 ");\n", light, dark);
}

static void add_variable(cg_buffer *css, const char *name, cg_rgb light, cg_rgb dark)
{
    cg_buffer_format(css, "  --%s", name);
    add_colours(css, light, dark);
}

void cg_html_add_palette(cg_buffer *css, const cg_style *style)
{
    const cg_palette *light = cg_palette_of(&(cg_style){.gray = style->gray});
    const cg_palette *dark = cg_palette_of(&(cg_style){.theme = CG_THEME_DARK});
    cg_buffer_add_text(css, ":root {\n");
    for (int stop = 0; stop < CG_RAMP_STOPS; stop++) {
        cg_buffer_format(css, "  --cost-%d", stop);
        add_colours(css, light->stops[stop], dark->stops[stop]);
    }
    add_variable(css, "shrunk", light->shrunk, dark->shrunk);
    add_variable(css, "unchanged", light->unchanged, dark->unchanged);
    add_variable(css, "grown", light->grown, dark->grown);
    cg_buffer_add_text(css, "}\n");
}
