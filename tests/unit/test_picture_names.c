/* Names as a picture shortens and wraps them. */
#include "cg/base/text.h"
#include "render/picture/words/parts.h"
#include "tests/unit/test.h"

static void assert_abridged(const char *name, bool in_detail, const char *expected)
{
    cg_buffer out = {0};
    cg_name_abridge(&out, cg_span_of(name), in_detail);
    ASSERT_TEXT(cg_buffer_text(&out), expected);
    cg_buffer_free(&out);
}

static void assert_wrapped(const char *name, const char *first, const char *second)
{
    cg_buffer lines[2] = {{0}};
    cg_name_wrap(cg_span_of(name), &lines[0], &lines[1]);
    ASSERT_TEXT(cg_buffer_text(&lines[0]), first);
    ASSERT_TEXT(cg_buffer_text(&lines[1]), second);
    cg_buffer_free(&lines[0]);
    cg_buffer_free(&lines[1]);
}

TEST(each_language_loses_what_its_users_skip)
{
    static const char *const cases[][2] = {
        {"<method 'get' of 'dict' objects>", "dict.get"},
        {"<built-in method builtins.compile>", "compile"},
        {"_res_EvalCore.evalExp", "EvalCore.evalExp"},
        {"__GI_memcpy", "memcpy"},
        {"encoding/json.(*decodeState).value", "json.(*decodeState).value"},
        {"slices.Sort[go.shape.int]", "slices.Sort"},
        {"java.util.HashMap.get(Object)", "HashMap.get"},
        {"java/util/HashMap.get", "HashMap.get"},
        {"void std::__detail::walk<int, std::less<int> >(int*) const", "std::walk"},
        {"(anonymous namespace)::Parser::operator()(int)", "Parser::operator()"},
        {"std::rt::lang_start::<()>", "std::rt::lang_start"},
        {"nlohmann::json_abi_v3_11_2::basic_json<>::dump(int)", "nlohmann::basic_json::dump"},
        {"std::__ndk1::vector<int>::clear()", "std::vector::clear"},
        {"std::__cxx11::list<int>::sort()", "std::list::sort"},
        {"std::chrono::_V2::steady_clock::now()", "std::chrono::steady_clock::now"},
        {"absl::lts_20230125::Mutex::Lock()", "absl::Mutex::Lock"},
        {"fmt::v10::vformat(int)", "fmt::vformat"},
        {"shop::v2::Cart::add(int)", "shop::v2::Cart::add"},
        {"elf::read_abi_v2(int)", "elf::read_abi_v2"},
        {"<usize>::add", "usize::add"},
        {"<<I as Iter>::Item as Clone>::clone", "<I as Iter>::Item::clone"},
        {"operator new(unsigned long)", "operator new"},
        {"<alloc::Vec<T> as core::Drop>::drop", "alloc::Vec::drop"},
    };
    for (size_t i = 0; i < CG_COUNT(cases); i++)
        assert_abridged(cases[i][0], false, cases[i][1]);
    assert_abridged("Graph<double>::run(int)", true, "Graph<double>::run");
}

TEST(brackets_that_are_part_of_a_name_stay)
{
    static const char *const names[] = {
        "<lambda>", "(garbage collector)", "A::operator<<", "Op.<", "infix:<+>", "Point>>x:y:",
        "a<b",      "[unknown]",           "_res_",         "Op./"};
    for (size_t i = 0; i < CG_COUNT(names); i++)
        assert_abridged(names[i], false, names[i]);
}

TEST(long_names_wrap_once_at_the_best_place)
{
    assert_wrapped("find_longest_match", "find_longest_match", "");
    assert_wrapped("BinaryMapFn.unionWith.ins", "BinaryMapFn.", "unionWith.ins");
    assert_wrapped("runWithCancellationTokenAndMore", "runWithCancellation", "TokenAndMore");
    assert_wrapped("v8::internal::compiler::PipelineCompilationJob::ExecuteJobImpl",
                   CG_ELLIPSIS "PipelineCompilationJob::", "ExecuteJobImpl");
}

TEST(any_name_fits_two_lines)
{
    static const char *const pieces[] = {"a",        "W",       "::", ".", "_", " ",
                                         "<",        ">",       "(",  ")", "/", "\xe6\xbc\xa2",
                                         "\xcc\x81", "operator"};
    uint64_t seed = 1;
    for (int round = 0; round < 500; round++) {
        cg_buffer name = {0}, abridged = {0}, lines[2] = {{0}};
        for (uint32_t left = test_random(&seed, 120); left; left--)
            cg_buffer_add_text(&name, pieces[test_random(&seed, CG_COUNT(pieces))]);
        cg_name_abridge(&abridged, cg_buffer_span(&name), false);
        cg_name_wrap(cg_buffer_span(&abridged), &lines[0], &lines[1]);
        for (size_t i = 0; i < 2; i++) {
            CU_ASSERT(cg_text_is_clean(cg_buffer_span(&lines[i])));
            CU_ASSERT(cg_font_width(CG_NAME_FONT, cg_buffer_span(&lines[i])) <=
                      CG_LINE_WIDTH_PT + 12);
            cg_buffer_free(&lines[i]);
        }
        cg_buffer_free(&name);
        cg_buffer_free(&abridged);
    }
}
