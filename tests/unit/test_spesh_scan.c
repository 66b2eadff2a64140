#include "formats/spesh/scan.h"
#include "tests/unit/test.h"

static bool matters(cg_span line)
{
    return (line.length && line.data[0] > ' ') || cg_span_find(line, "'") ||
           cg_span_find(line, "#") || cg_span_find(line, "s(");
}

/* Long runs of dull lines, of every length, between lines that matter in each way. */
static void add_random_lines(cg_buffer *text, uint64_t *seed)
{
    static const char *const rare[] = {"Total", " it's", " # x", " lits(", "="};
    while (text->length < (size_t)3 * CG_INPUT_HEAD_BYTES) {
        for (uint32_t dull = test_random(seed, 4) ? 1 : 600; dull > 0; dull--)
            cg_buffer_format(text, "%*s\n", (int)test_random(seed, 40), "");
        cg_buffer_format(text, "%*s%s%s\n", (int)(test_random(seed, 2) * test_random(seed, 40)), "",
                         rare[test_random(seed, CG_COUNT(rare))], test_random(seed, 2) ? "" : "\r");
    }
}

TEST(no_line_that_matters_is_skipped_or_misnumbered)
{
    uint64_t seed = 1, number = 0;
    cg_buffer text = {0};
    add_random_lines(&text, &seed);
    cg_spesh_scanner scanner = {.input = cg_input_open_bytes("test", cg_buffer_span(&text))};
    cg_span rest = cg_buffer_span(&text);
    for (cg_span line; cg_spesh_scan(&scanner, false, &line) == CG_SPESH_LINE;) {
        while (++number < scanner.input->line)
            REQUIRE(!matters(cg_span_take_line(&rest)));
        REQUIRE(cg_span_equal(line, cg_span_take_line(&rest)));
    }
    ASSERT_NUMBER(rest.length, 0);
    cg_input_close(scanner.input);
    cg_buffer_free(&scanner.partial);
    cg_buffer_free(&text);
}

TEST(a_hole_takes_the_line_that_it_cuts)
{
    static const char text[] = "one\ntw\0\0\0ee\nfour";
    cg_spesh_scanner scanner = {.input =
                                    cg_input_open_bytes("test", (cg_span){text, sizeof text - 1})};
    cg_buffer seen = {0};
    cg_span line;
    for (cg_spesh_scanned got; (got = cg_spesh_scan(&scanner, true, &line)) != CG_SPESH_END;) {
        cg_buffer_add(&seen, got == CG_SPESH_NUL_BYTES ? cg_span_of("hole") : line);
        cg_buffer_add_text(&seen, scanner.input->unterminated ? "." : " ");
    }
    ASSERT_TEXT(cg_buffer_text(&seen), "one hole ee four.");
    cg_input_close(scanner.input);
    cg_buffer_free(&scanner.partial);
    cg_buffer_free(&seen);
}
