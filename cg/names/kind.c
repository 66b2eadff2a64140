#include "cg/names/kind.h"

#include "cg/names/parts.h"

bool cg_name_is_unknown(const char *name)
{
    return strncmp(name, "[unknown", strlen("[unknown")) == 0 || strcmp(name, "???") == 0 ||
           strcmp(name, "??") == 0;
}

cg_span cg_name_of_object(cg_span path)
{
    cg_span name = cg_span_base_name(path);
    if (cg_span_take(&name, "["))
        cg_span_take_suffix(&name, "]");
    return name;
}

void cg_add_unknown_name(cg_buffer *out, cg_span object)
{
    cg_buffer_add_text(out, "[unknown in ");
    cg_buffer_add(out, object);
    cg_buffer_add_char(out, ']');
}

static bool starts_with_address(const char *name)
{
    return name[0] == '0' && name[1] == 'x';
}

bool cg_name_is_address(const char *name)
{
    return starts_with_address(name) && !name[2 + strspn(name + 2, "0123456789abcdefABCDEF")];
}

bool cg_name_lacks_symbol(const char *name)
{
    return name[0] == '[' || starts_with_address(name) || cg_name_is_unknown(name);
}

bool cg_name_is_lambda(const char *name, const char *keyword)
{
    cg_span leaf = cg_span_of(name), scope;
    cg_name_cut_scope(leaf, &scope, &leaf);
    return (keyword && cg_span_is(leaf, keyword)) ||
           (cg_span_starts(leaf, "<") && cg_span_ends(leaf, ">")) ||
           (cg_span_starts(leaf, "{") && cg_span_ends(leaf, "}"));
}

/* A bracket that only opens the scope does not count: "(anonymous namespace)::f" and Rust's "<T as
 * Trait>::f" are ordinary names. */
static bool starts_with_placeholder(const char *name)
{
    if (!cg_is_one_of(name[0], "<("))
        return false;
    size_t length = cg_name_bracketed_length(cg_span_of(name));
    return !length || !cg_is_one_of(name[length], ":.") || cg_is_digit(name[length + 1]);
}

bool cg_name_is_anonymous(const char *name)
{
    return starts_with_placeholder(name) || cg_name_is_lambda(name, "fn");
}
