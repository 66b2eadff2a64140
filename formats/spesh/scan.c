#include "formats/spesh/scan.h"

#include "cg/base/limits.h"

#ifdef __SSE2__
#include <emmintrin.h>

enum { BLOCK_BYTES = 16, MOST_BLOCKS = 255 /* each lane counts its line ends in one byte */ };

static __m128i bytes_equal(__m128i bytes, char c)
{
    return _mm_cmpeq_epi8(bytes, _mm_set1_epi8(c));
}

/* Skips up to `blocks` blocks, counting line ends. Stops after ', # or s(, and before a line that
 * starts in column 0. Reads one byte past the last block. */
static bool find_in_blocks(const char **at, size_t blocks, uint64_t *line_ends)
{
    const char *block = *at;
    __m128i counts = _mm_setzero_si128();
    unsigned found = 0;
    for (; blocks; blocks--, block += BLOCK_BYTES) {
        __m128i bytes = _mm_loadu_si128((const void *)block);
        __m128i after = _mm_loadu_si128((const void *)(block + 1));
        __m128i ends = bytes_equal(bytes, '\n');
        __m128i structure = _mm_and_si128(ends, _mm_cmpgt_epi8(after, _mm_set1_epi8(' ')));
        __m128i literal = _mm_and_si128(bytes_equal(bytes, 's'), bytes_equal(after, '('));
        __m128i marker = _mm_or_si128(bytes_equal(bytes, '\''), bytes_equal(bytes, '#'));
        found = (unsigned)_mm_movemask_epi8(_mm_or_si128(_mm_or_si128(structure, literal), marker));
        if (found) {
            unsigned through_first = found ^ (found - 1);
            for (unsigned left = (unsigned)_mm_movemask_epi8(ends) & through_first; left;
                 left &= left - 1)
                ++*line_ends;
            block += __builtin_ctz(found) + 1;
            break;
        }
        counts = _mm_add_epi8(counts, _mm_and_si128(ends, _mm_set1_epi8(1)));
    }
    __m128i sums = _mm_sad_epu8(counts, _mm_setzero_si128());
    *line_ends += (uint64_t)(_mm_extract_epi16(sums, 0) + _mm_extract_epi16(sums, 4));
    *at = block;
    return found;
}

static cg_span skip_unmarked_lines(cg_span lines, uint64_t *line_number)
{
    const char *at = lines.data, *last = cg_span_end(lines) - 1;
    if (*at > ' ')
        return lines;
    for (size_t blocks; (blocks = (size_t)(last - at) / BLOCK_BYTES);) {
        if (find_in_blocks(&at, CG_MIN(blocks, MOST_BLOCKS), line_number))
            break;
    }
    const char *end = memrchr(lines.data, '\n', (size_t)(at - lines.data));
    return end ? cg_span_between(end + 1, last + 1) : lines;
}
#else
static cg_span skip_unmarked_lines(cg_span lines, uint64_t *line_number)
{
    (void)line_number;
    return lines;
}
#endif

/* Takes text from `rest`, up to any NUL. If a line is already begun in `partial`, it adds the rest
 * of that line. Otherwise it moves all the whole lines to `lines`. */
static void take_text(cg_spesh_scanner *scanner)
{
    cg_span text = scanner->rest;
    const char *end = memchr(text.data, '\n', text.length);
    if (end && scanner->partial.length)
        text = cg_span_between(text.data, end + 1);
    text.length = strnlen(text.data, text.length);
    end = memrchr(text.data, '\n', text.length);
    if (end && !scanner->partial.length) {
        text = cg_span_between(text.data, end + 1);
        scanner->lines = text;
    } else {
        cg_buffer_add(&scanner->partial, text);
        if (end)
            scanner->lines = cg_buffer_span(&scanner->partial);
    }
    scanner->rest = cg_span_from(scanner->rest, text.length);
}

static cg_spesh_scanned refill(cg_spesh_scanner *scanner)
{
    cg_buffer_truncate(&scanner->partial, 0);
    while (!scanner->lines.length) {
        if (!scanner->rest.length && !cg_input_chunk(scanner->input, &scanner->rest)) {
            if (!scanner->partial.length)
                return CG_SPESH_END;
            scanner->input->unterminated = true;
            scanner->rest = cg_span_of("\n");
        }
        size_t zeros = 0;
        while (zeros < scanner->rest.length && !scanner->rest.data[zeros])
            zeros++;
        scanner->rest = cg_span_from(scanner->rest, zeros);
        if (zeros)
            return CG_SPESH_NUL_BYTES;
        take_text(scanner);
        cg_span content = cg_buffer_span(&scanner->partial);
        cg_span_take_suffix(&content, "\n");
        cg_span_take_suffix(&content, "\r");
        if (content.length > CG_MAX_LINE_BYTES) {
            scanner->input->line++;
            return CG_SPESH_TOO_LONG;
        }
    }
    return CG_SPESH_LINE;
}

cg_spesh_scanned cg_spesh_scan(cg_spesh_scanner *scanner, bool every, cg_span *line)
{
    cg_spesh_scanned scanned = scanner->lines.length ? CG_SPESH_LINE : refill(scanner);
    if (scanned != CG_SPESH_LINE)
        return scanned;
    cg_span lines =
        every ? scanner->lines : skip_unmarked_lines(scanner->lines, &scanner->input->line);
    *line = cg_span_between(lines.data, memchr(lines.data, '\n', lines.length));
    scanner->lines = cg_span_from(lines, line->length + 1);
    scanner->input->line++;
    cg_span_take_suffix(line, "\r");
    return CG_SPESH_LINE;
}
