#include "formats/stacks/frame.h"

#include "formats/input/hex.h"
#include "formats/names/tracer.h"

void cg_stacks_lines_free(cg_stacks_lines *lines)
{
    cg_frame_namer_free(&lines->namer);
    cg_pool_free(&lines->texts);
    free(lines->parsed.items);
    free(lines->frames.items);
}

cg_span cg_stacks_unquote(cg_span text)
{
    if (cg_span_ends(text, "'") && cg_span_take(&text, "b'"))
        cg_span_take_suffix(&text, "'");
    return text;
}

static bool is_hex_number(cg_span text)
{
    for (size_t i = 0; i < text.length; i++) {
        if (!cg_is_hex(text.data[i]))
            return false;
    }
    return text.length;
}

bool cg_stacks_is_address(cg_span text)
{
    return cg_span_take(&text, "0x") && is_hex_number(text);
}

/* Removes the address before a symbol, and the object that may then follow it. bpftrace's
 * ustack(perf) prints "7f01 f+12 (object)" after a tab. With -v, bcc pads the address to 16
 * columns, and its libbpf tools print "#1  0x7f01 f+0xc (object+0x1f01)". */
static void take_address(cg_function *function, bool follows_tab)
{
    enum { ADDRESS_COLUMNS = 16 };
    cg_span rest = function->name;
    bool is_numbered = cg_span_take(&rest, "#") && cg_span_take_digits(&rest).length;
    cg_span address = cg_span_take_word(&rest), symbol = cg_span_trim(rest);
    if (!symbol.length || !(is_numbered ? cg_stacks_is_address(address) : is_hex_number(address)))
        return;
    if (is_numbered || follows_tab) {
        function->name = symbol;
        cg_frame_cut_parentheses(symbol, &function->name, &function->module);
        cg_frame_take_offset(&function->module);
    } else if (symbol.data - address.data > ADDRESS_COLUMNS) {
        function->name = symbol;
    }
    if (cg_span_is(function->module, CG_UNKNOWN_SYMBOL))
        function->module.length = 0;
}

/* DTrace's "module`f", or bcc's "f [module]" and "f_[k]". */
static void take_module(cg_function *function)
{
    cg_span module, name;
    if (cg_span_take_suffix(&function->name, "_[k]"))
        function->module = cg_span_of(CG_KERNEL_MODULE);
    if (cg_span_cut(function->name, "`", &module, &name) && module.length && name.length) {
        function->module = module;
        function->name = name;
    } else {
        cg_tracer_take_module(function);
    }
}

/* bpftrace names no module, so there a kernel stack is known by its outermost frame. */
static bool is_kernel(const cg_function *function)
{
    static const char *const modules[] = {CG_KERNEL_MODULE, "kernel",  "mach_kernel",
                                          "unix",           "genunix", "vmlinux"};
    static const char *const entries[] = {"entry_SYS",   "entry_INT80",   "asm_exc_", "asm_sysvec_",
                                          "asm_common_", "ret_from_fork", "el0t_64_", "el0_sync",
                                          "el0_irq",     "0xffff"};
    for (size_t i = 0; i < CG_COUNT(modules); i++) {
        if (cg_span_is(function->module, modules[i]))
            return true;
    }
    for (size_t i = 0; i < CG_COUNT(entries); i++) {
        if (cg_span_starts(function->name, entries[i]))
            return true;
    }
    return false;
}

static cg_span tidy_name(cg_span name)
{
    cg_span suffix;
    cg_span_cut_last(name, " (.llvm.", &name, &suffix);
    return cg_stacks_is_address(name) ? cg_span_of(CG_UNKNOWN_SYMBOL) : name;
}

static void add_frames(cg_stacks_lines *lines, cg_function function, cg_stacks_line *parsed)
{
    cg_reading *reading = lines->namer.reading;
    cg_span rest = reading->options->raw_names ? function.name : tidy_name(function.name);
    for (bool more = true; more && parsed->frame_count <= CG_MAX_STACK_DEPTH;) {
        more = cg_frame_take_java_caller(reading, &rest, &function.name);
        cg_frame frame = cg_frame_of_symbol(&lines->namer, function);
        if (parsed->frame_count++ || parsed->is_inlined)
            frame.kind = CG_EDGE_INLINE;
        if (function.line)
            frame.line = cg_reading_line(reading, (cg_span){0}, function.line);
        CG_PUSH(lines->frames, frame);
    }
}

static cg_stacks_line parse_line(cg_stacks_lines *lines, cg_span line)
{
    cg_stacks_line parsed = {.first_frame = (cg_id)lines->frames.count};
    cg_function function = {.name = cg_span_trim(line)};
    take_address(&function, line.data[0] == '\t');
    function.name = cg_stacks_unquote(function.name);
    parsed.is_inlined = cg_tracer_take_inlined_mark(&function.name);
    if (cg_span_is(function.module, "inlined")) {
        function.module.length = 0;
        parsed.is_inlined = lines->lacks_modules = true;
    }
    if (!cg_tracer_take_source(&function, parsed.is_inlined))
        take_module(&function);
    cg_tracer_take_offset(&function.name);
    parsed.is_kernel = is_kernel(&function);
    function.library = cg_span_is(function.module, CG_KERNEL_MODULE);
    add_frames(lines, function, &parsed);
    return parsed;
}

cg_id cg_stacks_lines_add(cg_stacks_lines *lines, cg_span line)
{
    cg_id id = cg_pool_add(&lines->texts, line);
    if (id == lines->parsed.count)
        CG_PUSH(lines->parsed, parse_line(lines, line));
    return id;
}

bool cg_stacks_lines_enter(const cg_stacks_lines *lines, cg_id id, cg_samples *samples)
{
    const cg_stacks_line *line = &lines->parsed.items[id];
    for (cg_id i = 0; i < line->frame_count; i++) {
        if (!cg_samples_enter(samples, lines->frames.items[line->first_frame + i]))
            return false;
    }
    return true;
}
