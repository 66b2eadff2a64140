#include "formats/cog/row.h"

#include "cg/base/text.h"

const char *const cg_cog_event_names[COG_UNKNOWN_EVENT] = {
    [COG_JITTED] = "methodJitted",           [COG_COLLECTED] = "methodCollected",
    [COG_DEMANDED] = "ensureMethodIsCogged", [COG_COMPACTED] = "compactCompiledCode",
    [COG_IMAGE_LOADED] = "imageLoaded",      [COG_GC_COUNTERS] = "gcCounters",
    [COG_COUNTERS] = "cogCounters",          [COG_SHUTDOWN] = "shutdownVM"};

static bool take_event(cg_span *line, cg_cog_row *row)
{
    const char *start = line->data;
    bool jitted = cg_span_take(line, "\"methodJitted\",");
    if (jitted || cg_span_take(line, "\"methodCollected\",")) { /* nearly every row */
        row->event = jitted ? COG_JITTED : COG_COLLECTED;
        row->event_name = cg_span_between(start + 1, line->data - 2);
        return true;
    }
    if (!cg_span_take(line, "\"") || !cg_span_cut(*line, "\",", &row->event_name, line))
        return false;
    row->event = 0;
    while (row->event < COG_UNKNOWN_EVENT &&
           !cg_span_is(row->event_name, cg_cog_event_names[row->event]))
        row->event++;
    return row->event_name.length;
}

/* Converts eight digits at once, by combining them in pairs, in fours, and all together. With a
 * plain loop, reading a large log takes about 9% longer. */
static inline bool parse_eight_digits(const char *text, uint64_t *value)
{
    const uint64_t each_byte = UINT64_C(0x0101010101010101);
    uint64_t word;
    memcpy(&word, text, sizeof word);
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    word = __builtin_bswap64(word);
#endif
    word ^= '0' * each_byte;
    if ((word | (word + 6 * each_byte)) & 0xf0 * each_byte)
        return false;
    word = (word * 10 + (word >> 8)) & UINT64_C(0x00ff00ff00ff00ff);
    word = (word * 100 + (word >> 16)) & UINT64_C(0x0000ffff0000ffff);
    *value = (word * 10000 + (word >> 32)) & UINT32_MAX;
    return true;
}

/* Times count microseconds from 1901, so a real one has sixteen digits. */
static bool take_time(cg_span *text, uint64_t *us)
{
    uint64_t high, low;
    if (text->length <= 16 || text->data[16] != ',' || !parse_eight_digits(text->data, &high) ||
        !parse_eight_digits(text->data + 8, &low))
        return cg_span_take_u64(text, us);
    *us = high * 100000000 + low;
    *text = cg_span_from(*text, 16);
    return true;
}

bool cg_cog_row_parse(cg_span line, cg_cog_row *row)
{
    if (!take_event(&line, row) || !take_time(&line, &row->time_us))
        return false;
    row->rest = line;
    return !line.length || line.data[0] == ',';
}

bool cg_cog_split_fields(cg_span rest, cg_span *spelling, cg_span *tail)
{
    if (!cg_span_take(&rest, ",\""))
        return false;
    size_t after = rest.length;
    while (after && rest.data[after - 1] != '"')
        after--;
    if (!after)
        return false;
    *spelling = (cg_span){rest.data, after - 1};
    *tail = cg_span_from(rest, after);
    return true;
}

bool cg_cog_split_spelling(cg_span spelling, cg_span *class_name, cg_span *selector)
{
    if (!cg_span_cut(spelling, "\",", class_name, selector))
        return false;
    cg_span_take(selector, ","); /* doubled before "(non byte format)" */
    return cg_span_take(selector, "\"");
}

void cg_cog_name_add(cg_buffer *out, cg_span name)
{
    size_t ascii = 0;
    while (ascii < name.length && (unsigned char)name.data[ascii] < 0x80)
        ascii++;
    cg_buffer_add(out, (cg_span){name.data, ascii});
    name = cg_span_from(name, ascii);
    while (name.length) {
        uint32_t code_point;
        size_t length = cg_text_decode(name, &code_point);
        unsigned char byte = (unsigned char)name.data[0];
        if (length) {
            cg_buffer_add(out, (cg_span){name.data, length});
        } else {
            cg_buffer_add_char(out, (char)(0xc0 | byte >> 6));
            cg_buffer_add_char(out, (char)(0x80 | (byte & 0x3f)));
        }
        name = cg_span_from(name, length ? length : 1);
    }
}
