/* The input layer, where it matters how the bytes fall into buffers. */
#include <zlib.h>

#include "tests/unit/test.h"

#define BYTES(literal) ((cg_span){literal, sizeof(literal) - 1})

/* Asserts the lines, each followed by '|', and then the message of any fault. */
static void assert_lines(cg_span bytes, const char *expected)
{
    cg_input *input = cg_input_open_bytes("in", bytes);
    cg_buffer found = {0};
    for (cg_span line; cg_input_line(input, &line);)
        cg_buffer_format(&found, "%.*s|", (int)line.length, line.data);
    cg_error err;
    if (!cg_input_check(input, &err))
        cg_buffer_add_text(&found, err.message);
    ASSERT_TEXT(cg_buffer_text(&found), expected);
    cg_buffer_free(&found);
    cg_input_close(input);
}

static void add_gzip_member(cg_buffer *out, cg_span content)
{
    z_stream stream = {.next_in = (Bytef *)content.data, .avail_in = (uInt)content.length};
    REQUIRE(deflateInit2(&stream, 1, Z_DEFLATED, MAX_WBITS + 16, 8, Z_DEFAULT_STRATEGY) == Z_OK);
    char block[4096];
    for (int status = Z_OK; status == Z_OK;) {
        stream.next_out = (Bytef *)block;
        stream.avail_out = sizeof block;
        status = deflate(&stream, Z_FINISH);
        cg_buffer_add(out, (cg_span){block, sizeof block - stream.avail_out});
    }
    deflateEnd(&stream);
}

/* Mostly short lines, and now and then one that is longer than the first buffer. */
static void add_random_lines(cg_buffer *out, uint64_t *state)
{
    for (int line = 0; line < 3000; line++) {
        uint32_t length = test_random(state, test_random(state, 1000) ? 300 : 400000);
        for (uint32_t i = 0; i < length; i++)
            cg_buffer_add_char(out, (char)('a' + (i + length) % 26));
        cg_buffer_add_text(out, test_random(state, 2) ? "\n" : "\r\n");
    }
}

TEST(lines_lose_their_ends)
{
    assert_lines(BYTES(""), "");
    assert_lines(BYTES("\n"), "|");
    assert_lines(BYTES("a\r\n\r\nb\nc"), "a||b|c|");
    assert_lines(BYTES("a\r"), "a|");
    assert_lines(BYTES("a\rb\nc\rd"), "a\rb|c\rd|");
}

TEST(a_file_with_cr_alone_is_a_fault)
{
    assert_lines(BYTES("a\rb\r"), "in: expected lines that end in LF or CRLF, found CR alone; "
                                  "convert them with tr '\\r' '\\n'");
}

TEST(only_a_whole_mark_at_the_start_is_dropped)
{
    assert_lines(BYTES("\xef\xbb\xbf"), "");
    assert_lines(BYTES("\xef\xbb\xbfx\n\xef\xbb\xbfy"), "x|\xef\xbb\xbfy|");
    assert_lines(BYTES("\xef\xbb"), "\xef\xbb|");
}

TEST(utf16_becomes_utf8)
{
    assert_lines(BYTES("\xff\xfe\xe9\0\r\0\n\0\x3d\xd8\0\xde"), "\xc3\xa9|\xf0\x9f\x98\x80|");
    assert_lines(BYTES("\xfe\xff\0\xe9\0\r\0\n\xd8\x3d\xde\0"), "\xc3\xa9|\xf0\x9f\x98\x80|");
    assert_lines(BYTES("\xff\xfe"), "");
}

TEST(bad_utf16_is_a_fault_of_its_line)
{
    assert_lines(BYTES("\xff\xfex\0\n\0y"), "x|in:2: the UTF-16 data is cut short");
    assert_lines(BYTES("\xff\xfex\0\n\0y\0\x3d\xd8z\0"),
                 "x|y|in:2: damaged UTF-16 data: half of a surrogate pair");
}

