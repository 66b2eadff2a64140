/* A mangled name can refer back to its own parts, so a few hundred bytes can expand to terabytes.
 * The demangling library has no limit on that, so this file adds one. */
#include "formats/names/demangle.h"

#include <errno.h>

#include "cg/base/memory.h"

/* The C++ demangler's stack grows with the square of the length; c++filt stops here too. */
enum { LONGEST_CXX_SYMBOL = 1024, LONGEST_SYMBOL = 4096, LONGEST_NAME = 32768 };

#ifdef CG_HAVE_LIBIBERTY

#include <setjmp.h>

/* We call the C++ and Rust demanglers directly, because cplus_demangle would link in much more of
 * libiberty, some of it under another licence. */
#define HAVE_DECL_BASENAME 1
#include <libiberty/demangle.h>

typedef struct demangle_component component;

typedef struct {
    cg_buffer *out;
    int options;
    jmp_buf too_long;
} collector;

/* The library's printers cannot be told to stop, so we leave with longjmp when the name gets too
 * long. */
static void collect(const char *piece, size_t length, void *context)
{
    collector *into = context;
    cg_buffer_add(into->out, (cg_span){piece, length});
    if (into->out->length > LONGEST_NAME)
        longjmp(into->too_long, 1);
}

/* The Rust printer holds heap memory while it passes on an identifier that is not ASCII, so the
 * jump waits for the next piece that is. */
static void collect_rust(const char *piece, size_t length, void *context)
{
    size_t ascii = 0;
    while (ascii < length && !(piece[ascii] & 0x80))
        ascii++;
    if (ascii == length)
        collect(piece, length, context);
    else
        cg_buffer_add(((collector *)context)->out, (cg_span){piece, length});
}

static bool print_rust(const char *symbol, collector *into)
{
    if (setjmp(into->too_long))
        return false;
    return rust_demangle_callback(symbol, 0, collect_rust, into);
}

static bool print_cxx(component *root, collector *into)
{
    if (setjmp(into->too_long))
        return false;
    return cplus_demangle_print_callback(into->options, root, collect, into);
}

static size_t children_of(const component *part, const component *children[2])
{
    switch (part->type) {
    case DEMANGLE_COMPONENT_NAME:
    case DEMANGLE_COMPONENT_TEMPLATE_PARAM:
    case DEMANGLE_COMPONENT_FUNCTION_PARAM:
    case DEMANGLE_COMPONENT_SUB_STD:
    case DEMANGLE_COMPONENT_BUILTIN_TYPE:
    case DEMANGLE_COMPONENT_OPERATOR:
    case DEMANGLE_COMPONENT_CHARACTER:
    case DEMANGLE_COMPONENT_NUMBER:
    case DEMANGLE_COMPONENT_UNNAMED_TYPE:
    case DEMANGLE_COMPONENT_FIXED_TYPE:
        return 0;
    case DEMANGLE_COMPONENT_CTOR:
    case DEMANGLE_COMPONENT_DTOR:
    case DEMANGLE_COMPONENT_EXTENDED_OPERATOR:
        children[0] = part->u.s_ctor.name; /* these three have the same layout */
        return 1;
    case DEMANGLE_COMPONENT_LAMBDA:
    case DEMANGLE_COMPONENT_DEFAULT_ARG:
        children[0] = part->u.s_unary_num.sub;
        return 1;
    default:
        children[0] = part->u.s_binary.left;
        children[1] = part->u.s_binary.right;
        return 2;
    }
}

/* The printer walks parts of the tree without printing anything, so limiting its output is not
 * enough, and the size of the expanded tree is checked too. A pointer outside `storage` belongs to
 * a kind of leaf that is not listed above. */
