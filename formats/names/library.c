#include "formats/names/library.h"

#include "cg/names/parts.h"
#include "formats/names/symbol.h"
#include "formats/names/word_table.h"

/* ---- Objects */

static cg_word_table module_folders = {
    .text =
        "|/lib/|/lib32/|/lib64/|/usr/lib/|/usr/lib32/|/usr/lib64/|/usr/libexec/valgrind/|/System/"
        "|/system/|/apex/|C:\\Windows\\|"};

/* File names up to their first dot, dash or digit. */
static cg_word_table runtime_objects = {
    .text = "|ld|dyld|libc|libm|libdl|librt|libpthread|libgcc_s|libgomp|libstdc++|libc++|libc++abi"
            "|libSystem|libsystem_c|libsystem_kernel|libsystem_malloc|libsystem_platform|libsystem_"
            "pthread"
            "|libjvm|libjava|libpython|libruby|libnode|libphp|libstd|java|node|nodejs|perl|php|"
            "python|ruby"
            "|linux|vmlinux|vmlinuz|genunix|unix|kernel|mach_kernel|ntdll|"};

/* perf puts brackets around the kernel, its modules and the vDSO, but also around these regions of
 * user code. */
static cg_word_table user_regions = {.text = "|[jit]|[JIT]|[unknown]|[anon|[heap]|[stack|"};

/* ---- Source files */

static cg_word_table file_starts = {
    .text =
        "|$(SML_LIB)|$GOROOT/|<frozen |<string>|<attrs |<built-in|node:|native "
        "|php:internal|SETTING::|NQP::|gen/moar/"
        "|/usr/include/|/usr/lib/|/usr/lib64/|/usr/local/go/|/usr/share/go|/usr/share/php/"
        "|/usr/share/perl|/usr/share/nodejs/|/rustc/|library/core/|library/std/|library/alloc/|"};

static cg_word_table dependency_folders = {
    .text = "|site-packages|dist-packages|node_modules|vendor|gems|.cargo|.rustup|sysdeps|"};

/* These may follow any slash. */
static cg_word_table library_paths = {
    .text = "|lib/python2.|lib/python3.|lib64/python|lib/pypy|lib/ruby/|pkg/mod/|include/c++/"
            "|go/src/runtime/|go/src/internal/|runtime/parrot/|lib/parrot/|"};

/* py-spy and others name files relative to sys.path. Names that users often give to their own
 * scripts (test, code, parser, types) are left out. */
static cg_word_table python_modules = {
    .text =
        "|_collections_abc|_pydecimal|_strptime|_weakrefset|abc|argparse|ast|asyncio|base64|bisect|"
        "bz2"
        "|cProfile|calendar|codecs|collections|concurrent|configparser|contextlib|copy|copyreg|csv"
        "|ctypes|dataclasses|datetime|decimal|difflib|dis|email|encodings|enum|fnmatch|fractions"
        "|functools|genericpath|gettext|glob|gzip|hashlib|heapq|hmac|html|http|importlib|inspect|io"
        "|ipaddress|json|linecache|locale|logging|lzma|mimetypes|multiprocessing|ntpath|numbers"
        "|operator|os|pathlib|pickle|pkgutil|platform|posixpath|pprint|queue|random|re|reprlib|"
        "runpy"
        "|selectors|shlex|shutil|signal|socket|socketserver|sqlite3|sre_compile|sre_parse|ssl"
        "|statistics|string|subprocess|tarfile|tempfile|textwrap|threading|tokenize|traceback|"
        "typing"
        "|unittest|urllib|uuid|warnings|weakref|xml|zipfile|zipimport|"};

/* ---- Names */