TEST(every_byte_may_arrive_alone)
{
    cg_span text = BYTES("\xff\xfe\x3d\xd8\0\xde\r\0\n\0z\0");
    cg_buffer members = {0};
    for (size_t i = 0; i < text.length; i++)
        add_gzip_member(&members, (cg_span){text.data + i, 1});
    assert_lines(cg_buffer_span(&members), "\xf0\x9f\x98\x80|z|");
    cg_buffer_free(&members);
}

TEST(gzip_that_is_cut_anywhere_is_a_fault)
{
    cg_buffer whole = {0};
    add_gzip_member(&whole, BYTES("one\ntwo\nthree\n"));
    for (size_t length = 2; length <= whole.length; length++) {
        cg_input *input = cg_input_open_bytes("in", (cg_span){whole.data, length});
        cg_span bytes;
        ASSERT_NUMBER(cg_input_whole(input, &bytes), length == whole.length);
        ASSERT_NUMBER(input->fault.cut_off, length < whole.length);
        cg_input_close(input);
    }
    cg_buffer_free(&whole);
}

TEST(junk_after_gzip_is_a_fault)
{
    cg_buffer bytes = {0};
    add_gzip_member(&bytes, BYTES("one\n"));
    cg_buffer_add_text(&bytes, "two\n");
    assert_lines(cg_buffer_span(&bytes), "one|in:2: damaged gzip data: incorrect header check");
    cg_buffer_free(&bytes);
}

/* Consumes something, in any of the ways, and returns how much of `rest` that was. */
static size_t take_at_random(cg_input *input, cg_span rest, uint64_t *state)
{
    uint32_t way = test_random(state, 500);
    cg_span taken, after = rest, expected;
    if (way > 2) {
        REQUIRE(cg_input_line(input, &taken));
        expected = cg_span_take_line(&after);
    } else {
        taken = cg_input_head(input);
        ASSERT_NUMBER(taken.length, CG_MIN(rest.length, CG_INPUT_HEAD_BYTES));
        REQUIRE(!way || (way == 1 ? cg_input_lines : cg_input_chunk)(input, &taken));
        REQUIRE(way != 1 || cg_span_ends(taken, "\n"));
        expected = (cg_span){rest.data, CG_MIN(taken.length, rest.length)};
        after = cg_span_from(rest, way ? expected.length : 0);
    }
    REQUIRE(cg_span_equal(taken, expected));
    return rest.length - after.length;
}

TEST(any_mix_of_ways_to_read_gives_the_same_bytes)
{
    for (uint64_t seed = 0; seed < 10; seed++) {
        uint64_t state = seed;
        cg_buffer text = {0}, compressed = {0};
        add_random_lines(&text, &state);
        add_gzip_member(&compressed, cg_buffer_span(&text));
        cg_input *input = cg_input_open_bytes("in", cg_buffer_span(seed % 2 ? &text : &compressed));
        for (size_t at = 0; at < text.length;) {
            at += take_at_random(input, cg_span_from(cg_buffer_span(&text), at), &state);
            REQUIRE(cg_input_offset(input) == at);
        }
        cg_span more;
        CU_ASSERT(!cg_input_chunk(input, &more) && !input->fault.failed);
        cg_input_close(input);
        cg_buffer_free(&text);
        cg_buffer_free(&compressed);
    }
}

TEST(a_last_line_without_an_end_comes_alone_and_says_so)
{
    cg_input *input = cg_input_open_bytes("in", BYTES("a\nb\nc"));
    cg_span lines;
    CU_ASSERT(cg_input_lines(input, &lines) && cg_span_is(lines, "a\nb\n") && !input->unterminated);
    CU_ASSERT(cg_input_lines(input, &lines) && cg_span_is(lines, "c\n") && input->unterminated);
    CU_ASSERT(!cg_input_lines(input, &lines));
    cg_input_close(input);
}