static bool is_small_when_unshared(const component *root, const void *storage, size_t size)
{
    CG_ARRAY(const component *) pending = {0};
    CG_PUSH(pending, root);
    for (size_t visits = 0; pending.count && visits < LONGEST_NAME; visits++) {
        const component *children[2];
        size_t count = children_of(pending.items[--pending.count], children);
        for (size_t i = 0; i < count; i++) {
            uintptr_t offset = (uintptr_t)children[i] - (uintptr_t)storage;
            if (offset < size && offset % sizeof(component) == 0)
                CG_PUSH(pending, children[i]);
        }
    }
    free(pending.items);
    return !pending.count;
}

static bool demangle(const char *symbol, size_t length, bool with_parameters, cg_buffer *out)
{
    collector into = {.out = out, .options = with_parameters ? DMGL_PARAMS | DMGL_ANSI : DMGL_ANSI};
    if (print_rust(symbol, &into)) /* first, since its older scheme is also valid C++ */
        return true;
    cg_buffer_truncate(out, 0);
    if (length > LONGEST_CXX_SYMBOL)
        return false;
    void *storage = NULL;
    component *root = cplus_demangle_v3_components(symbol, into.options, &storage);
    bool ok = root && is_small_when_unshared(root, storage, 2 * length * sizeof(component)) &&
              print_cxx(root, &into);
    free(storage);
    return ok;
}

#else

char *cxa_demangle(const char *symbol, char *buffer, size_t *length,
                   int *status) __asm__("__cxa_demangle");

/* Cuts the name at the parenthesis that matches its last one. */
static cg_span without_parameters(const char *name)
{
    size_t depth = 0;
    for (const char *at = strrchr(name, ')'); at && at > name; at--) {
        depth += *at == ')';
        if (*at == '(' && !--depth)
            return strstr(strrchr(name, ')'), "::") ? cg_span_of(name) : cg_span_between(name, at);
    }
    return cg_span_of(name);
}

/* Each reference to an earlier part (S_, S1A_, T_, T0_) can at most double the name. */
static size_t count_references(const char *symbol)
{
    size_t count = 0;
    while (*(symbol += strcspn(symbol, "ST"))) {
        symbol += strspn(symbol, "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ");
        count += *symbol == '_';
    }
    return count;
}

static bool demangle(const char *symbol, size_t length, bool with_parameters, cg_buffer *out)
{
    enum { MOST_REFERENCES = 16 };
    if (length > LONGEST_CXX_SYMBOL || count_references(symbol) > MOST_REFERENCES)
        return false;
    int status;
    char *name = cxa_demangle(symbol, NULL, NULL, &status);
    bool ok = name && strlen(name) <= LONGEST_NAME;
    if (ok)
        cg_buffer_add(out, with_parameters ? cg_span_of(name) : without_parameters(name));
    free(name);
    return ok;
}

#endif

static bool demangle_span(cg_span symbol, bool with_parameters, cg_buffer *out)
{
    if (cg_span_starts(symbol, "__Z") || cg_span_starts(symbol, "__R")) /* Mach-O */
        symbol = cg_span_from(symbol, 1);
    if (!(cg_span_starts(symbol, "_Z") || cg_span_starts(symbol, "_R")) ||
        symbol.length > LONGEST_SYMBOL || cg_span_has(symbol, '\0'))
        return false;
    char terminated[LONGEST_SYMBOL + 1];
    memcpy(terminated, symbol.data, symbol.length);
    terminated[symbol.length] = '\0';
    cg_buffer_truncate(out, 0);
    errno = 0;
    if (demangle(terminated, symbol.length, with_parameters, out))
        return out->length > 0;
    if (errno ==
        ENOMEM) /* the library reports this in the same way as a name that is not mangled */
        cg_memory_exhausted();
    return false;
}

bool cg_symbol_demangle(cg_span symbol, cg_buffer *out)
{
    return demangle_span(symbol, true, out);
}

bool cg_symbol_demangle_without_parameters(cg_span symbol, cg_buffer *out)
{
    return demangle_span(symbol, false, out);
}
