#include <inttypes.h>

#include "formats/cog/row.h"
#include "tests/unit/test.h"

TEST(times_of_any_length_are_read_exactly)
{
    uint64_t seed = 1;
    cg_buffer line = {0};
    for (int i = 0; i < 2000; i++) {
        uint64_t time = 0;
        for (uint32_t digits = 13 + test_random(&seed, 6); digits > 0; digits--)
            time = time * 10 + test_random(&seed, 10);
        cg_buffer_truncate(&line, 0);
        cg_buffer_format(&line, "\"methodJitted\",%" PRIu64 ",\"A\",\",\"", time);
        cg_cog_row row;
        REQUIRE(cg_cog_row_parse(cg_buffer_span(&line), &row));
        ASSERT_NUMBER(row.time_us, time);
    }
    cg_buffer_free(&line);
}

TEST(only_digits_make_a_time)
{
    for (int byte = 1; byte < 256; byte++) {
        char line[] = "\"shutdownVM\",3792822800000017,";
        line[sizeof line - 6] = (char)byte;
        cg_cog_row row;
        ASSERT_NUMBER(cg_cog_row_parse(cg_span_of(line), &row),
                      cg_is_digit((char)byte) || byte == ',');
    }
}

TEST(bytes_that_are_not_utf8_are_latin1)
{
    cg_buffer name = {0};
    cg_cog_name_add(&name, cg_span_of("caf\xe9: caf\xc3\xa9:"));
    ASSERT_TEXT(cg_buffer_text(&name), "caf\xc3\xa9: caf\xc3\xa9:");
    cg_buffer_free(&name);
}
