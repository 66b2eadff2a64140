/* Most of a sample's text has been seen before. It is taken a stretch at a time, and a memo of
 * where a stretch led from a stack saves both parsing it and following it through the tree. */
#include "formats/speedscope/skim.h"

#include "formats/input/json.h"

enum { STRETCH_BYTES = 55, MEMOS = 1 << 15, BATCH = 8 };

/* A later memo with the same hash replaces an earlier one. */
typedef struct cg_scope_memo {
    cg_id from, to;
    uint8_t length; /* 0 if it is unused */
    char text[STRETCH_BYTES];
} memo;

typedef struct {
    cg_span text;
    memo *memo;
} stretch;

/* CG_NONE unless the stretch is indices between commas. */
static cg_id follow(cg_scope_stacks *stacks, cg_id stack, cg_span text, uint64_t frame_count)
{
    cg_id frames[STRETCH_BYTES];
    size_t count = 0;
    do {
        uint64_t index;
        if (!cg_json_take_count(&text, &index) || index >= frame_count)
            return CG_NONE;
        frames[count++] = (cg_id)index;
    } while (cg_span_take(&text, ","));
    return text.length ? CG_NONE : cg_scope_stack_below(stacks, stack, frames, count);
}

static cg_id recall_or_follow(cg_scope_stacks *stacks, cg_id stack, stretch next, uint64_t frame_count)
{
    memo *known = next.memo;
    if (known->length && known->from == stack &&
        cg_span_equal((cg_span){known->text, known->length}, next.text))
        return known->to;
    cg_id reached = follow(stacks, stack, next.text, frame_count);
    if (reached != CG_NONE) {
        *known = (memo){.from = stack, .to = reached, .length = (uint8_t)next.text.length};
        memcpy(known->text, next.text.data, next.text.length);
    }
    return reached;
}

/* Removes what precedes the last comma within a stretch's reach. Empty if there is none. */
static cg_span take_stretch(cg_span *indices)
{
    const char *start = indices->data, *end = cg_span_end(*indices);
    const char *stop = indices->length <= STRETCH_BYTES ? end : memrchr(start, ',', STRETCH_BYTES + 1);
    *indices = cg_span_between(stop && stop < end ? stop + 1 : end, end);
    return cg_span_between(start, stop ? stop : start);
}

/* A memo is found by the text so far, not by the stack, so that several can be fetched at once. */
static cg_id stack_of(cg_scope_skimmer *skimmer, cg_span indices, uint64_t frame_count)
{
    cg_id stack = CG_SCOPE_EMPTY_STACK;
    for (uint64_t hash = 0; indices.length && stack != CG_NONE;) {
        stretch batch[BATCH];
        size_t count = 0;
        for (; count < BATCH && indices.length; count++) {
            cg_span text = take_stretch(&indices);
            hash = cg_hash_mix(hash, cg_hash_bytes(text));
            batch[count] = (stretch){text, &skimmer->memos[hash % MEMOS]};
            __builtin_prefetch(batch[count].memo);
            __builtin_prefetch(&batch[count].memo->text[STRETCH_BYTES - 1]);
        }
        for (size_t i = 0; i < count && stack != CG_NONE; i++)
            stack = recall_or_follow(skimmer->stacks, stack, batch[i], frame_count);
    }
    return stack;
}

cg_id cg_scope_skim_sample(cg_scope_skimmer *skimmer, cg_span *rest, uint64_t frame_count)
{
    /* An index and its comma take two bytes, so no stack within this reach is too deep. */
    size_t reach = CG_MIN(rest->length, (size_t)2 * CG_MAX_STACK_DEPTH);
    const char *end = cg_span_starts(*rest, "[") ? memchr(rest->data, ']', reach) : NULL;
    if (!end || end[-1] == ',' || !cg_span_starts(cg_span_between(end, cg_span_end(*rest)), "],"))
        return CG_NONE;
    if (!skimmer->memos)
        skimmer->memos = CG_NEW(memo, MEMOS);
    cg_id stack = stack_of(skimmer, cg_span_between(rest->data + 1, end), frame_count);
    if (stack != CG_NONE)
        *rest = cg_span_between(end + 2, cg_span_end(*rest));
    return stack;
}