static cg_word_table name_starts = {
    .text =
        "|<built-in |<method '|{built-in |{method '|php::|std.|Builtins_|Builtin:|BytecodeHandler:"
        "|Stub:|RegExp:|java.|javax.|jdk.|sun.|com.sun.|scala.|kotlin.|java/|javax/|jdk/|sun/|com/"
        "sun/"
        "|scala/|kotlin/|Ljava/|Ljavax/|Ljdk/|Lsun/"
        "|Java_java_|Java_sun_|Java_jdk_|JVM_|_dl_|_int_|_nl_|_rjem_|_rust_"
        "|_vfprintf|pthread_|PyEval_|PyObject_|operator new|operator delete|parrot;__PARROT_|"};

static cg_word_table whole_names = {
    .text =
        "|(program)|(idle)|(garbage collector)|(below main)|Interpreter|call_stub|itable stub"
        "|vtable "
        "stub|_start|_init|_fini|start_thread|clone3|mcount|_mcount|frame_dummy|malloc|calloc"
        "|realloc|free|cfree|sysmalloc|malloc_consolidate|posix_memalign|aligned_alloc|memchr|"
        "memcmp"
        "|memcpy|memmove|memset|strchr|strcmp|strcpy|strdup|strlen|strncmp|strncpy|strrchr|strstr"
        "|strtod|strtol|qsort|printf|fprintf|sprintf|snprintf|vfprintf|fgets|fputs|fread|fwrite|"
        "mmap"
        "|munmap|sbrk|exit|_exit|atoi|fopen|fclose|fflush|puts|setlocale|ioctl|gettimeofday|sin|cos"
        "|monstartup|moncontrol|"};

static cg_word_table namespaces = {.text = "|std|v8|node|hashbrown|compiler_builtins|"};

/* C++ programs have namespaces called core and alloc too, so Rust's are known by their modules. */
static cg_word_table rust_modules = {
    .text = "|alloc|any|array|borrow|boxed|cell|char|clone|cmp|collections|convert|core_arch|"
            "default|f32"
            "|f64|ffi|fmt|future|hash|hint|intrinsics|iter|marker|mem|num|ops|option|panic|"
            "panicking|pin"
            "|ptr|raw_vec|rc|result|slice|str|string|sync|task|time|ub_checks|unicode|vec|"};

static cg_word_table rust_primitives = {
    .text = "|bool|char|str|f32|f64|i8|i16|i32|i64|i128|isize|u8|u16|u32|u64|u128|usize|"};

static cg_word_table go_packages = {
    .text =
        "|archive|bufio|bytes|cmp|compress|container|context|crypto|database|encoding|errors|flag|"
        "fmt"
        "|go|hash|html|image|index|internal|io|iter|log|maps|math|mime|net|os|path|reflect|regexp"
        "|runtime|slices|sort|strconv|strings|sync|syscall|testing|text|time|unicode|unique|"
        "vendor|"};

/* Debugging information gives no namespace for what is instantiated with a local type, such as a
 * lambda. These are the members, and the templates, that are then still recognisable. */
static cg_word_table bare_std_members = {
    .text =
        "|push_back|pop_back|emplace_back|~basic_string|~deque|~function|~map|~optional|~pair|~set"
        "|~shared_ptr|~tuple|~unique_ptr|~unordered_map|~unordered_set|~vector|"};

static cg_word_table bare_std_templates = {
    .text = "|accumulate|all_of|any_of|binary_search|call_once|construct|construct_at|copy|copy_if|"
            "count_if"
            "|destroy|emplace|emplace_back|fill|find_if|for_each|forward|function|invoke|iter_swap"
            "|lower_bound|make_heap|make_shared|make_unique|max_element|min_element|move|none_of"
            "|nth_element|partial_sort|pop_heap|push_heap|remove_if|sort|stable_sort|swap|thread|"
            "transform"
            "|uninitialized_copy|upper_bound|visit|"};

static cg_word_table native_extensions = {.text = "|c|h|cc|hh|cpp|hpp|cxx|tcc|inc|C|S|s|rs|"};
static cg_word_table mangled_starts = {.text = "|_Z|__Z|_RN|_RI|"};
static cg_word_table mangled_std_starts = {.text =
                                               "|_ZSt|_ZNSt|_ZNKSt|_ZN9__gnu_cxx|_ZNK9__gnu_cxx|"};
