#include "formats/names/tracer.h"

#include "formats/names/frame.h"

bool cg_tracer_take_inlined_mark(cg_span *name)
{
    return cg_span_take(name, "[inlined] ");
}

bool cg_tracer_take_offset(cg_span *name)
{
    uint32_t offset;
    return cg_frame_take_offset(name) || cg_frame_take_number(name, "+", &offset);
}

static bool ends_in_offset(cg_span name)
{
    return cg_tracer_take_offset(&name);
}

/* Both sides may hold an @ of their own, as "memcpy@plt" and the path of a Go module do. */
bool cg_tracer_take_source(cg_function *function, bool is_inlined)
{
    cg_span text = function->name, part;
    uint32_t line;
    if (!cg_frame_take_number(&text, ":", &line))
        return false;
    for (cg_span file = text; cg_span_cut(file, "@", &part, &file);) {
        if (is_inlined || ends_in_offset(part)) {
            function->name = cg_span_between(text.data, cg_span_end(part));
            function->file = file;
            function->line = line;
            return true;
        }
    }
    return false;
}

bool cg_tracer_take_module(cg_function *function)
{
    cg_span text = function->name, name, module;
    if (!cg_span_take_suffix(&text, "]") || !cg_span_cut_last(text, " [", &name, &module) ||
        !(ends_in_offset(name) || cg_span_is(name, CG_UNKNOWN_SYMBOL)))
        return false;
    function->name = name;
    function->module = cg_span_is(module, "kernel") ? cg_span_of(CG_KERNEL_MODULE) : module;
    return true;
}
