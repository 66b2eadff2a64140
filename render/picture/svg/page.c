/* The page round a drawing, and the legend above it. */
#include <inttypes.h>
#include <math.h>

#include "render/picture/svg/shapes.h"
#include "render/picture/svg/svg.h"
#include "render/text/escape.h"

static const double SHADE_WIDTH_PT = 7;
static const double KEY_HEIGHT_PT = 14, KEY_GAP_PT = 13, SAMPLE_GAP_PT = 4, SWATCH_WIDTH_PT = 34;

typedef struct {
    const cg_legend *legend;
    cg_buffer *svg;
    double limit, right; /* how far lines may reach, and how far they did */
    cg_point at;         /* the top left corner of the next thing */
} band;

static void put_text(band *b, cg_point at, cg_font font, cg_span text)
{
    cg_shape_text(b->svg, at, (cg_type){.font = font, .colour = b->legend->palette->page_text},
                  text, (cg_span){0});
    b->right = fmax(b->right, at.x + cg_font_width(font, text));
}

/* Writes wrapped text. Lines break between clauses where possible, and otherwise between words. */
static void put_paragraph(band *b, cg_font font, const char *paragraph)
{
    for (cg_span text = cg_span_of(paragraph), rest; text.length;) {
        cg_span line = cg_font_head(font, text, fmax(b->limit - CG_MARGIN_PT, 2 * font.size_pt));
        if (line.length < text.length && !cg_span_cut_last(line, CG_SEPARATOR, &line, &rest))
            cg_span_cut_last(line, " ", &line, &rest);
        put_text(b, (cg_point){CG_MARGIN_PT, b->at.y + font.size_pt * 0.9}, font, line);
        b->at.y += font.size_pt + 4;
        text = cg_span_from(text, line.length);
        if (!cg_span_take(&text, CG_SEPARATOR))
            cg_span_take(&text, " ");
    }
}

/* Writes the text of one entry in the key, and returns the box before it in which to draw the
 * sample. */
static cg_box put_meaning(band *b, double sample_width, const char *meaning)
{
    double gap = sample_width > 0 ? SAMPLE_GAP_PT : 0;
    double text_width = cg_font_width(CG_SMALL_FONT, cg_span_of(meaning));
    double width = sample_width + gap + text_width;
    if (b->at.x > CG_MARGIN_PT && b->at.x + width > b->limit)
        b->at = (cg_point){CG_MARGIN_PT, b->at.y + KEY_HEIGHT_PT + 4};
    cg_box sample = {b->at.x, b->at.y, b->at.x + sample_width, b->at.y + KEY_HEIGHT_PT};
    if (b->at.x + width > b->limit) { /* too narrow for the two side by side */
        b->at.y += KEY_HEIGHT_PT + 2;
        width -= sample_width + gap;
    }
    put_text(b, (cg_point){b->at.x + width - text_width, b->at.y + KEY_HEIGHT_PT - 3.5},
             CG_SMALL_FONT, cg_span_of(meaning));
    b->right = fmax(b->right, sample.right);
    b->at.x += width + KEY_GAP_PT;
    return sample;
}

static void put_ramp(const band *b, cg_box ramp, cg_stroke stroke)
{
    cg_type type = {.font = CG_SMALL_FONT, .colour = b->legend->palette->text, .centred = true};
    for (int i = 0; i < CG_RAMP_STOPS; i++) {
        double left = ramp.left + i * SWATCH_WIDTH_PT;
        cg_shape_box(b->svg, (cg_box){left, ramp.top, left + SWATCH_WIDTH_PT, ramp.bottom}, 0,
                     b->legend->ramp_fills[i], stroke);
        cg_shape_text(b->svg, (cg_point){left + SWATCH_WIDTH_PT / 2, ramp.bottom - 3.5}, type,
                      cg_span_of(b->legend->ramp_texts[i]), (cg_span){0});
    }
}

static void put_shades(const band *b, cg_box shades, cg_stroke stroke)
{
    for (int i = 0; i < CG_RAMP_STOPS; i++) {
        double left = shades.left + i * SHADE_WIDTH_PT;
        cg_shape_box(b->svg,
                     (cg_box){left, shades.top + 2, left + SHADE_WIDTH_PT, shades.bottom - 2}, 0,
                     b->legend->ramp_fills[i], stroke);
    }
}

static double width_of_sample(cg_key_sample sample)
{
    const double widths[] = {[CG_KEY_SHADES] = CG_RAMP_STOPS * SHADE_WIDTH_PT,
                             [CG_KEY_RAMP] = CG_RAMP_STOPS * SWATCH_WIDTH_PT,
                             [CG_KEY_BOX] = 20,
                             [CG_KEY_BAR] = 17,
                             [CG_KEY_ARROW] = 23,
                             [CG_KEY_LOOP] = 20};
    return widths[sample];
}

