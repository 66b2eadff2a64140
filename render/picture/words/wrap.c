/* A name, made to fit a box. */
#include "cg/names/parts.h"
#include "render/picture/words/parts.h"

static const double UNWRAPPED_WIDTH_PT = 118;
static const double SCOPED_WIDTH_PT = 124;     /* of a line, while there are outer scopes to drop */
static const double WORD_BREAK_SAVING_PT = 56; /* what a break inside a word must gain */
enum { LONGEST_WRAPPED_BYTES = 400 };

static double width_of(cg_span text)
{
    return cg_font_width(CG_NAME_FONT, text);
}

typedef enum { BREAK_NONE, BREAK_IN_WORD, BREAK_AT_SCOPE } break_kind;

/* How good it is to start a line at this byte, which is not the first. */
static break_kind break_before(cg_span name, size_t at)
{
    char last = name.data[at - 1], next = name.data[at];
    bool ends_scope = cg_is_one_of(last, "./\\ ") || cg_span_ends((cg_span){name.data, at}, "::") ||
                      cg_span_ends((cg_span){name.data, at}, "->") ||
                      cg_span_ends((cg_span){name.data, at}, ">>");
    bool is_in_number = last == '.' && cg_is_digit(next);
    if (ends_scope && !is_in_number && at > 1 && !cg_is_one_of(next, "./>: "))
        return BREAK_AT_SCOPE;
    bool starts_word = cg_is_upper(last) && at + 1 < name.length && cg_is_lower(name.data[at + 1]);
    bool is_hump = cg_is_upper(next) && (cg_is_lower(last) || starts_word);
    bool ends_word = cg_is_one_of(last, "_-$:,") && cg_is_name_char(next) && next != '_';
    return is_hump || ends_word || next == '<' ? BREAK_IN_WORD : BREAK_NONE;
}

typedef struct {
    size_t at;    /* 0: no break */
    double width; /* of the wider line */
} line_break;

static line_break best_break(cg_span name, break_kind least)
{
    double whole = width_of(name);
    line_break best = {0, whole};
    for (size_t at = 1; at < name.length; at++) {
        if (break_before(name, at) < least)
            continue;
        double head = width_of((cg_span){name.data, at}), width = fmax(head, whole - head);
        if (width < best.width)
            best = (line_break){at, width};
    }
    return best;
}

static line_break choose_break(cg_span name)
{
    double whole = width_of(name);
    if (whole <= UNWRAPPED_WIDTH_PT)
        return (line_break){0, whole};
    line_break at_scope = best_break(name, BREAK_AT_SCOPE),
               anywhere = best_break(name, BREAK_IN_WORD);
    bool is_worth_it = at_scope.width - anywhere.width >= WORD_BREAK_SAVING_PT;
    return is_worth_it || at_scope.width > CG_LINE_WIDTH_PT ? anywhere : at_scope;
}

/* The name without its outermost scope; all of it if no more than a class and a method are left. */
static cg_span without_outer_scope(cg_span name)
{
    size_t first = 0;
    for (size_t at = 1; at < name.length && !cg_is_one_of(name.data[at - 1], " <"); at++) {
        if (break_before(name, at) != BREAK_AT_SCOPE)
            continue;
        if (first)
            return cg_span_from(name, first);
        first = at;
    }
    return name;
}

/* For a name with no break that helps. */
static void wrap_by_force(cg_span name, cg_buffer *first, cg_buffer *second)
{
    /* The innermost name matters most, so it stays whole if it can. */
    cg_span tail = cg_font_tail(CG_NAME_FONT, name, CG_LINE_WIDTH_PT);
    for (size_t at = name.length - tail.length; at && at < name.length; at++) {
        if (break_before(name, at) == BREAK_AT_SCOPE) {
            cg_font_add_fitted(first, CG_NAME_FONT, cg_span_trim((cg_span){name.data, at}),
                               CG_LINE_WIDTH_PT);
            cg_buffer_add(second, cg_span_from(name, at));
            return;
        }
    }
    cg_span head = cg_font_head(CG_NAME_FONT, name, fmin(CG_LINE_WIDTH_PT, width_of(name) * 0.55));
    for (size_t at = head.length; at > head.length / 2; at--) {
        if (break_before(name, at) != BREAK_NONE) {
            head.length = at;
            break;
        }
    }
    cg_buffer_add(first, cg_span_trim(head));
    cg_font_add_fitted(second, CG_NAME_FONT, cg_span_from(name, head.length), CG_LINE_WIDTH_PT);
}

void cg_name_wrap(cg_span name, cg_buffer *first, cg_buffer *second)
{
    bool is_cut = false;
    line_break chosen = {0, INFINITY};
    for (;;) {
        if (name.length <= LONGEST_WRAPPED_BYTES)
            chosen = choose_break(name);
        cg_span shorter = without_outer_scope(name);
        bool splits_word = chosen.at && break_before(name, chosen.at) != BREAK_AT_SCOPE;
        if ((chosen.width <= SCOPED_WIDTH_PT && !splits_word) || shorter.length == name.length)
            break;
        name = shorter;
        is_cut = true;
    }
    if (is_cut)
        cg_buffer_add_text(first, CG_ELLIPSIS);
    if (chosen.width > CG_LINE_WIDTH_PT) {
        wrap_by_force(name, first, second);
    } else if (chosen.at) {
        cg_buffer_add(first, cg_span_trim((cg_span){name.data, chosen.at}));
        cg_buffer_add(second, cg_span_from(name, chosen.at));
    } else {
        cg_buffer_add(first, name);
    }
}
