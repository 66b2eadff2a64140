#include "formats/folded/line.h"

#include "formats/folded/comments.h"

bool cg_folded_split_weight(cg_span line, cg_span *stack, cg_decimal *weight)
{
    size_t start = line.length;
    while (start && !cg_is_space(line.data[start - 1]))
        start--;
    if (!start || !cg_decimal_parse(cg_span_from(line, start), weight))
        return false;
    *stack = cg_span_trim((cg_span){line.data, start});
    return true;
}

/* JavaScript's "#tick" and Ruby's "#<Class:App>" are frames; "# x", "#Samples: 12" and
 * "#define N 12" are not. */
static bool is_comment(cg_span line)
{
    cg_span stack;
    cg_decimal weight;
    if (!cg_span_take(&line, "#"))
        return false;
    return !line.length || cg_is_space(line.data[0]) || cg_is_one_of(line.data[0], "#!") ||
           cg_span_starts(line, "define ") || !cg_folded_split_weight(line, &stack, &weight) ||
           cg_span_ends(cg_span_take_word(&stack), ":");
}

static bool is_message(cg_span line)
{
    static const char *const starts[] = {"WARNING: ", "Warning: ", "warning: ", "ERROR: ",
                                         "Error: ",   "error: ",   "py-spy> ",  "[WARN] ",
                                         "[INFO] ",   "[ERROR] "};
    if (!cg_is_one_of(line.data[0], "WwEep["))
        return false;
    for (size_t i = 0; i < CG_COUNT(starts); i++) {
        if (cg_span_starts(line, starts[i]))
            return !cg_span_has(line, ';');
    }
    return false;
}

cg_folded_line_kind cg_folded_classify(cg_span *line, cg_span *stack, cg_decimal *weight)
{
    while (line->length && cg_is_space(line->data[line->length - 1]))
        line->length--;
    if (!line->length)
        return CG_FOLDED_BLANK;
    if (is_comment(*line))
        return CG_FOLDED_COMMENT;
    if (is_message(*line))
        return CG_FOLDED_MESSAGE;
    return cg_folded_split_weight(*line, stack, weight) ? CG_FOLDED_STACK : CG_FOLDED_OTHER;
}

/* A row of a table may end in a number too. */
static bool is_table_row(cg_span stack)
{
    return cg_span_ends(stack, ",") || cg_span_ends(stack, " |") ||
           (!cg_span_has(stack, ';') && (cg_span_has(stack, '\t') || cg_span_find(stack, "   ")));
}

/* A frame may start with a bracket too, as "[unknown]" and "{main}" do, but no quote follows it. */
static bool is_json(cg_span head)
{
    cg_span text = cg_span_trim(head);
    bool is_open = false;
    while (cg_span_take(&text, "{") || cg_span_take(&text, "[")) {
        is_open = true;
        text = cg_span_trim(text);
    }
    return is_open && cg_span_starts(text, "\"");
}

/* Other formats in which most lines end in a number, or one long line has semicolons. */
static bool is_other_format(cg_span head)
{
    cg_span rest = head, first_line = cg_span_take_line(&rest);
    bool is_go_text = cg_span_find(first_line, " profile: total ");
    bool is_heaptrack = cg_span_starts(first_line, "v ") && cg_span_find(head, "\nX ");
    return is_go_text || is_heaptrack || is_json(head);
}

bool cg_folded_sniff(cg_span head)
{
    bool is_cut = head.length >= CG_INPUT_HEAD_BYTES, has_call = false;
    size_t stacks = 0, others = 0;
    if (is_other_format(head))
        return false;
    while (head.length) {
        cg_span line = cg_span_take_line(&head), stack;
        cg_decimal weight;
        cg_folded_line_kind kind = cg_folded_classify(&line, &stack, &weight);
        if (cg_span_starts(line, CG_FOLDED_EXPORT_SIGN) || cg_span_starts(line, "# austin: "))
            return true;
        if (kind != CG_FOLDED_STACK && kind != CG_FOLDED_OTHER)
            continue;
        if (is_cut && !head.length && !stacks && !others) /* one very deep stack */
            return cg_span_has(line, ';') && !cg_span_has(line, '\0');
        if (is_cut && !head.length)
            break;
        bool is_stack = kind == CG_FOLDED_STACK && !is_table_row(stack);
        has_call |= is_stack && cg_span_has(stack, ';');
        stacks += is_stack;
        others += !is_stack;
    }
    /* Any text has some lines that end in a number. So if no line has a semicolon, nearly all lines
     * must end in one. */
    return stacks && stacks >= (has_call ? others : 2 * others);
}
