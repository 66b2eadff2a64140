#include "formats/folded/command.h"

#include "cg/names/private.h"
#include "formats/folded/line.h"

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
        if (cg_take_process_prefix(&next))
            break;
    }
    return after;
}

size_t cg_folded_command_length(cg_span stack)
{
    cg_span command = stack;
    return cg_take_process_prefix(&command) ? stack.length - after_command(command).length : 0;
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
        if (!cg_take_process_prefix(&stack))
            break;
    }
    return true;
}

cg_span cg_folded_complete_command(cg_input *input, cg_span line, cg_buffer *joined)
{
    cg_span command = line;
    if (!cg_take_process_prefix(&command) || ends_stack(command))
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
