#include "formats/perf/stack.h"

#define GLIBC "libc.so.6"

void cg_perf_stack_free(cg_perf_stack *stack)
{
    cg_frame_namer_free(&stack->namer);
    cg_pool_free(&stack->texts);
    cg_numbering_free(&stack->symbol_ids);
    free(stack->entries.items);
    free(stack->symbols.items);
    free(stack->frames.items);
}

static cg_id symbol_id(cg_perf_stack *stack, cg_id name, cg_id object)
{
    cg_id id = cg_numbering_add(&stack->symbol_ids, cg_pair(name, object));
    if (id == stack->symbols.count)
        CG_PUSH(stack->symbols, (cg_perf_symbol){name, object, CG_NONE, 0});
    return id;
}

cg_perf_entry cg_perf_stack_entry(cg_perf_stack *stack, const cg_perf_frame *frame)
{
    bool inlined = cg_span_is(frame->object, "inlined");
    stack->has_inlined |= inlined;
    cg_id name = cg_pool_add(&stack->texts, frame->symbol);
    cg_id object = cg_pool_add(&stack->texts, inlined ? (cg_span){0} : frame->object);
    return (cg_perf_entry){symbol_id(stack, name, object), inlined, frame->address};
}

/* The files that hold JIT symbols are named after the process, so they differ in every run. */
static cg_span tidy_object(cg_span object)
{
    cg_span_take_suffix(&object, " (deleted)");
    cg_span file = cg_span_base_name(object);
    if ((cg_span_starts(file, "perf-") && cg_span_ends(file, ".map")) ||
        (cg_span_starts(file, "jitted-") && cg_span_ends(file, ".so")) ||
        cg_span_starts(object, "[JIT] tid "))
        return cg_span_of("[jit]");
    return object;
}

/* Java agents write "La/B;::f->La/C;::g" for g inlined into f. */
static void name_symbol(cg_perf_stack *stack, cg_perf_symbol *symbol)
{
    cg_span rest = stack->texts.strings.items[symbol->name];
    cg_function function = {.module = stack->texts.strings.items[symbol->object]};
    bool tidy = !stack->namer.reading->options->raw_names;
    if (cg_span_is(function.module, CG_UNKNOWN_SYMBOL))
        function.module.length = 0;
    if (tidy)
        function.module = tidy_object(function.module);
    bool is_chain = tidy && cg_span_starts(rest, "L") && cg_span_find(rest, ";::");
    symbol->first_frame = (cg_id)stack->frames.count;
    for (bool more = true; more && symbol->frame_count <= CG_MAX_STACK_DEPTH;) {
        function.name = rest;
        more = is_chain && cg_span_cut(rest, "->", &function.name, &rest);
        cg_frame frame = cg_frame_of_symbol(&stack->namer, function);
        if (symbol->frame_count++)
            frame.kind = CG_EDGE_INLINE;
        CG_PUSH(stack->frames, frame);
    }
}

/* The object of a real frame. perf may name none (formats/perf/orphans.h), notably in much of
 * glibc, which is then known by the frame's name, or by a caller in glibc close by. */
static cg_id object_of_host(cg_perf_stack *stack, const cg_perf_entry *host,
                            const cg_perf_entry *caller, cg_id callers_object)
{
    enum { CLOSE_BY = 32768 };
    const cg_perf_symbol *symbol = &stack->symbols.items[host->symbol];
    if (!host->inlined)
        return symbol->object;
    const cg_span *texts = stack->texts.strings.items;
    if (caller && host->address - caller->address + CLOSE_BY < (uint64_t)2 * CLOSE_BY &&
        cg_span_is(cg_span_base_name(texts[callers_object]), GLIBC))
        return callers_object;
    cg_span name = texts[symbol->name];
    if (cg_span_starts(name, "__GI_") || cg_span_starts(name, "__libc_"))
        return cg_pool_add(&stack->texts, cg_span_of(GLIBC));
    return symbol->object;
}

/* When the innermost inlined function has no linker name, perf prints the real frame in its place,
 * and the real one as inlined. That would read as recursion, so the real frame is put back. */
static void restore_real_frames(cg_perf_stack *stack)
{
    cg_perf_entry *entries = stack->entries.items;
    size_t kept = 0;
    for (size_t at = 0, end; at < stack->entries.count; at = end) {
        for (end = at + 1; end < stack->entries.count && entries[end].inlined &&
                           entries[end].address == entries[at].address;)
            end++;
        bool is_recursion =
            end < stack->entries.count && entries[end].address == entries[at].address;
        if (!entries[at].inlined && end > at + 1 && !is_recursion)
            entries[end - 1] = entries[at++];
        while (at < end)
            entries[kept++] = entries[at++];
    }
    stack->entries.count = kept;
}

bool cg_perf_stack_finish(cg_perf_stack *stack, cg_samples *samples)
{
    if (stack->has_inlined && !stack->namer.reading->options->raw_names)
        restore_real_frames(stack);
    cg_samples_start(samples, 0);
    const cg_perf_entry *host = NULL; /* the outermost frame at the current address */
    cg_id object = CG_NONE;
    while (stack->entries.count) {
        const cg_perf_entry *entry = &stack->entries.items[--stack->entries.count];
        if (!entry->inlined || !host || host->address != entry->address) {
            object = object_of_host(stack, entry, host, object);
            host = entry;
        }
        cg_id id = entry->symbol;
        if (entry->inlined)
            id = symbol_id(stack, stack->symbols.items[id].name, object);
        cg_perf_symbol *symbol = &stack->symbols.items[id];
        if (symbol->first_frame == CG_NONE)
            name_symbol(stack, symbol);
        for (cg_id i = 0; i < symbol->frame_count; i++) {
            cg_frame frame = stack->frames.items[symbol->first_frame + i];
            if (entry != host)
                frame.kind = CG_EDGE_INLINE;
            if (!cg_samples_enter(samples, frame))
                return false;
        }
    }
    return true;
}
