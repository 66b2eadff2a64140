#include "formats/perf/stack.h"

#define GLIBC "libc.so.6"

void cg_perf_stack_free(cg_perf_stack *stack)
{
    cg_frame_namer_free(&stack->namer);
    cg_pool_free(&stack->texts);
    cg_numbering_free(&stack->symbol_ids);
    cg_perf_occurrences_free(&stack->occurrences);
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
    cg_id location = 0;
    if (stack->namer.reading->options->want_files)
        location = cg_perf_occurrences_add_location(
            &stack->occurrences, (cg_perf_location){frame->address, frame->offset, CG_NONE, 0});
    return (cg_perf_entry){symbol_id(stack, name, object), location & INT32_MAX, inlined,
                           frame->address};
}

/* "a.c:12", perhaps with " (inlined)"; "??:0", ":0" and "[kernel][ffff]" say nothing. */
void cg_perf_stack_annotate(cg_perf_stack *stack, cg_perf_entry *entry, cg_span line)
{
    if (cg_span_take_suffix(&line, " (inlined)")) {
        entry->inlined = true;
        stack->has_inlined = true;
    }
    cg_span discriminator;
    cg_span_cut(line, " (discriminator ", &line, &discriminator);
    uint32_t number;
    if (!stack->namer.reading->options->want_files || !cg_frame_take_number(&line, ":", &number) ||
        !number || !line.length || cg_span_is(line, "??") || cg_span_starts(line, "ABI:"))
        return;
    cg_perf_location location = stack->occurrences.locations.items[entry->location];
    location.file = cg_pool_add(&stack->texts, line);
    location.line = number;
    entry->location = cg_perf_occurrences_add_location(&stack->occurrences, location) & INT32_MAX;
}

static bool is_in_kernel(const cg_perf_entry *entry)
{
    return entry->address >> 63;
}

static bool is_inlined_into(const cg_perf_entry *entry, const cg_perf_entry *outer)
{
    return entry->inlined && entry->address == outer->address;
}

/* The kernel and `perf script` each stop after 127 frames by default, not counting inlined ones.
 * The kernel's limit covers the whole chain, and that of `perf script` only the user frames that it
 * unwinds. */
