#include "formats/names/library.h"
#include "formats/names/word_table.h"
#include "tests/unit/test.h"

typedef struct {
    const char *name, *file, *module;
} example;

static const example theirs[] = {
    {"f", NULL, "/usr/lib/x86_64-linux-gnu/libz.so.1"},
    {"f", NULL, "/opt/sdk/libc-2.28.so"},
    {"f", NULL, "/usr/bin/python3.11"},
    {"f", NULL, "/home/me/venv/site-packages/numpy/core.so"},
    {"f", NULL, "[kernel.kallsyms]"},
    {"malloc@plt", NULL, "/srv/app"},
    {"void std::vector<A, std::allocator<A> >::emplace_back<A>(A&&)", NULL, "/srv/app"},
    {"_ZNSt6vectorIiSaIiEE5clearEv", NULL, NULL},
    {"__gnu_cxx::operator-<int>", NULL, NULL},
    {"_M_invoke", NULL, "/srv/app"},
    {"sort<int*, main()::<lambda(int, int)> >", NULL, "/srv/app"},
    {"operator()<__gnu_cxx::__normal_iterator<int*>, int>", NULL, "/srv/app"},
    {"operator new(unsigned long)", NULL, NULL},
    {"core::ptr::drop_in_place<app::Tree>", NULL, NULL},
    {"<alloc::vec::Vec<T> as core::ops::index::Index<I>>::index", NULL, NULL},
    {"<u8 as <[_]>::to_vec_in::ConvertVec>::to_vec::<alloc::alloc::Global>", NULL, NULL},
    {"<&mut usize as core::iter::range::Step>::forward", NULL, NULL},
    {"<[T]>::len", NULL, NULL},
    {"net/http.(*conn).serve", "/opt/go1.22/src/net/http/server.go", NULL},
    {"runtime.mallocgc", NULL, NULL},
    {"github.com/a/b.F", "/home/me/go/pkg/mod/github.com/a/b@v1/f.go", NULL},
    {"<built-in method builtins.len>", NULL, NULL},
    {"dumps", "/opt/py/lib/python3.12/json/__init__.py", NULL},
    {"dumps", "json/__init__.py", NULL},
    {"get", "C:\\venv\\Lib\\site-packages\\a.py", NULL},
    {"scan", "/app/node_modules/typescript/lib/tsc.js", NULL},
    {"wrapSafe", "node:internal/modules/cjs/loader", NULL},
    {"(garbage collector)", NULL, NULL},
    {"java.util.TreeMap.put", NULL, "[jit]"},
    {"__init__", "<string>", NULL},
    {"0x0000000000109000", NULL, NULL},
    {"php::strlen", NULL, NULL},
    {"map", "SETTING::src/core.c/Any.pm6", NULL},
    {"std.range", NULL, NULL},
    {"List.map", "$(SML_LIB)/basis/list/list.sml", NULL},
};

static const example ours[] = {
    {"main", NULL, "/usr/bin/xwax"},
    {"f", NULL, "/srv/node-bench"},
    {"f", NULL, "/srv/libcalc.so"},
    {"App.run", NULL, "[jit]"},
    {"std::string render<int>(int)", NULL, "/srv/app"},
    {"build<std::mt19937>", NULL, "/srv/app"},
    {"operator()", NULL, "/srv/app"},
    {"_ZN3geo4loadEv", NULL, NULL},
    {"core::Engine::run", NULL, NULL},
    {"<u8 as <app::Tree>::walk::Visit>::visit", NULL, NULL},
    {"<app::Tree as core::fmt::Debug>::fmt", NULL, NULL},
    {"<alloc::vec::Vec<T> as app::Draw>::draw", NULL, NULL},
    {"__solver_MOD_step", NULL, NULL},
    {"__init__", NULL, NULL},
    {"__helper", "app.py", NULL},
    {"free", "pool.js", NULL},
    {"<module>", "docs.py", NULL},
    {"log", "myapp/logging/context.py", NULL},
    {"main.work", "/home/me/go/src/app/main.go", NULL},
    {"index.Build", "/home/me/index/build.go", NULL},
    {"", NULL, NULL},
};

static void assert_all(const example *examples, size_t count, bool expected)
{
    for (const example *e = examples; e < examples + count; e++) {
        cg_function function = {.name = cg_span_of(e->name),
                                .file = cg_span_of(e->file),
                                .module = cg_span_of(e->module)};
        ASSERT_TEXT(cg_function_is_library(&function) == expected ? e->name : "misjudged", e->name);
    }
}

TEST(runtimes_and_dependencies_are_library)
{
    assert_all(theirs, CG_COUNT(theirs), true);
}

TEST(lookalikes_in_the_users_code_are_not)
{
    assert_all(ours, CG_COUNT(ours), false);
}

TEST(a_word_table_tells_words_from_their_starts)
{
    cg_word_table table = {.text = "|std|stdio|s|\xc3\xa9|core|"};
    CU_ASSERT(cg_word_table_has(&table, cg_span_of("std")));
    CU_ASSERT(cg_word_table_has(&table, cg_span_of("\xc3\xa9")));
    CU_ASSERT(cg_word_table_has(&table, cg_span_of("core")));
    CU_ASSERT(!cg_word_table_has(&table, cg_span_of("stdi")));
    CU_ASSERT(!cg_word_table_has(&table, cg_span_of("std|stdio")));
    CU_ASSERT(!cg_word_table_has(&table, (cg_span){0}));
    CU_ASSERT(cg_word_table_has_start(&table, cg_span_of("corelib")));
    CU_ASSERT(!cg_word_table_has_start(&table, cg_span_of("cor")));
}
