#include "cg/names/parts.h"

#include "cg/base/memory.h"

/* The > in -> is not a closing bracket. */
static bool ends_arrow(cg_span name, size_t at)
{
    return name.data[at] == '>' && at && name.data[at - 1] == '-';
}

/* How many brackets, of any kind, are open after this byte, if `depth` were before it. */
static size_t depth_after(cg_span name, size_t at, size_t depth)
{
    char c = name.data[at];
    if (c == '<' || c == '(' || c == '[' || c == '{')
        return depth + 1;
    bool closes = c == '>' || c == ')' || c == ']' || c == '}';
    return closes && depth && !ends_arrow(name, at) ? depth - 1 : depth;
}

size_t cg_name_bracketed_length(cg_span text)
{
    char open = text.data[0];
    char close = strchr("<>()[]", open)[1];
    size_t depth = 0;
    for (size_t at = 0; at < text.length; at++) {
        if (text.data[at] == open)
            depth++;
        else if (text.data[at] == close && !ends_arrow(text, at))
            depth--;
        if (!depth)
            return at + 1;
    }
    return 0;
}

static size_t separator_length(cg_span rest)
{
    if (cg_span_starts(rest, "::") || cg_span_starts(rest, "->") || cg_span_starts(rest, ">>"))
        return 2;
    return rest.data[0] == '.' || rest.data[0] == '\\' || rest.data[0] == ';';
}

bool cg_name_cut_scope(cg_span name, cg_span *scope, cg_span *leaf)
{
    bool found = false;
    size_t depth = 0;
    for (size_t at = 0; at < name.length; at++) {
        char c = name.data[at];
        size_t gap = depth || !at ? 0 : separator_length(cg_span_from(name, at));
        if (gap && at + gap < name.length) {
            found = true;
            *scope = (cg_span){name.data, at};
            *leaf = cg_span_from(name, at + gap);
            /* Stop at a Smalltalk selector or a C++ operator, whose name may itself contain
             * separators. */
            if (c == '>' || (c == ':' && cg_span_starts(*leaf, "operator")))
                break;
            at += gap - 1;
        } else {
            depth = depth_after(name, at, depth);
        }
    }
    return found;
}

cg_span cg_name_first_parts(cg_span name, size_t count)
{
    for (size_t at = 0, depth = 0; count && at < name.length; at++) {
        size_t gap = depth || !at ? 0 : separator_length(cg_span_from(name, at));
        if (!gap)
            depth = depth_after(name, at, depth);
        else if (--count)
            at += gap - 1;
        else
            return (cg_span){name.data, at};
    }
    return name;
}

cg_span cg_path_first_parts(cg_span path, size_t count)
{
    for (size_t at = 1; count && at < path.length; at++) {
        bool ends_part = cg_is_one_of(path.data[at], "/\\") && path.data[at - 1] != '/';
        if (ends_part && !--count)
            return (cg_span){path.data, at};
    }
    return path;
}

bool cg_name_cut_rust_method(cg_span name, cg_rust_method *method)
{
    size_t length = cg_span_starts(name, "<") ? cg_name_bracketed_length(name) : 0;
    cg_span rest = cg_span_from(name, length);
    if (!length || !cg_span_starts(rest, "::"))
        return false;
    cg_span inside = {name.data + 1, length - 2};
    *method = (cg_rust_method){.type = inside, .rest = rest};
    for (size_t at = 0, depth = 0; at < inside.length; at++) {
        cg_span trait = cg_span_from(inside, at);
        if (!depth && cg_span_take(&trait, " as ")) {
            method->type.length = at;
            method->trait = trait;
            break;
        }
        depth = depth_after(inside, at, depth);
    }
    return true;
}

static bool is_operator_at(cg_span name, size_t at)
{
    cg_span rest = cg_span_from(name, at);
    return (!at || !cg_is_name_char(name.data[at - 1])) && cg_span_take(&rest, "operator") &&
           rest.length && !cg_is_name_char(rest.data[0]);
}

static bool opens_parameters(cg_span name, size_t at)
{
    return name.data[at] == '(' && at &&
           (cg_is_name_char(name.data[at - 1]) || cg_is_one_of(name.data[at - 1], ">]")) &&
           !cg_span_ends((cg_span){name.data, at}, "decltype");
}

/* The qualified name: the last word outside brackets before the parameters or "operator". */
static cg_span find_qualified_name(cg_span name)
{
    size_t start = 0, at = 0, depth = 0;
    for (; at < name.length; at++) {
        char c = name.data[at];
        if (!depth && (opens_parameters(name, at) || (c == 'o' && is_operator_at(name, at))))
            break;
        if (c == ' ' && !depth)
            start = at + 1;
        depth = depth_after(name, at, depth);
    }
    return (cg_span){name.data + start, at - start};
}

cg_span cg_name_without_return_type(cg_span name)
{
    if (!cg_span_has(name, '<') || !cg_span_has(name, ' '))
        return name;
    cg_span qualified = find_qualified_name(name);
    cg_span type = cg_span_between(name.data, qualified.data);
    cg_span rest = cg_span_from(name, type.length);
    bool is_template = cg_span_ends(qualified, ">") && !cg_span_starts(qualified, "<");
    bool is_operator = cg_span_starts(rest, "operator") || cg_span_find(rest, "::operator");
    /* "non-virtual thunk to", "TLS init function for" */
    bool is_prose = cg_span_find(type, "thunk to ") || cg_span_ends(type, " for ");
    return (is_template || is_operator) && !is_prose ? rest : name;
}

cg_span cg_name_of_path(const char *path)
{
    return cg_span_base_name(cg_span_of(path));
}

cg_span cg_folder_of_entry_file(cg_span path)
{
    cg_span file = cg_span_base_name(path);
    bool is_entry = cg_span_starts(file, "__init__.") || cg_span_starts(file, "__main__.") ||
                    cg_span_starts(file, "index.");
    if (!is_entry || file.length == path.length)
        return (cg_span){0};
    return cg_span_base_name((cg_span){path.data, path.length - file.length - 1});
}

int cg_name_compare(cg_span a, cg_span b)
{
    size_t shared = CG_MIN(a.length, b.length);
    int order = shared ? memcmp(a.data, b.data, shared) : 0;
    return order ? order : CG_COMPARE(a.length, b.length);
}
