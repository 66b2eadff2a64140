#include "formats/source_map/text.h"

enum { BYTES_BETWEEN_MARKS = 256, SEPARATOR_BYTES = 3 };

/* A character counts at its first byte. One of four bytes takes two units. */
static uint32_t units_of(char byte)
{
    return (uint32_t)(((unsigned char)byte & 0xc0) != 0x80) + ((unsigned char)byte >= 0xf0);
}

static uint32_t units_between(const char *start, const char *end)
{
    uint32_t units = 0;
    for (; start < end; start++)
        units += units_of(*start);
    return units;
}

static bool is_separator(const char *at, const char *end)
{
    return end - at >= SEPARATOR_BYTES && at[0] == '\xe2' && at[1] == '\x80' &&
           (at[2] == '\xa8' || at[2] == '\xa9');
}

/* NULL if the line has neither U+2028 nor U+2029. */
static const char *find_separator(cg_span line)
{
    const char *end = cg_span_end(line), *at = line.data;
    while ((at = memchr(at, '\xe2', (size_t)(end - at))) && !is_separator(at, end))
        at++;
    return at;
}

static void mark_line(cg_js_text *text, uint32_t number, uint32_t file_line, cg_span line)
{
    cg_text_place place = {number, 0};
    CG_PUSH(text->marks, (cg_text_mark){place, line.data, file_line});
    while (line.length > BYTES_BETWEEN_MARKS) {
        place.column += units_between(line.data, line.data + BYTES_BETWEEN_MARKS);
        line = cg_span_from(line, BYTES_BETWEEN_MARKS);
        CG_PUSH(text->marks, (cg_text_mark){place, line.data, file_line});
    }
}

cg_js_text cg_js_text_new(cg_span bytes)
{
    cg_span_take(&bytes, CG_BYTE_ORDER_MARK);
    cg_js_text text = {.bytes = bytes};
    for (uint32_t number = 0, file_line = 0; bytes.length; file_line++) {
        cg_span line = cg_span_take_line(&bytes);
        for (const char *at; (at = find_separator(line));) {
            mark_line(&text, number++, file_line, cg_span_between(line.data, at));
            line = cg_span_between(at + SEPARATOR_BYTES, cg_span_end(line));
        }
        mark_line(&text, number++, file_line, line);
    }
    return text;
}

/* The last mark that is not after `sought`, going by its byte if it has one, else by its place. */
static cg_text_mark mark_before(const cg_js_text *text, cg_text_mark sought)
{
    size_t low = 0, high = text->marks.count;
    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;
        const cg_text_mark *mark = &text->marks.items[middle];
        if (sought.at ? mark->at <= sought.at
                      : cg_text_place_compare(mark->place, sought.place) <= 0)
            low = middle;
        else
            high = middle;
    }
    return text->marks.items[low];
}

const char *cg_js_text_at(const cg_js_text *text, cg_text_place place)
{
    if (!text->marks.count)
        return NULL;
    cg_text_mark mark = mark_before(text, (cg_text_mark){.place = place});
    const char *end = cg_span_end(text->bytes);
    while (mark.at < end && *mark.at != '\n' && !is_separator(mark.at, end) &&
           (mark.place.column < place.column || !units_of(*mark.at)))
        mark.place.column += units_of(*mark.at++);
    return cg_text_place_compare(mark.place, place) == 0 ? mark.at : NULL;
}

cg_text_place cg_js_text_place(const cg_js_text *text, const char *at)
{
    cg_text_mark mark = mark_before(text, (cg_text_mark){.at = at});
    mark.place.column += units_between(mark.at, at);
    return mark.place;
}

uint32_t cg_js_text_file_line(const cg_js_text *text, uint32_t line)
{
    if (!text->marks.count)
        return line;
    cg_text_mark mark = mark_before(text, (cg_text_mark){.place.line = line});
    return line - (mark.place.line - mark.file_line);
}
