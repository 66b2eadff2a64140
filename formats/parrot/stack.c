#include "formats/parrot/stack.h"

enum { BUCKETS = 1 << 14 };

cg_parrot_op_kind cg_parrot_op_kind_of(cg_span op)
{
    static const struct {
        const char *name;
        cg_parrot_op_kind kind;
    } ops[] = {
        {"invokecc", CG_PARROT_CALL},       {"invoke", CG_PARROT_CALL},
        {"callmethodcc", CG_PARROT_CALL},   {"callmethod", CG_PARROT_CALL},
        {"tailcall", CG_PARROT_TAIL_CALL},  {"tailcallmethod", CG_PARROT_TAIL_CALL},
        {"returncc", CG_PARROT_RETURN},     {"yield", CG_PARROT_YIELD},
        {"get_results", CG_PARROT_RESULTS},
    };
    for (size_t i = 0; i < CG_COUNT(ops); i++) {
        if (cg_span_is(op, ops[i].name))
            return ops[i].kind;
    }
    return CG_PARROT_PLAIN;
}

void cg_parrot_stack_free(cg_parrot_stack *stack)
{
    free(stack->frames.items);
    free(stack->buckets);
    free(stack->subs.items);
    cg_buffer_free(&stack->keys);
    cg_buffer_free(&stack->scratch);
    cg_pool_free(&stack->files);
    cg_pool_free(&stack->spellings);
}

static cg_parrot_sub add_sub(cg_parrot_stack *stack, const cg_parrot_context *context)
{
    cg_function function = {.name = context->ns, .file = context->file};
    if (cg_span_is(function.file, "(file unknown)"))
        function.file = (cg_span){0};
    function.library =
        cg_span_ends(function.file, "/prt0.pir") || cg_span_find(function.file, "runtime/parrot/");
    cg_id master = cg_reading_master(stack->reading, function);
    cg_span before, after;
    if (cg_span_cut_last(context->ns, ";", &before, &after))
        cg_reading_describe(stack->reading, master, "namespace", before);
    /* Version 1 names the innermost namespace alone. */
    if (stack->version != 1 && cg_span_cut(context->ns, ";", &before, &after))
        cg_reading_describe(stack->reading, master, "language", before);
    return (cg_parrot_sub){master, cg_pool_add(&stack->files, context->file)};
}

static cg_parrot_sub sub_of(cg_parrot_stack *stack, const cg_parrot_context *context)
{
    cg_buffer_truncate(&stack->scratch, 0);
    cg_buffer_add(&stack->scratch, context->ns);
    cg_buffer_add_char(&stack->scratch, '\n');
    cg_buffer_add(&stack->scratch, context->file);
    cg_id spelling = cg_pool_add(&stack->spellings, cg_buffer_span(&stack->scratch));
    if (spelling == stack->subs.count)
        CG_PUSH(stack->subs, add_sub(stack, context));
    return stack->subs.items[spelling];
}

typedef struct {
    cg_span sub, ctx;
    uint64_t hash;
} frame_key;

static frame_key key_of(cg_span sub, cg_span ctx)
{
    return (frame_key){sub, ctx, cg_hash_mix(cg_hash_bytes(sub), cg_hash_bytes(ctx))};
}

static bool has_ctx(const cg_parrot_stack *stack, const cg_parrot_frame *frame, cg_span ctx)
{
    const char *key = cg_buffer_text(&stack->keys) + frame->key_start;
    return cg_span_equal((cg_span){key + frame->sub_length, frame->ctx_length}, ctx);
}

/* The topmost frame with this key, or CG_NONE. */
static cg_id find(const cg_parrot_stack *stack, frame_key key)
{
    cg_id at = stack->buckets[key.hash % BUCKETS];
    for (; at != CG_NONE; at = stack->frames.items[at].shadowed) {
        const cg_parrot_frame *frame = &stack->frames.items[at];
        cg_span sub = {cg_buffer_text(&stack->keys) + frame->key_start, frame->sub_length};
        if (frame->hash == key.hash && cg_span_equal(sub, key.sub) &&
            has_ctx(stack, frame, key.ctx))
            break;
    }
    return at;
}

static void pop_to(cg_parrot_stack *stack, size_t depth)
{
    while (stack->frames.count > depth) {
        const cg_parrot_frame *frame = &stack->frames.items[--stack->frames.count];
        stack->buckets[frame->hash % BUCKETS] = frame->shadowed;
        cg_buffer_truncate(&stack->keys, frame->key_start);
    }
}

/* When costs are kept by line, many ops add a copy, so the runloop's number is formatted once and
 * then reused. */