static cg_word_table generated_starts = {.text = "|__pyx_|__main__|_GLOBAL__|__static_init|"};

/* Removes and returns all that precedes the first of these characters. */
static cg_span take_until(cg_span *text, const char *stops)
{
    cg_span taken = *text;
    for (; *stops && taken.length; stops++) {
        const char *stop = memchr(taken.data, *stops, taken.length);
        if (stop)
            taken = cg_span_between(taken.data, stop);
    }
    *text = cg_span_from(*text, taken.length);
    return taken;
}

/* ---- The rules */

static bool is_library_module(cg_span module)
{
    if (cg_span_starts(module, "["))
        return !cg_word_table_has_start(&user_regions, module);
    cg_span rest = cg_span_base_name(module);
    cg_span stem = take_until(&rest, ".-0123456789");
    /* The runtime's name must not just be the start of a user's program, such as node-bench or
     * unix2dos. */
    bool ends_there = !rest.length || cg_span_starts(stem, "l") || cg_span_starts(stem, "vm") ||
                      rest.data[0] == '.' || cg_is_digit(rest.data[rest.length - 1]);
    return cg_word_table_has_start(&module_folders, module) ||
           (ends_there && cg_word_table_has(&runtime_objects, stem)) || cg_span_ends(module, ".ko");
}

static bool is_separator(char c)
{
    return c == '/' || c == '\\';
}

static bool is_in_dependency_folder(cg_span path)
{
    for (size_t start = 0, at = 0; at < path.length; at++) {
        if (!is_separator(path.data[at]))
            continue;
        if (cg_word_table_has(&dependency_folders, (cg_span){path.data + start, at - start}))
            return true;
        start = at + 1;
    }
    return false;
}

static bool has_library_path(cg_span path)
{
    for (const char *slash; path.length && (slash = memchr(path.data, '/', path.length));) {
        path = cg_span_between(slash + 1, cg_span_end(path));
        if (cg_word_table_has_start(&library_paths, path))
            return true;
    }
    return false;
}

static bool is_library_file(cg_span file)
{
    cg_span rest = file;
    if (cg_span_ends(file, ".py") &&
        (cg_word_table_has(&python_modules, take_until(&rest, "./\\")) ||
         cg_span_find(file, "\\Lib\\")))
        return true;
    return cg_span_is(file, "~") || cg_word_table_has_start(&file_starts, file) ||
           (cg_span_starts(file, "internal/") && cg_span_ends(file, ".js")) ||
           is_in_dependency_folder(file) || has_library_path(file);
}

static bool is_in_library_namespace(cg_span name)
{
    cg_span first = take_until(&name, ":<( ");
    if (!cg_span_take(&name, "::"))
        return false;
    if (cg_span_is(first, "core") || cg_span_is(first, "alloc"))
        return cg_word_table_has(&rust_modules, take_until(&name, ":<")) &&
               cg_span_starts(name, "::");
    return cg_word_table_has(&namespaces, first);
}

static bool is_library_rust_type(cg_span type)
{
    while (cg_span_take(&type, "&") || cg_span_take(&type, "mut ") || cg_span_take(&type, "dyn "))
        continue;
    cg_span rest = type;
    cg_span first = take_until(&rest, " >");
    return first.length == 1 || cg_word_table_has(&rust_primitives, first) ||
           (first.length && cg_is_one_of(first.data[0], "[(*")) || is_in_library_namespace(type);
}

/* A trait that is declared inside a method, as in "<Type>::f::Trait", belongs to whoever owns that
 * type. */
static bool is_library_rust_trait(cg_span trait)
{
    cg_rust_method outer;
    if (!cg_name_cut_rust_method(trait, &outer))
        return is_in_library_namespace(trait);
    return is_library_rust_type(outer.type) &&
           (!outer.trait.length || is_in_library_namespace(outer.trait));
}

