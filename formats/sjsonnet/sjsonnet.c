/* sjsonnet's profiles: telling its three layouts apart, and the one that is folded stacks. */
#include "formats/sjsonnet/sjsonnet.h"

#include "formats/folded/read.h"

/* "std.range", but not Zig's or D's "std.mem.copy". */
static bool is_builtin(cg_span frame)
{
    if (!cg_span_take(&frame, "std.") || !frame.length)
        return false;
    for (size_t i = 0; i < frame.length; i++) {
        if (!cg_is_letter(frame.data[i]) && !cg_is_digit(frame.data[i]) && frame.data[i] != '_')
            return false;
    }
    return true;
}

static bool split_frame(cg_span frame, cg_span *name, cg_span *file)
{
    return cg_span_take_suffix(&frame, ")") && cg_span_cut(frame, " (", name, file);
}

static bool is_jsonnet_source(cg_span file)
{
    return cg_span_ends(file, ".jsonnet") || cg_span_ends(file, ".libsonnet") ||
           cg_span_is(file, "<exec>");
}

/* Other profilers also write "name (file)", so if any files are named, one must be a Jsonnet
 * file. */
static bool is_folded(cg_span head)
{
    bool builtins = false, other_files = false;
    while (head.length) {
        cg_span line = cg_span_trim(cg_span_take_line(&head)), stack, count, name, file;
        uint64_t entries;
        if (!line.length)
            continue;
        if (!cg_span_cut_last(line, " ", &stack, &count) || !cg_span_to_u64(count, &entries))
            return !head.length && builtins && !other_files; /* the head may stop mid-line */
        while (stack.length) {
            cg_span frame = stack;
            if (!cg_span_cut(stack, ";", &frame, &stack))
                stack.length = 0;
            if (is_builtin(frame))
                builtins = true;
            else if (!split_frame(frame, &name, &file))
                return false;
            else if (is_jsonnet_source(file))
                return true;
            else
                other_files = true;
        }
    }
    return builtins && !other_files;
}

static cg_id master_of_frame(cg_reading *reading, cg_span frame)
{
    cg_span name = frame, file = {0};
    bool has_file = split_frame(frame, &name, &file);
    cg_id master = cg_reading_master(reading, (cg_function){.name = frame,
                                                            .file = file,
                                                            .stem = has_file ? name : file,
                                                            .library = is_builtin(frame)});
    cg_reading_describe(reading, master, "function", name);
    return master;
}

static bool read_folded(cg_reading *reading)
{
    reading->profile->family = CG_FAMILY_STACKS;
    cg_profile_caveat(reading->profile, "The figures count entries to each stack, not time.");
    cg_profile_caveat(reading->profile, "A name's file is that of the call, not of the function.");
    return cg_folded_read_as(reading, "calls", master_of_frame);
}

static bool sniff(cg_span head)
{
    return cg_sjsonnet_is_text(head) || is_folded(head) || cg_sjsonnet_is_driver_report(head);
}

static bool starts_with_a_stack(cg_span head)
{
    cg_span line = cg_span_take_line(&head), stack, count;
    uint64_t entries;
    return cg_span_cut_last(line, " ", &stack, &count) && cg_span_to_u64(count, &entries) &&
           (cg_span_ends(stack, ")") || cg_span_find(stack, "std."));
}

static bool read_sjsonnet(cg_reading *reading)
{
    cg_span head = cg_input_head(reading->input);
    bool text = cg_sjsonnet_is_text(head);
    if (!text && !cg_sjsonnet_is_driver_report(head) &&
        (is_folded(head) || starts_with_a_stack(head)))
        return read_folded(reading);
    reading->profile->noun = "expression";
    return text ? cg_sjsonnet_read_text(reading) : cg_sjsonnet_read_driver_report(reading);
}

const cg_format cg_sjsonnet_format = {.name = "sjsonnet",
                                      .description = "sjsonnet --profile, or its RunProfiler",
                                      .family = CG_FAMILY_CONTAINMENT,
                                      .sniff = sniff,
                                      .read = read_sjsonnet};