static void put_entry(band *b, cg_key_entry entry)
{
    cg_box box = put_meaning(b, width_of_sample(entry.sample), entry.meaning);
    double middle = (box.top + box.bottom) / 2;
    if (entry.sample == CG_KEY_RAMP) {
        put_ramp(b, box, entry.stroke);
    } else if (entry.sample == CG_KEY_SHADES) {
        put_shades(b, box, entry.stroke);
    } else if (entry.sample == CG_KEY_BAR) {
        cg_box bar = {box.left + 2.5, middle - CG_BAR_HEIGHT_PT / 2, box.right - 2.5,
                      middle + CG_BAR_HEIGHT_PT / 2};
        cg_rgb ground = b->legend->ramp_fills[1]; /* bars are coloured to be seen on boxes */
        cg_shape_box(b->svg, (cg_box){box.left, box.top + 2, box.right, box.bottom - 2}, 2, ground,
                     (cg_stroke){ground, 0.5, CG_SOLID});
        cg_shape_box(b->svg, bar, 0, entry.fill, entry.stroke);
    } else if (entry.sample == CG_KEY_BOX) {
        cg_shape_box(b->svg, (cg_box){box.left, box.top + 1, box.right, box.bottom - 1}, 4,
                     entry.fill, entry.stroke);
    } else if (entry.sample == CG_KEY_ARROW) {
        cg_point start = {box.left, middle},
                 end = {box.right - 5 - 1.2 * entry.stroke.width, middle};
        cg_shape_curve(b->svg, (cg_point[]){start, start, end, end}, 4, entry.stroke);
        cg_shape_arrowhead(b->svg, end, (cg_point){box.right, end.y}, entry.stroke.colour,
                           entry.fill);
    } else if (entry.sample == CG_KEY_LOOP) {
        cg_box node = {box.left, box.top + 6, box.right - 6, box.bottom + 1};
        cg_shape_loop(b->svg, (cg_point){node.right, node.top}, (cg_point){1, -1}, entry.stroke);
        cg_shape_box(b->svg, node, 3, entry.fill, (cg_stroke){entry.stroke.colour, 0.6, CG_SOLID});
    }
}

static double width_of_entry(const cg_key_entry *entry)
{
    return width_of_sample(entry->sample) + SAMPLE_GAP_PT + KEY_GAP_PT +
           cg_font_width(CG_SMALL_FONT, cg_span_of(entry->meaning));
}

/* Writes the key in one row. Optional entries are included only while there is room. */
static void put_key(band *b)
{
    const cg_key_entry *key = b->legend->key, *end = key + b->legend->key_count;
    double spare = b->limit - CG_MARGIN_PT + KEY_GAP_PT;
    for (const cg_key_entry *entry = key; entry < end; entry++)
        spare -= entry->is_optional ? 0 : width_of_entry(entry);
    for (const cg_key_entry *entry = key; entry < end; entry++) {
        if (entry->is_optional && width_of_entry(entry) > spare)
            continue;
        spare -= entry->is_optional ? width_of_entry(entry) : 0;
        put_entry(b, *entry);
    }
}

/* Writes the legend, and returns its bottom right corner. */
static cg_point put_legend(cg_buffer *svg, const cg_legend *legend, double width)
{
    band b = {legend, svg, .limit = CG_MARGIN_PT + width, .at = {CG_MARGIN_PT, CG_MARGIN_PT}};
    cg_buffer title = {0};
    cg_font_add_fitted(&title, CG_TITLE_FONT, cg_span_of(legend->title), 1.8 * width);
    cg_buffer_add_text(svg, "<g class=\"legend\">\n");
    put_paragraph(&b, CG_TITLE_FONT, cg_buffer_text(&title));
    cg_buffer_free(&title);
    put_paragraph(&b, CG_SUMMARY_FONT, legend->summary);
    put_paragraph(&b, (cg_font){CG_SUMMARY_FONT.size_pt, true}, legend->verdict);
    b.at.y += legend->key_count ? 2 : 0;
    put_key(&b);
    b.at.y += legend->key_count ? KEY_HEIGHT_PT + 5 : 0;
    put_paragraph(&b, CG_SMALL_FONT, legend->remarks);
    cg_buffer_add_text(svg, "</g>\n");
    return (cg_point){b.right, b.at.y};
}

void cg_svg_page(cg_buffer *svg, const cg_legend *legend, double width, cg_span drawing,
                 cg_point size)
{
    cg_buffer body = {0};
    cg_point corner = {0, 0};
    if (legend->title)
        corner = put_legend(&body, legend, fmax(size.x, width));
    double top = ceil(corner.y) + CG_MARGIN_PT;
    cg_point page = {ceil(fmax(size.x + CG_MARGIN_PT, corner.x) + CG_MARGIN_PT),
                     ceil(top + size.y + CG_MARGIN_PT)};
    cg_buffer_format(&body, "<g class=\"graph\" transform=\"translate(%.0f %.0f)\">\n",
                     (page.x - size.x) / 2, top);
    cg_buffer_add(&body, drawing);
    cg_buffer_add_text(&body, "</g>\n");
    cg_buffer_format(svg,
                     "<svg xmlns=\"http://www.w3.org/2000/svg\""
                     " xmlns:xlink=\"http://www.w3.org/1999/xlink\" id=\"cgraph-%016" PRIx64 "\""
                     " width=\"%.0fpt\" height=\"%.0fpt\" viewBox=\"0 0 %.0f %.0f\""
                     " role=\"graphics-document\" font-family=\"" CG_FONT_FAMILY "\">\n",
                     cg_hash_bytes(cg_buffer_span(&body)), page.x, page.y, page.x, page.y);
    cg_shape_title(svg, legend->name);
    cg_buffer_add_text(svg, "<desc>");
    cg_escape_xml(svg, cg_span_trim(cg_span_of(legend->description)));
    cg_buffer_add_text(svg, "</desc>\n");
    cg_buffer_format(svg,
                     "<rect width=\"%.0f\" height=\"%.0f\" fill=\"#%06" PRIx32 "\"/>\n%s</svg>\n",
                     page.x, page.y, legend->palette->page, cg_buffer_text(&body));
    cg_buffer_free(&body);
}