/* "<Type>::f" and "<Type as Trait>::f" are the user's if either the type or the trait is. */
static bool is_library_rust_method(cg_span name)
{
    cg_rust_method method;
    return cg_name_cut_rust_method(name, &method) && is_library_rust_type(method.type) &&
           (!method.trait.length || is_library_rust_trait(method.trait));
}

/* C and C++ keep __x and _X for the implementation. The exceptions are what Python, Cython and
 * Fortran make of the user's names, and names that could not be demangled. */
static bool is_reserved(cg_span name)
{
    if (name.length < 3 || name.data[0] != '_' ||
        !(name.data[1] == '_' || cg_is_upper(name.data[1])))
        return false;
    bool is_mangled = cg_word_table_has_start(&mangled_starts, name);
    if (is_mangled)
        return cg_word_table_has_start(&mangled_std_starts, name);
    return !cg_span_ends(name, "__") && !cg_span_find(name, "_MOD_") &&
           !cg_word_table_has_start(&generated_starts, name);
}

static bool is_bare_std_name(cg_span name)
{
    cg_span first = take_until(&name, "<");
    if (cg_word_table_has(&bare_std_members, first) || cg_span_starts(first, "~_"))
        return true;
    if (cg_span_is(first, "operator()")) /* libstdc++'s comparison wrappers */
        return cg_span_find(name, "__gnu_cxx::__normal_iterator<");
    return cg_word_table_has(&bare_std_templates, first) && cg_span_ends(name, ">") &&
           (cg_span_find(name, "std::") || cg_span_find(name, "__gnu_cxx::") ||
            cg_span_find(name, "<lambda") || cg_span_find(name, "(anonymous namespace)"));
}

static bool is_native_file(cg_span file)
{
    cg_span stem, extension;
    return !cg_span_cut_last(cg_span_base_name(file), ".", &stem, &extension) ||
           cg_word_table_has(&native_extensions, extension);
}

static bool is_library_native_name(cg_span name)
{
    cg_span rest = name;
    return is_reserved(name) || is_in_library_namespace(name) || is_bare_std_name(name) ||
           cg_word_table_has(&whole_names, take_until(&rest, "@")) || is_library_rust_method(name);
}

/* "net/http.(*conn).serve", in a file of that package under GOROOT, or with -trimpath. */
static bool is_go_standard_library(cg_span name, cg_span file)
{
    cg_span rest = name;
    cg_span first = take_until(&rest, "./");
    if (!rest.length || !cg_word_table_has(&go_packages, first))
        return false;
    if (!file.length || cg_span_is(file, "<autogenerated>"))
        return true;
    cg_span root, package = file;
    cg_span_cut_last(file, "/src/", &root, &package);
    return (cg_span_ends(file, ".go") || cg_span_ends(file, ".s")) &&
           cg_word_table_has(&go_packages, take_until(&package, "/"));
}

bool cg_function_is_library(const cg_function *function)
{
    if ((function->module.length &&
         (is_library_module(function->module) || is_in_dependency_folder(function->module))) ||
        (function->file.length && is_library_file(function->file)) ||
        cg_word_table_has_start(&name_starts, function->name) ||
        is_go_standard_library(function->name, function->file))
        return true;
    /* Valgrind shows the linker's stubs as bare addresses without an object. */
    if (!function->module.length && !function->file.length && cg_span_starts(function->name, "0x"))
        return true;
    if (!is_native_file(function->file))
        return false;
    cg_buffer scratch = {0}; /* under -names raw, the name is not tidy yet */
    cg_symbol symbol = cg_symbol_tidy(function->name, &scratch);
    bool is_library = symbol.is_library || is_library_native_name(symbol.name);
    cg_buffer_free(&scratch);
    return is_library;
}