static void note_runloop(cg_parrot_stack *stack, cg_id copy)
{
    cg_profile *profile = stack->reading->profile;
    if (stack->last_marked.number != stack->runloop + 1) {
        stack->last_marked.number = stack->runloop + 1;
        cg_buffer_truncate(&stack->scratch, 0);
        cg_buffer_format(&stack->scratch, "%u", stack->last_marked.number);
        stack->last_marked.text = cg_profile_text_id(profile, cg_buffer_span(&stack->scratch));
        stack->last_marked.attribute = cg_profile_attribute(profile, "runloop");
    }
    cg_profile_offer_value(profile,
                           &profile->attributes.items[stack->last_marked.attribute].of_copy, copy,
                           stack->last_marked.text);
}

static cg_id place(cg_parrot_stack *stack, cg_id caller, cg_id master, cg_id line)
{
    size_t known_copies = stack->reading->profile->copies.count;
    cg_frame frame = {.master = master, .line = line};
    cg_id copy = cg_samples_place(&stack->samples, caller, frame);
    if (copy == known_copies)
        note_runloop(stack, copy);
    return copy;
}

void cg_parrot_stack_run_line(cg_parrot_stack *stack, uint32_t line)
{
    cg_parrot_frame *frame = &stack->frames.items[stack->frames.count - 1];
    if (line != frame->line && stack->reading->options->want_lines) {
        const cg_profile *profile = stack->reading->profile;
        /* An op on an unknown line is given the file's name. That keeps it apart from the sub's
         * entry, which is shown on the sub's first line. */
        const char *file = line ? NULL : profile->masters.items[frame->master].file;
        frame->copy = place(stack, profile->copies.items[frame->copy].parent, frame->master,
                            cg_reading_line(stack->reading, cg_span_of(file), line));
    }
    frame->line = line;
}

static bool push(cg_parrot_stack *stack, const cg_parrot_context *context, frame_key key)
{
    cg_reading *reading = stack->reading;
    cg_profile *profile = reading->profile;
    const cg_parrot_frame *caller =
        stack->frames.count ? &stack->frames.items[stack->frames.count - 1] : NULL;
    cg_parrot_sub sub = sub_of(stack, context);
    cg_parrot_frame frame = {
        .copy = place(stack, caller ? caller->copy : CG_NONE, sub.master, 0),
        .master = sub.master,
        .file = sub.file,
        .line = UINT32_MAX, /* no op has run yet */
        .hash = key.hash,
        .key_start = stack->keys.length,
        .sub_length = key.sub.length,
        .ctx_length = key.ctx.length,
        .shadowed = stack->buckets[key.hash % BUCKETS],
    };
    if (frame.copy == CG_NONE)
        return false;
    cg_buffer_add(&stack->keys, key.sub);
    cg_buffer_add(&stack->keys, key.ctx);
    stack->buckets[key.hash % BUCKETS] = (cg_id)stack->frames.count;
    CG_PUSH(stack->frames, frame);
    return cg_reading_add(reading, &profile->copy_calls, frame.copy, 1) &&
           cg_reading_charge(reading, CG_PARROT_CALLS, frame.copy, 1);
}

static bool leaves_frame(cg_parrot_op_kind op)
{
    return op == CG_PARROT_RETURN || op == CG_PARROT_YIELD || op == CG_PARROT_TAIL_CALL;
}

/* Pops frames before a new one is pushed: all of them if a new runloop starts, or else the top one
 * if it was left. */
static void unwind(cg_parrot_stack *stack, bool left)
{
    if (stack->runloop_ended) {
        pop_to(stack, 0);
        stack->runloop++;
    } else if (left && stack->frames.count) {
        pop_to(stack, stack->frames.count - 1);
    }
}

bool cg_parrot_stack_switch(cg_parrot_stack *stack, const cg_parrot_context *context)
{
    if (!stack->buckets)
        stack->buckets = cg_ids_new(BUCKETS);
    bool canonical = cg_span_is(context->sub, "0x3") && cg_span_is(context->ctx, "0x3");
    frame_key key = key_of(canonical ? context->ns : context->sub, context->ctx);
    cg_id found;
    if (canonical) { /* addresses are all equal, so use the name and the latest op */
        cg_profile_caveat(stack->reading->profile,
                          "The trace is canonical: every op has the time 1, whatever it took.");
        unwind(stack, leaves_frame(stack->last));
        bool calls = stack->last == CG_PARROT_CALL || stack->last == CG_PARROT_TAIL_CALL;
        found = calls ? CG_NONE : find(stack, key);
    } else {
        size_t depth = stack->frames.count;
        found = find(stack, key);
        if (found == CG_NONE)
            unwind(stack,
                   leaves_frame(stack->last) ||
                       (depth && has_ctx(stack, &stack->frames.items[depth - 1], context->ctx)));
    }
    stack->runloop_ended = false;
    if (found == CG_NONE)
        return push(stack, context, key);
    pop_to(stack, (size_t)found + 1);
    return true;
}
