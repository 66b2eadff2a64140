#include "cg/names/package.h"
#include "tests/unit/test.h"

typedef struct {
    cg_package_member member;
    size_t depth;
    const char *package;
} example;

/* The examples are the functions of one program. */
static void assert_packages(const example *examples, size_t count)
{
    cg_packages packages = {0};
    for (size_t i = 0; i < count; i++)
        cg_packages_note(&packages, examples[i].member);
    for (size_t i = 0; i < count; i++) {
        cg_buffer name = {0};
        cg_packages_add_name(&name, &packages, examples[i].member, examples[i].depth);
        ASSERT_TEXT(cg_buffer_text(&name), examples[i].package);
        cg_buffer_free(&name);
    }
    cg_packages_free(&packages);
}

TEST(installed_python_packages)
{
    static const example all[] = {
        {{"f", "/v/lib/python3.12/site-packages/yaml/a/b.py", NULL}, 0, "yaml"},
        {{"f", "/v/lib/python3.12/site-packages/yaml/a/b.py", NULL}, 2, "yaml.a"},
        {{"f", "/v/lib/python3.12/site-packages/yaml/a/__init__.py", NULL}, 9, "yaml.a"},
        {{"f", "/usr/lib/python3.11/ast.py", NULL}, 0, "ast"},
        {{"f", "C:\\Python312\\Lib\\json\\decoder.py", NULL}, 2, "json.decoder"},
        {{"f", "pygments/lexer.py", NULL}, 0, "pygments"},
        {{"f", "<frozen importlib._bootstrap>", NULL}, 0, "importlib"},
        {{"f", "<string>", NULL}, 0, "(generated)"},
        {{"<built-in method builtins.len>", NULL, NULL}, 0, "(built-in)"},
        {{"<built-in method builtins.exec>", NULL, NULL}, 0, "(exec)"},
        {{"[unknown]", NULL, NULL}, 0, ""},
    };
    assert_packages(all, CG_COUNT(all));
}

TEST(a_project_starts_at_the_folder_that_holds_all_its_files)
{
    static const example all[] = {
        {{"f", "/home/me/shop/manage.py", NULL}, 0, "manage"},
        {{"f", "/home/me/shop/src/cart/tax/rates.py", NULL}, 0, "cart"},
        {{"f", "/opt/tools/report/__init__.py", NULL}, 0, "report"},
        {{"f", "/opt/tools/report/pdf.py", NULL}, 2, "report.pdf"},
    };
    assert_packages(all, CG_COUNT(all));
}

TEST(javascript_packages)
{
    static const example all[] = {
        {{"f", "/app/node_modules/a/node_modules/@babel/core/lib/x.js", NULL}, 0, "@babel/core"},
        {{"f", "/app/node_modules/a/lib/util/x.js", NULL}, 2, "a/util"},
        {{"f", "/srv/site-1.2.0/src/routes/home.ts", NULL}, 0, "site"},
        {{"f", "/srv/site-1.2.0/src/index.ts", NULL}, 2, "site/index"},
        {{"f", "node:internal/fs/utils", NULL}, 0, "node"},
        {{"fstat", NULL, NULL}, 0, "(built-in)"},
        {{"(garbage collector)", NULL, NULL}, 0, "(garbage collector)"},
    };
    assert_packages(all, CG_COUNT(all));
}

TEST(php_and_ruby_packages)
{
    static const example all[] = {
        {{"Twig\\Lexer->run", "/app/vendor/twig/twig/src/Lexer.php", NULL}, 0, "twig/twig"},
        {{"Shop\\Tax\\Rate::apply", "/app/Rate.php", NULL}, 2, "Shop\\Tax"},
        {{"php::strlen", NULL, NULL}, 0, "(built-in)"},
        {{"call", "/var/lib/gems/3.1.0/gems/rack-test-2.1.0/lib/x.rb", NULL}, 0, "rack-test"},
        {{"parse", "/usr/lib/ruby/3.1.0/json/common.rb", NULL}, 0, "json"},
    };
    assert_packages(all, CG_COUNT(all));
}

TEST(go_packages)
{
    static const example all[] = {
        {{"net/http.(*conn).serve", NULL, "svc"}, 0, "net/http"},
        {{"example.com/a/b.Map[go.shape.*example.com/c.T]", NULL, "svc"}, 0, "example.com/a/b"},
        {{"example.com/a/b.F.func1", NULL, "svc"}, 2, "example.com/a"},
        {{"aeshashbody", "/go/src/runtime/asm_amd64.s", "svc"}, 0, "runtime"},
        {{"inflate.part.0", NULL, "libz.so"}, 0, "libz.so"},
    };
    assert_packages(all, CG_COUNT(all));
}

TEST(java_packages)
{
    static const example all[] = {
        {{"org.h2.mvstore.Page$Leaf.<init>", NULL, NULL}, 0, "org.h2.mvstore"},
        {{"org.h2.mvstore.Page.copy", NULL, NULL}, 2, "org.h2"},
        {{"java/util/HashMap.get", NULL, NULL}, 0, "java.util"},
        {{"Load.lambda$main$0", NULL, NULL}, 0, "Load"},
        {{"itable stub", NULL, NULL}, 0, "(built-in)"},
    };
    assert_packages(all, CG_COUNT(all));
}

TEST(crates_are_told_from_namespaces_by_the_rest_of_their_object)
{
    static const example all[] = {
        {{"serde_json::de::from_str", NULL, "rs"}, 0, "serde_json"},
        {{"serde_json::de::Parser<R>::next", NULL, "rs"}, 3, "serde_json::de"},
        {{"<&mut app::Row as core::fmt::Debug>::fmt", NULL, "rs"}, 0, "app"},
        {{"<str as serde::Serialize>::serialize", NULL, "rs"}, 0, "serde"},
        {{"geo::shortest", NULL, "/usr/lib/libgeo.so"}, 0, "libgeo.so"},
        {{"geo::Graph::shortest(int)", NULL, NULL}, 0, "geo"},
        {{"parse", NULL, NULL}, 0, ""},
    };
    assert_packages(all, CG_COUNT(all));
}

TEST(structures_and_modules)
{
    static const example all[] = {
        {{"Parse.Token.next.fn", "parse.sml", NULL}, 0, "Parse"},
        {{"Parse.Token.next.fn", "parse.sml", NULL}, 3, "Parse.Token"},
        {{"main.loop", "src/main.sml", NULL}, 0, "main.sml"},
        {{"<gc>", NULL, NULL}, 0, "(garbage collector)"},
        {{"insert", "Map.hs", "Data.Map.Strict"}, 2, "Data.Map"},
        {{"CAF", NULL, "GHC.IO.Encoding"}, 2, "GHC.IO"},
        {{"Point class>>x:y:", NULL, NULL}, 0, "Point"},
    };
    assert_packages(all, CG_COUNT(all));
}