cg_perf_ending cg_perf_stack_ending(const cg_perf_stack *stack)
{
    enum { USUAL_MOST_FRAMES = 127 };
    const cg_perf_entry *entries = stack->entries.items;
    size_t count = stack->entries.count, real = 0, in_kernel = 0;
    if (entries[count - 1].address == UINT64_MAX)
        return CG_PERF_RAN_OUT;
    for (size_t i = 0; count >= USUAL_MOST_FRAMES && i < count; i++) {
        if (i + 1 == count || !is_inlined_into(&entries[i], &entries[i + 1]) ||
            entries[i].symbol == entries[i + 1].symbol) {
            real++;
            in_kernel += is_in_kernel(&entries[i]);
        }
    }
    return real == USUAL_MOST_FRAMES || real - in_kernel == USUAL_MOST_FRAMES ? CG_PERF_AT_LIMIT
                                                                              : CG_PERF_UNWOUND;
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

static void name_symbol(cg_perf_stack *stack, cg_perf_symbol *symbol)
{
    cg_span rest = stack->texts.strings.items[symbol->name];
    cg_function function = {.module = stack->texts.strings.items[symbol->object]};
    bool tidy = !stack->namer.reading->options->raw_names;
    if (cg_span_is(function.module, CG_UNKNOWN_SYMBOL))
        function.module.length = 0;
    if (tidy)
        function.module = tidy_object(function.module);
    symbol->first_frame = (cg_id)stack->frames.count;
    for (bool more = true; more && symbol->frame_count <= CG_MAX_STACK_DEPTH;) {
        more = cg_frame_take_java_caller(stack->namer.reading, &rest, &function.name);
        cg_frame frame = cg_frame_of_symbol(&stack->namer, function);
        if (symbol->frame_count++)
            frame.kind = CG_EDGE_INLINE;
        CG_PUSH(stack->frames, frame);
    }
}

/* The object of a real frame. perf sometimes prints none (see formats/perf/inlined.h), most often
 * in glibc. We recognize glibc by the frame's name, or by a caller in glibc at a nearby address. */
static cg_id object_of_real_frame(cg_perf_stack *stack, const cg_perf_entry *real,
                                  const cg_perf_entry *caller, cg_id callers_object)
{
    enum { CLOSE_BY = 32768 };
    const cg_perf_symbol *symbol = &stack->symbols.items[real->symbol];
    if (!real->inlined)
        return symbol->object;
    const cg_span *texts = stack->texts.strings.items;
    if (caller && real->address - caller->address + CLOSE_BY < (uint64_t)2 * CLOSE_BY &&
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
        if (!entries[at].inlined && end > at + 1 && !is_recursion) {
            entries[end - 1].symbol = entries[at].symbol;
            entries[end - 1].inlined = false;
            entries[at + 1].location = entries[at].location; /* the line that was running */
            at++;
        }
        while (at < end)
            entries[kept++] = entries[at++];
    }
    stack->entries.count = kept;
}

static bool is_same_frame(const cg_perf_entry *a, const cg_perf_entry *b)
{
    return a->address == b->address && a->symbol == b->symbol;
}

/* perf prints a frame twice if the compiler split the function and inlined one part back into the
 * other, which is common in glibc. Recursion also repeats an address, but only that of a call. So a
 * pair is one frame if the program was running at that address, or if it is a function of glibc,
 * unless its caller shows that the function does recurse. */
static bool is_printed_twice(const cg_perf_stack *stack, size_t at, uint64_t running_address)
{
    const cg_perf_entry *entry = &stack->entries.items[at];
    if (!is_same_frame(entry, entry + 1) || (at && is_same_frame(entry, entry - 1)) ||
        (at + 2 < stack->entries.count && entry[2].symbol == entry->symbol))
        return false;
    cg_span name = stack->texts.strings.items[stack->symbols.items[entry->symbol].name];
    return entry->address == running_address || cg_span_starts(name, "__GI_");
}

static void drop_frames_printed_twice(cg_perf_stack *stack)
{
    cg_perf_entry *entries = stack->entries.items;
    size_t first = 0;
    while (first < stack->entries.count && is_in_kernel(&entries[first]))
        first++;
    size_t kept = first;
    for (size_t at = first; at < stack->entries.count; at++) {
        bool is_pair =
            at + 1 < stack->entries.count && is_printed_twice(stack, at, entries[first].address);
        entries[kept] = entries[at];
        if (is_pair)
            entries[kept].inlined = entries[++at].inlined;
        kept++;
    }
    stack->entries.count = kept;
}

/* Records where the frame is, and returns its stand-in line. A frame counts as a caller if it has a
 * callee, unless that is in the kernel, which may have interrupted it anywhere. */
static cg_id line_of_entry(cg_perf_stack *stack, const cg_perf_entry *entry,
                           const cg_perf_entry *real, cg_id master)
{
    const cg_perf_entry *first = stack->entries.items, *innermost = entry;
    while (innermost > first && is_inlined_into(innermost - 1, innermost))
        innermost--;
    const cg_perf_symbol *symbol = &stack->symbols.items[real->symbol];
    cg_perf_occurrence occurrence = {entry->location,          master, symbol->name, symbol->object,
                                     (uint32_t)(real - entry), 0};
    if (entry == innermost)
        occurrence.flags |= CG_PERF_INNERMOST;
    if (innermost > first && !is_in_kernel(innermost - 1))
        occurrence.flags |= CG_PERF_CALLER;
    if (real->inlined)
        occurrence.flags |= CG_PERF_NO_OBJECT;
    return cg_perf_occurrences_add(&stack->occurrences, stack->namer.reading, occurrence);
}

CG_INLINE bool enter_symbol(cg_perf_stack *stack, cg_samples *samples, cg_id id,
                            const cg_perf_entry *entry, const cg_perf_entry *real)
{
    cg_perf_symbol *symbol = &stack->symbols.items[id];
    if (symbol->first_frame == CG_NONE)
        name_symbol(stack, symbol);
    for (cg_id i = 0; i < symbol->frame_count; i++) {
        cg_frame frame = stack->frames.items[symbol->first_frame + i];
        if (entry != real)
            frame.kind = CG_EDGE_INLINE;
        if (stack->namer.reading->options->want_files && i + 1 == symbol->frame_count)
            frame.line = line_of_entry(stack, entry, real, frame.master);
        if (!cg_samples_enter(samples, frame))
            return false;
    }
    return true;
}

/* The fast path for stacks without inlining, where most of the reading time goes. */
static bool enter_real_frames(cg_perf_stack *stack, cg_samples *samples)
{
    const cg_perf_entry *first = stack->entries.items;
    const cg_perf_symbol *symbols = stack->symbols.items;
    for (size_t at = stack->entries.count; at-- > 0;) {
        const cg_perf_entry *entry = &first[at];
        const cg_perf_symbol *symbol = &symbols[entry->symbol];
        if (!(symbol->frame_count == 1
                  ? cg_samples_enter(samples, stack->frames.items[symbol->first_frame])
                  : enter_symbol(stack, samples, entry->symbol, entry, entry)))
            return false;
    }
    return true;
}

static bool enter_any_frames(cg_perf_stack *stack, cg_samples *samples)
{
    const cg_perf_entry *real = NULL; /* the outermost frame at the current address */
    cg_id object = CG_NONE;
    for (size_t at = stack->entries.count; at-- > 0;) {
        const cg_perf_entry *entry = &stack->entries.items[at];
        if (!real || !is_inlined_into(entry, real)) {
            object = object_of_real_frame(stack, entry, real, object);
            real = entry;
        }
        cg_id id = entry->symbol;
        if (entry->inlined && !stack->is_exact) /* perf's text omits its object */
            id = symbol_id(stack, stack->symbols.items[id].name, object);
        if (!enter_symbol(stack, samples, id, entry, real))
            return false;
    }
    return true;
}

bool cg_perf_stack_finish(cg_perf_stack *stack, cg_samples *samples)
{
    const cg_read_options *options = stack->namer.reading->options;
    bool needs_repair = !stack->is_exact && !options->raw_names;
    if (needs_repair && stack->has_inlined)
        restore_real_frames(stack);
    if (needs_repair)
        drop_frames_printed_twice(stack);
    cg_samples_start(samples, 0);
    bool ok = stack->has_inlined || options->want_files ? enter_any_frames(stack, samples)
                                                        : enter_real_frames(stack, samples);
    stack->entries.count = 0;
    return ok;
}
