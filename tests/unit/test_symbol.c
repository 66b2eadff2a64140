#include "formats/names/demangle.h"
#include "formats/names/symbol.h"
#include "tests/unit/test.h"

#define ASSERT_TIDY(symbol, expected) assert_tidy((symbol), (expected), false, __LINE__)
#define ASSERT_PIECE(symbol, expected) assert_tidy((symbol), (expected), true, __LINE__)
#define ASSERT_UNCHANGED(symbol) assert_tidy((symbol), (symbol), false, __LINE__)

static void assert_tidy(const char *text, const char *expected, bool is_piece, unsigned line)
{
    cg_buffer scratch = {0}, name = {0};
    cg_symbol symbol = cg_symbol_tidy(cg_span_of(text), &scratch);
    cg_buffer_add(&name, symbol.name);
    test_assert_text(cg_buffer_text(&name), expected, __FILE__, line);
    test_assert_number(symbol.is_piece, is_piece, __FILE__, line);
    cg_buffer_free(&scratch);
    cg_buffer_free(&name);
}

TEST(clones_and_versions_take_their_functions_name)
{
    ASSERT_PIECE("parse.cold", "parse");
    ASSERT_PIECE("parse.part.0.cold.12", "parse");
    ASSERT_PIECE("memcpy@plt", "memcpy");
    ASSERT_PIECE("f(int) [clone .isra.0] [clone .cold]", "f(int)");
    ASSERT_TIDY("parse.constprop.0.isra.3", "parse");
    ASSERT_TIDY("start@@GLIBC_2.34", "start");
    ASSERT_TIDY("start@GLIBC_2.2.5", "start");
}

TEST(other_names_stay)
{
    ASSERT_UNCHANGED("");
    ASSERT_UNCHANGED("f");
    ASSERT_UNCHANGED(".cold");
    ASSERT_UNCHANGED("app.Weather.cold");
    ASSERT_UNCHANGED("main.part");
    ASSERT_UNCHANGED("main.func1.2");
    ASSERT_UNCHANGED("me@host");
    ASSERT_UNCHANGED("_Zebra");
    ASSERT_UNCHANGED("<built-in method builtins.len>");
    ASSERT_UNCHANGED("thread <main>");
    ASSERT_UNCHANGED("operator new<int>(unsigned long)");
    ASSERT_UNCHANGED("A<int>::operator unsigned int() const");
    ASSERT_UNCHANGED("non-virtual thunk to A<int>::operator()(int)");
    ASSERT_UNCHANGED("<alloc::vec::Vec<T> as core::ops::Drop>::drop");
    ASSERT_UNCHANGED("(anonymous namespace)::A<int, long>::f(int) const");
}

TEST(mangled_and_demangled_spellings_agree)
{
    ASSERT_TIDY("_ZNK3geo5GraphIdE8shortestEi", "geo::Graph<double>::shortest(int) const");
    ASSERT_TIDY("__ZN1a1bEv", "a::b()");
    ASSERT_PIECE("_ZN1a1bEv.cold", "a::b()");
    ASSERT_PIECE("_Znwm@plt", "operator new(unsigned long)");
    ASSERT_TIDY("_Z5buildIfEN3geo5GraphIT_EEi", "build<float>(int)");
    ASSERT_TIDY("geo::Graph<float> build<float>(int)", "build<float>(int)");
    ASSERT_TIDY("unsigned long* a::copy<false>", "a::copy<false>");
    ASSERT_TIDY("bool a::operator< <int>(int, int)", "a::operator< <int>(int, int)");
    ASSERT_TIDY("decltype(auto) get<1>(A)", "get<1>(A)");
    ASSERT_TIDY("_Z1fIJidEEvDpT_", "f<int, double>(int, double)");
    ASSERT_TIDY("_ZZN1AC1EvENKUlvE_clEv", "A::A()::{lambda()#1}::operator()() const");
}

TEST(rust_loses_its_hashes)
{
    ASSERT_TIDY("_ZN3app4main17h0123456789abcdefE.llvm.42", "app::main");
    ASSERT_TIDY("app::main::h0123456789abcdef", "app::main");
    ASSERT_TIDY("_ZN29_$LT$a..B$u20$as$u20$c..D$GT$1f17h0123456789abcdefE", "<a::B as c::D>::f");
    ASSERT_TIDY("_$LT$a..B$u20$as$u20$c..D$GT$::f::h0123456789abcdef", "<a::B as c::D>::f");
    const char *symbol = "_RNvCs8K9WJNlS7Dz_5trace8multiply";
#ifdef CG_HAVE_LIBIBERTY
    ASSERT_TIDY(symbol, "trace::multiply");
#else
    ASSERT_TIDY(symbol, symbol);
#endif
}

/* Each template holds the one before it twice: 2^34 parts. */
static void add_doubling_type(cg_buffer *symbol)
{
    static const char digits[] = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ";
    for (int i = 0; i < 34; i++)
        cg_buffer_format(symbol, "S_IS%c_S%c_E", digits[i], digits[i]);
}

TEST(names_that_would_explode_stay_mangled)
{
    cg_buffer symbol = {0};
    cg_buffer_add_text(&symbol, "_Z1f1AIiE");
    add_doubling_type(&symbol);
    ASSERT_UNCHANGED(symbol.data);

    cg_buffer_truncate(&symbol, 0); /* a pack is searched before anything is printed */
    cg_buffer_add_text(&symbol, "_Z1fDpFv1AIiE");
    add_doubling_type(&symbol);
    cg_buffer_add_text(&symbol, "E");
    ASSERT_UNCHANGED(symbol.data);

    cg_buffer_truncate(&symbol, 0);
    cg_buffer_add_text(&symbol, "_Z1f");
    for (int i = 0; i < 100000; i++)
        cg_buffer_add_char(&symbol, 'P');
    ASSERT_UNCHANGED(symbol.data);
    cg_buffer_free(&symbol);

    ASSERT_UNCHANGED("_RINvC1a1fFGzzzzzzzz_EuE"); /* 62^8 lifetimes */
}
