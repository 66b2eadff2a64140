/* Each colour attribute gets a second one that holds its dark colour, and the style sheet has a
 * rule for each such colour. A rule means the same in every picture, so pictures can share a page.
 */
#include "render/picture/svg/auto_theme.h"

#include "cg/base/pool.h"

enum { COLOUR_BYTES = sizeof "#rrggbb" - 1 };

/* Returns the attribute that ends the text, if it holds a colour. Quotes in names are escaped, so a
 * name cannot be taken for one. */
static const char *colour_attribute_ending(cg_span text)
{
    if (cg_span_ends(text, " fill=\""))
        return "fill";
    return cg_span_ends(text, " stroke=\"") ? "stroke" : NULL;
}

static void add_dark_attribute(cg_buffer *out, cg_pool *rules, const char *name, const char *colour)
{
    cg_buffer rule = {0};
    cg_buffer_format(out, " data-dark-%s=\"%.*s\"", name, COLOUR_BYTES, colour);
    cg_buffer_format(&rule, "[data-dark-%s=\"%.*s\"]{%s:%.*s}", name, COLOUR_BYTES, colour, name,
                     COLOUR_BYTES, colour);
    cg_pool_add(rules, cg_buffer_span(&rule));
    cg_buffer_free(&rule);
}

void cg_svg_join_themes(cg_buffer *out, cg_span light, cg_span dark)
{
    cg_pool rules = {0};
    cg_span_take_suffix(&light, "</svg>\n");
    size_t copied = 0;
    for (size_t at = 0; at + COLOUR_BYTES < CG_MIN(light.length, dark.length); at++) {
        const char *name =
            light.data[at] == '#' ? colour_attribute_ending((cg_span){light.data, at}) : NULL;
        if (!name || memcmp(light.data + at, dark.data + at, COLOUR_BYTES) == 0)
            continue;
        size_t end = at + COLOUR_BYTES + 1;
        cg_buffer_add(out, (cg_span){light.data + copied, end - copied});
        add_dark_attribute(out, &rules, name, dark.data + at);
        copied = end;
    }
    cg_buffer_add(out, cg_span_from(light, copied));
    cg_buffer_add_text(out, "<style>@media (prefers-color-scheme: dark){\n");
    for (cg_id i = 0; i < rules.strings.count; i++)
        cg_buffer_format(out, "%s\n", rules.strings.items[i].data);
    cg_buffer_add_text(out, "}</style>\n</svg>\n");
    cg_pool_free(&rules);
}
