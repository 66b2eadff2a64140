/* The small parts of cg/: spans, numbers, text, names, tables. */
#include "tests/unit/test.h"

#include "cg/base/amount.h"
#include "cg/base/text.h"
#include "cg/names/abridge.h"
#include "cg/names/kind.h"
#include "cg/names/parts.h"

static cg_amount parsed(const char *text)
{
    cg_decimal number;
    cg_cost cost;
    if (!cg_decimal_parse(cg_span_of(text), &number))
        return (cg_amount){"bad"};
    if (!cg_decimal_to_billionths(number, &cost))
        return cg_amount_exact(number.whole, CG_SCALE_WHOLE);
    return number.negative ? (cg_amount){"negative"}
                           : cg_amount_exact(cost, (cg_scale){.fractional = true, .factor = 1});
}

TEST(decimals_are_read_exactly_and_rounded_to_billionths)
{
    static const char *const cases[][2] = {{"12", "12"},
                                           {"+.5", "0.5"},
                                           {"5.", "5"},
                                           {"1.25e2", "125"},
                                           {"125E-4", "0.0125"},
                                           {"0.0000000005", "0.000000001"},
                                           {"0.9999999996", "1"},
                                           {"1e-999999", "0"},
                                           {"0e999999999999", "0"},
                                           {"-0.0", "0"},
                                           {"-3", "negative"},
                                           {"18446744073709551615", "18446744073709551615"},
                                           {"1e20", "bad"},
                                           {"18446744073709551616", "bad"},
                                           {".", "bad"},
                                           {"1e", "bad"},
                                           {"1,5", "bad"},
                                           {"nan", "bad"}};
    for (size_t i = 0; i < CG_COUNT(cases); i++)
        ASSERT_TEXT(parsed(cases[i][0]).text, cases[i][1]);
}

TEST(amounts_are_written_for_people)
{
    ASSERT_TEXT(cg_amount_grouped(1234567, CG_SCALE_WHOLE).text, "1,234,567");
    ASSERT_TEXT(cg_amount_grouped(1234500000000, (cg_scale){.fractional = true, .factor = 1}).text,
                "1,234.5");
    ASSERT_TEXT(cg_amount_exact(10, (cg_scale){.factor = 1.0L / 3}).text, "3.333");
    ASSERT_TEXT(cg_amount_readable(1665788455, CG_SCALE_WHOLE, "ns").text, "1.67 s");
    ASSERT_TEXT(cg_amount_readable(999700, CG_SCALE_WHOLE, "bytes").text, "1.00 MB");
    ASSERT_TEXT(cg_amount_readable(1200, CG_SCALE_WHOLE, "count").text, "1,200");
    ASSERT_TEXT(cg_amount_readable(7, CG_SCALE_WHOLE, "cycles").text, "7 cycles");
    ASSERT_TEXT(cg_amount_percent((cg_figure){1, true, false}, 16, 1).text, "~6.2%");
    ASSERT_TEXT(cg_amount_percent((cg_figure){0}, 16, 1).text, "-");
    ASSERT_TEXT(cg_amount_change(-0.04, 1).text, "0.0%");
    ASSERT_TEXT(cg_amount_change(2.5, 1).text, "+2.5%");
}

TEST(quick_rounding_agrees_with_printf)
{
    uint64_t random = 1;
    for (int i = 0; i < 20000; i++) {
        double value = cg_percent(test_random(&random, 4000), i % 2 ? 4000 : 3999);
        char expected[32];
        snprintf(expected, sizeof expected, "%.*f", i % 10, value);
        ASSERT_TEXT(cg_amount_fixed(value, i % 10).text, expected);
        CU_ASSERT(cg_round_fixed(value, i % 10) == strtod(expected, NULL));
    }
}

TEST(shares_do_not_overflow)
{
    ASSERT_NUMBER(cg_cost_share(UINT64_MAX, 2, 3), UINT64_MAX / 3 * 2);
}

