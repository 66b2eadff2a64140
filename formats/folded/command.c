#include "formats/folded/command.h"

#include "formats/folded/line.h"

/* Removes the start of the frame, up to the opening quote. */
static bool take_opening(cg_span *text)
{
    cg_span rest = *text;
    if (!cg_span_take(&rest, "process ") || !cg_span_take_digits(&rest).length ||
        !cg_span_take(&rest, ":\""))
        return false;
    *text = rest;
    return true;
}

/* The frames of functions have no quotes, so the command ends at the last one before the next
 * process. Returns the text after that quote, which is empty if the command never ends. */
static cg_span after_command(cg_span rest)
{
    cg_span after = cg_span_from(rest, rest.length), skipped;
    while (cg_span_cut(rest, "\"", &skipped, &rest)) {
        cg_span next = rest;
        if (rest.length && !cg_span_take(&next, ";"))
            continue;
        after = rest;
        if (take_opening(&next))
            break;
    }
    return after;
}

size_t cg_folded_command_length(cg_span stack)
{
    cg_span command = stack;
    return take_opening(&command) ? stack.length - after_command(command).length : 0;
}

/* Whether a line that starts inside a command line closes the last one in it, and has a weight. */
static bool ends_stack(cg_span line)
{
    cg_span stack;
    cg_decimal weight;
    if (!cg_folded_split_weight(line, &stack, &weight))
        return false;
    while (!cg_span_ends(stack, "\"")) {
        stack = after_command(stack);
        if (!cg_span_take(&stack, ";"))
            return false;
        if (!take_opening(&stack))
            break;
    }
    return true;
}

cg_span cg_folded_complete_command(cg_input *input, cg_span line, cg_buffer *joined)
{
    cg_span command = line;
    if (!take_opening(&command) || ends_stack(command))
        return line;
    cg_buffer_truncate(joined, 0);
    cg_buffer_add(joined, line);
    for (bool is_whole = false; !is_whole && cg_input_line(input, &line);) {
        cg_buffer_add_char(joined, ' ');
        cg_buffer_add(joined, line);
        is_whole = ends_stack(line);
    }
    return cg_buffer_span(joined);
}
