#include "render/picture/svg/shapes.h"

#include <inttypes.h>
#include <math.h>

#include "render/text/escape.h"

/* Rounds to a tenth of a point, and avoids printing "-0". */
static double rounded(double length)
{
    return round(length * 10) / 10 + 0.0;
}

static void add_length(cg_buffer *svg, const char *name, double length)
{
    cg_buffer_format(svg, " %s=\"%.9g\"", name, rounded(length));
}

static void add_point(cg_buffer *svg, const char *before, cg_point point)
{
    cg_buffer_format(svg, "%s%.9g,%.9g", before, rounded(point.x), rounded(point.y));
}

static void add_colour(cg_buffer *svg, const char *name, cg_rgb colour)
{
    cg_buffer_format(svg, " %s=\"#%06" PRIx32 "\"", name, colour);
}

static void end_with_stroke(cg_buffer *svg, cg_stroke stroke)
{
    add_colour(svg, "stroke", stroke.colour);
    add_length(svg, "stroke-width", stroke.width);
    /* Short dashes would turn a wide line into stripes. */
    if (stroke.dashes == CG_DASHED)
        cg_buffer_format(svg, " stroke-dasharray=\"%.9g,%.9g\"", rounded(3.5 + 0.6 * stroke.width),
                         rounded(2.2 + 0.1 * stroke.width));
    if (stroke.dashes == CG_DOTTED)
        cg_buffer_add_text(svg, " stroke-dasharray=\"0.5,3.5\" stroke-linecap=\"round\"");
    cg_buffer_add_text(svg, "/>\n");
}

static void start_rectangle(cg_buffer *svg, cg_box box)
{
    cg_buffer_add_text(svg, "<rect");
    add_length(svg, "x", box.left);
    add_length(svg, "y", box.top);
    add_length(svg, "width", box.right - box.left);
    add_length(svg, "height", box.bottom - box.top);
}

void cg_shape_box(cg_buffer *svg, cg_box box, double radius, cg_rgb fill, cg_stroke stroke)
{
    start_rectangle(svg, box);
    add_length(svg, "rx", radius);
    add_colour(svg, "fill", fill);
    end_with_stroke(svg, stroke);
}

void cg_shape_bar(cg_buffer *svg, cg_box box, const char *class_name, cg_rgb fill, cg_stroke stroke)
{
    start_rectangle(svg, box);
    cg_buffer_format(svg, " class=\"%s\"", class_name);
    add_colour(svg, "fill", fill);
    end_with_stroke(svg, stroke);
}

void cg_shape_curve(cg_buffer *svg, const cg_point *points, size_t count, cg_stroke stroke)
{
    for (size_t i = 0; i < count; i++)
        add_point(svg, i == 0 ? "<path d=\"M" : i == 1 ? "C" : " ", points[i]);
    cg_buffer_add_text(svg, "\" fill=\"none\"");
    end_with_stroke(svg, stroke);
}

void cg_shape_arrowhead(cg_buffer *svg, cg_point base, cg_point tip, cg_rgb colour, cg_rgb fill)
{
    cg_point across = {0.42 * (tip.y - base.y), 0.42 * (base.x - tip.x)};
    add_point(svg, "<polygon points=\"", (cg_point){base.x + across.x, base.y + across.y});
    add_point(svg, " ", tip);
    add_point(svg, " ", (cg_point){base.x - across.x, base.y - across.y});
    cg_buffer_add_char(svg, '"');
    add_colour(svg, "fill", fill);
    end_with_stroke(svg, (cg_stroke){colour, 0.8, CG_SOLID});
}

void cg_shape_loop(cg_buffer *svg, cg_point corner, cg_point outward, cg_stroke stroke)
{
    /* The loop's control points for the top right corner, in units of its radius. It leaves the
     * right side and enters the top. */
    static const cg_point shape[] = {{0, 1},       {1.2, 1},      {1.5, -1.2},   {0, -1.2},
                                     {-0.4, -1.2}, {-0.7, -1.05}, {-0.9, -0.75}, {-1.35, 0}};
    cg_point points[CG_COUNT(shape)];
    for (size_t i = 0; i < CG_COUNT(shape); i++)
        points[i] = (cg_point){corner.x + outward.x * shape[i].x * CG_LOOP_RADIUS_PT,
                               corner.y - outward.y * shape[i].y * CG_LOOP_RADIUS_PT};
    size_t tip = CG_COUNT(shape) - 1;
    cg_shape_curve(svg, points, tip, stroke);
    cg_shape_arrowhead(svg, points[tip - 1], points[tip], stroke.colour, stroke.colour);
}

void cg_shape_text(cg_buffer *svg, cg_point at, cg_type type, cg_span text, cg_span bold_text)
{
    cg_buffer_add_text(svg, "<text");
    add_length(svg, "x", at.x);
    add_length(svg, "y", at.y);
    add_length(svg, "font-size", type.font.size_pt);
    add_colour(svg, "fill", type.colour);
    cg_buffer_format(svg, "%s%s%s>", type.centred ? " text-anchor=\"middle\"" : "",
                     type.font.bold ? " font-weight=\"bold\"" : "",
                     type.italic ? " font-style=\"italic\"" : "");
    cg_escape_xml(svg, text);
    if (bold_text.length) {
        cg_buffer_add_text(svg, "<tspan font-weight=\"bold\">");
        cg_escape_xml(svg, bold_text);
        cg_buffer_add_text(svg, "</tspan>");
    }
    cg_buffer_add_text(svg, "</text>\n");
}

/* Newlines are written as character references, because a blank or indented line would end the
 * element when the SVG is embedded in Markdown. */
static void add_on_one_line(cg_buffer *svg, const char *before, const char *text, const char *after)
{
    cg_buffer_add_text(svg, before);
    for (cg_span rest = cg_span_of(text); rest.length;) {
        cg_escape_xml(svg, cg_span_take_line(&rest));
        cg_buffer_add_text(svg, rest.length ? "&#10;" : "");
    }
    cg_buffer_add_text(svg, after);
}

void cg_shape_title(cg_buffer *svg, const char *text)
{
    add_on_one_line(svg, "<title>", text, "</title>\n");
}

/* The outer group's title is its id, as in Graphviz's SVG. Browsers show the inner one's. */
void cg_shape_open(cg_buffer *svg, const char *class_name, cg_tag tag)
{
    cg_buffer_format(svg, "<g class=\"%s\">", class_name);
    if (tag.id)
        cg_shape_title(svg, tag.id);
    if (tag.link)
        add_on_one_line(svg, "<a target=\"_top\" xlink:href=\"", tag.link, "\">");
    cg_buffer_add_text(svg, "<g>");
    cg_shape_title(svg, tag.tooltip);
}

void cg_shape_close(cg_buffer *svg, cg_tag tag)
{
    cg_buffer_add_text(svg, tag.link ? "</g></a></g>\n" : "</g></g>\n");
}