TEST(unclean_bytes_become_replacement_characters)
{
    cg_buffer clean = {0};
    cg_text_add_clean(&clean, cg_span_of("\xc3\xa9\033\xff\xc2\x9b\xef\xbf\xbf\xed\xa0\x80z"));
    ASSERT_TEXT(clean.data, "\u00e9\ufffd\ufffd\ufffd\ufffd\ufffd\ufffd\ufffdz");
    ASSERT_NUMBER(cg_text_width(cg_buffer_span(&clean)), 9);
    ASSERT_NUMBER(cg_text_head(cg_buffer_span(&clean), 4).length, 2);
    cg_buffer_free(&clean);
}

TEST(every_byte_is_judged_at_every_place_in_a_word)
{
    for (unsigned byte = 0; byte < 256; byte++) {
        for (size_t place = 0; place < 9; place++) {
            char text[] = " ~ ~ ~ ~ ";
            text[place] = (char)byte;
            CU_ASSERT(cg_text_is_clean((cg_span){text, 9}) == (byte >= 0x20 && byte < 0x7f));
        }
    }
}

static const char *nearest_option(const char *word)
{
    static const char *const options[] = {"keep", "gray", "split", "precision"};
    cg_nearest nearest = {.word = cg_span_of(word)};
    for (size_t i = 0; i < CG_COUNT(options); i++)
        cg_nearest_offer(&nearest, options[i]);
    return nearest.best;
}

TEST(a_misspelt_word_finds_its_neighbour)
{
    ASSERT_TEXT(nearest_option("grey"), "gray");
    ASSERT_TEXT(nearest_option("SPILT"), "split");
    ASSERT_TEXT(nearest_option("prec"), "precision");
    ASSERT_TEXT(nearest_option("zebra"), NULL);
}

TEST(a_scope_ends_at_the_last_separator_outside_brackets)
{
    static const char *const cases[][2] = {{"a::B<c::D>::f(e::G)", "f(e::G)"},
                                           {"std::vector<int>::operator->", "operator->"},
                                           {"main.(*T).run", "run"},
                                           {"Shop\\Cart->total", "total"},
                                           {"Point>>->", "->"},
                                           {"call<fn() -> io::Error>", NULL},
                                           {"parse (ast.py)", NULL},
                                           {".start", NULL}};
    for (size_t i = 0; i < CG_COUNT(cases); i++) {
        cg_span scope, leaf = {0};
        cg_name_cut_scope(cg_span_of(cases[i][0]), &scope, &leaf);
        ASSERT_TEXT(leaf.data, cases[i][1]);
    }
}

TEST(a_pool_keeps_ids_and_addresses_as_it_grows)
{
    cg_pool pool = {0};
    const char *first = cg_pool_intern(&pool, cg_span_of("0"));
    for (int round = 0; round < 2; round++) {
        for (cg_id i = 0; i < 5000; i++)
            ASSERT_NUMBER(cg_pool_add(&pool, cg_span_of(cg_amount_exact(i, CG_SCALE_WHOLE).text)),
                          i);
    }
    CU_ASSERT_PTR_EQUAL(cg_pool_text(&pool, 0), first);
    ASSERT_NUMBER(cg_pool_find(&pool, cg_span_of("absent")), CG_NONE);
    cg_pool_free(&pool);
}

