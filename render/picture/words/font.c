#include "render/picture/words/font.h"

#include "cg/base/memory.h"
#include "cg/base/text.h"

/* Thousandths of the size, for the printable ASCII characters. */
static const uint16_t regular_widths[] = {
    278, 278, 355, 556, 556, 889, 667, 191, 333, 333, 389, 584, 278, 333,  278, 278, 556, 556, 556,
    556, 556, 556, 556, 556, 556, 556, 278, 278, 584, 584, 584, 556, 1015, 667, 667, 722, 722, 667,
    611, 778, 722, 278, 500, 667, 556, 833, 722, 778, 667, 778, 722, 667,  611, 722, 667, 944, 667,
    667, 611, 278, 278, 278, 469, 556, 333, 556, 556, 500, 556, 556, 278,  556, 556, 222, 222, 500,
    222, 833, 556, 556, 556, 556, 333, 500, 278, 556, 500, 722, 500, 500,  500, 334, 260, 334, 584};
static const uint16_t bold_widths[] = {
    278, 333, 474, 556, 556, 889, 722, 238, 333, 333, 389, 584, 278, 333, 278, 278, 556, 556, 556,
    556, 556, 556, 556, 556, 556, 556, 333, 333, 584, 584, 584, 611, 975, 722, 722, 722, 722, 667,
    611, 778, 722, 278, 556, 722, 611, 833, 722, 778, 667, 778, 722, 667, 611, 722, 667, 944, 667,
    667, 611, 333, 278, 333, 584, 556, 333, 556, 611, 556, 611, 556, 333, 611, 611, 278, 278, 556,
    278, 889, 611, 611, 611, 611, 389, 556, 333, 611, 556, 778, 556, 556, 500, 389, 280, 389, 584};

/* The rest of Unicode, in ranges that each end before `limit`. */
static const struct {
    uint32_t limit;
    uint16_t width;
} ranges[] = {
    {0xb7, 620},    {0xb8, 333},     /* signs; the middle dot */
    {0xdf, 780},    {0x300, 620},    /* accented capitals; other Latin letters */
    {0x370, 0},     {0x530, 700},    /* combining marks; Greek and Cyrillic */
    {0x2265, 1000}, {0x2266, 549},   /* other scripts, punctuation; greater or equal */
    {0xfffd, 1050}, {0x110000, 1300} /* symbols, CJK; emoji */
};

static double character_width(cg_font font, uint32_t code_point)
{
    if (code_point >= ' ' && code_point <= '~')
        return font.size_pt * (font.bold ? bold_widths : regular_widths)[code_point - ' '] / 1000;
    size_t range = 0;
    while (range + 1 < CG_COUNT(ranges) && code_point >= ranges[range].limit)
        range++;
    /* Even a combining mark gets a small width, so that a limit on width also limits the length. */
    return font.size_pt * CG_MAX(ranges[range].width, 100) / 1000;
}

/* The length of the first character, whose width is added to *width. */
static size_t measure_first(cg_font font, cg_span text, double *width)
{
    uint32_t code_point = 0xfffd;
    size_t length = cg_text_decode(text, &code_point);
    *width += character_width(font, code_point);
    return length ? length : 1;
}

double cg_font_width(cg_font font, cg_span text)
{
    double width = 0;
    while (text.length)
        text = cg_span_from(text, measure_first(font, text, &width));
    return width;
}

cg_span cg_font_head(cg_font font, cg_span text, double width_pt)
{
    size_t length = 0;
    for (double width = 0; length < text.length;) {
        size_t step = measure_first(font, cg_span_from(text, length), &width);
        if (width > width_pt)
            break;
        length += step;
    }
    return (cg_span){text.data, length};
}

cg_span cg_font_tail(cg_font font, cg_span text, double width_pt)
{
    size_t start = text.length;
    for (double width = 0; start;) {
        size_t before = start - 1;
        while (before && (text.data[before] & 0xc0) == 0x80)
            before--;
        measure_first(font, cg_span_from(text, before), &width);
        if (width > width_pt)
            break;
        start = before;
    }
    return cg_span_from(text, start);
}

void cg_font_add_fitted(cg_buffer *out, cg_font font, cg_span text, double width_pt)
{
    if (cg_font_head(font, text, width_pt).length == text.length) {
        cg_buffer_add(out, text);
        return;
    }
    double half = (width_pt - cg_font_width(font, cg_span_of(CG_ELLIPSIS))) / 2;
    cg_buffer_add(out, cg_font_head(font, text, half));
    cg_buffer_add_text(out, CG_ELLIPSIS);
    cg_buffer_add(out, cg_font_tail(font, text, half));
}
