#include "cg/base/name.h"

#include "cg/base/text.h"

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
            /* A selector or an operator is made of the very signs that we look for. */
            if (c == '>' || (c == ':' && cg_span_starts(*leaf, "operator")))
                break;
            at += gap - 1;
        } else if (c == '<' || c == '(' || c == '[' || c == '{') {
            depth++;
        } else if (depth && (c == '>' || c == ')' || c == ']' || c == '}')) {
            depth--;
        }
    }
    return found;
}

cg_span cg_name_of_path(const char *path)
{
    return cg_span_base_name(cg_span_of(path));
}

int cg_name_compare(cg_span a, cg_span b)
{
    size_t shared = CG_MIN(a.length, b.length);
    int order = shared ? memcmp(a.data, b.data, shared) : 0;
    return order ? order : CG_COMPARE(a.length, b.length);
}