TEST(summaries_merge_by_the_rule_of_each_column)
{
    static const cg_summary_layout layout = {.columns = {{"count", NULL, CG_CELL_SUM},
                                                         {"mean", NULL, CG_CELL_MEAN},
                                                         {"least", NULL, CG_CELL_MIN},
                                                         {"most", NULL, CG_CELL_MAX}}};
    static const cg_cost values[][4] = {{1, 100, 5, 5}, {3, 20, 2, 4}}, merged[] = {4, 40, 2, 5};
    cg_summary *tables[] = {cg_summary_new(&layout), cg_summary_new(&layout)};
    for (size_t i = 0; i < 8; i++)
        cg_summary_add(tables[i / 4], cg_summary_row(tables[i / 4], cg_span_of("op")), i % 4,
                       values[i / 4][i % 4]);
    CU_ASSERT(cg_summary_merge(tables[0], tables[1]));
    for (size_t column = 0; column < 4; column++)
        ASSERT_NUMBER(cg_summary_cell(tables[0], 0, column).value, merged[column]);
    CU_ASSERT_FALSE(cg_summary_add(tables[0], 0, 0, UINT64_MAX));
    cg_summary_free(tables[0]);
    cg_summary_free(tables[1]);
}

TEST(notes_do_not_repeat_or_flood)
{
    cg_notes notes = {0};
    for (int i = 0; i < 1000; i++)
        cg_warn(&notes, "warning %d", i / 2);
    ASSERT_NUMBER(notes.count, 101);
    ASSERT_TEXT(notes.items[100].text, "further warnings are not shown");
    cg_notes_free(&notes);
}

TEST(text_is_found_after_any_number_of_false_starts)
{
    cg_buffer text = {0};
    for (size_t starts = 0; starts < 40; starts++) {
        cg_buffer_add_text(&text, "ab");
        cg_span whole = cg_buffer_span(&text);
        CU_ASSERT(cg_span_find(whole, "ab") == whole.data + starts);
        CU_ASSERT(!cg_span_find((cg_span){whole.data, whole.length - 1}, "ab"));
        cg_buffer_truncate(&text, starts + 1);
    }
    cg_buffer_free(&text);
}

TEST(widths_and_cuts_go_by_the_columns_of_a_terminal)
{
    ASSERT_NUMBER(cg_text_width(cg_span_of("\u89e3\u6790e\u0301")), 5);
    cg_buffer cut = {0};
    cg_name_add_cut(&cut, cg_span_of("\u4e00\u4e8c\u4e09\u56db\u4e94\u516d"), 7, 3);
    ASSERT_TEXT(cg_buffer_text(&cut), "\u4e00\u2026\u516d");
    cg_buffer_free(&cut);
}

TEST(every_spelling_of_a_unit_is_shown_alike)
{
    ASSERT_TEXT(cg_amount_readable(1500, CG_SCALE_WHOLE, "Milliseconds").text, "1.50 s");
    ASSERT_TEXT(cg_amount_readable(150000000, CG_SCALE_WHOLE, "10ns").text, "1.50 s");
    ASSERT_TEXT(cg_amount_readable(1000, CG_SCALE_WHOLE, "kilobytes").text, "1.02 MB");
    ASSERT_TEXT(cg_amount_readable(15, CG_SCALE_WHOLE, "ticks").text, "15 ticks");
    cg_scale of_two_ms = {.factor = 1, .tick_ns = 2000000};
    ASSERT_TEXT(cg_amount_readable(15, of_two_ms, "ticks").text, "30.0 ms");
}

TEST(names_are_real_anonymous_or_without_a_symbol)
{
    static const char *const cases[][2] = {
        {"main", "real"},
        {"(anonymous namespace)::f(int)", "real"},
        {"<Vec<T> as Drop>::drop", "real"},
        {"pkg.(*T).Method", "real"},
        {"<lambda>", "anonymous"},
        {"app::run::{{closure}}", "anonymous"},
        {"parse.fn", "anonymous"},
        {"(anonymous app.js:3)", "anonymous"},
        {"[unknown]", "no symbol"},
        {"???", "no symbol"},
        {"0x1ab70", "no symbol"},
        {"[libz.so.1]", "no symbol"},
    };
    for (size_t i = 0; i < CG_COUNT(cases); i++) {
        const char *kind = cg_name_is_anonymous(cases[i][0]) ? "anonymous" : "real";
        ASSERT_TEXT(cg_name_lacks_symbol(cases[i][0]) ? "no symbol" : kind, cases[i][1]);
    }
}
