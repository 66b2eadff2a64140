/* Most of a sample's text has been seen before. It is taken a stretch at a time, and a memo of
 * where a stretch led from a stack saves both parsing it and following it through the tree. */
#include "formats/speedscope/skim.h"

#include "formats/input/json.h"

enum { STRETCH_BYTES = 48, FEWEST_MEMOS = 1 << 10, MOST_MEMOS = 1 << 18, BATCH = 8 };

/* A later memo in the same slot replaces an earlier one. */
typedef struct cg_scope_memo {
    cg_id from, to; /* `to` is the empty stack in an unused one */
    uint64_t hash;  /* of the text, which 64 bits tell from the few others that follow `from` */
} memo;

typedef struct {
    cg_span text;
    uint64_t hash;
    memo *memo;
} stretch;

/* CG_NONE unless the text is indices between commas. */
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

static cg_id recall_or_follow(cg_scope_stacks *stacks, cg_id stack, stretch next,
                              uint64_t frame_count)
{
    memo *known = next.memo;
    if (known->hash == next.hash && known->from == stack && known->to != CG_SCOPE_EMPTY_STACK)
        return known->to;
    cg_id reached = follow(stacks, stack, next.text, frame_count);
    if (reached != CG_NONE)
        *known = (memo){stack, reached, next.hash};
    return reached;
}

/* Removes what precedes the last comma within a stretch's reach. Empty if there is none. */
static cg_span take_stretch(cg_span *indices)
{
    const char *start = indices->data, *end = cg_span_end(*indices);
    const char *stop =
        indices->length <= STRETCH_BYTES ? end : memrchr(start, ',', STRETCH_BYTES + 1);
    *indices = cg_span_between(stop && stop < end ? stop + 1 : end, end);
    return cg_span_between(start, stop ? stop : start);
}

/* A memo is found by the text so far, not by the stack, so that several can be fetched at once. */
static cg_id stack_of(cg_scope_skimmer *skimmer, cg_span indices, uint64_t frame_count)
{
    cg_id stack = CG_SCOPE_EMPTY_STACK;
    for (uint64_t hash_so_far = 0; indices.length && stack != CG_NONE;) {
        stretch batch[BATCH];
        size_t count = 0;
        for (; count < BATCH && indices.length; count++) {
            cg_span text = take_stretch(&indices);
            uint64_t hash = cg_hash_bytes(text);
            hash_so_far = cg_hash_mix(hash_so_far, hash);
            batch[count] =
                (stretch){text, hash, &skimmer->memos[hash_so_far & (skimmer->memo_count - 1)]};
            __builtin_prefetch(batch[count].memo);
        }
        for (size_t i = 0; i < count && stack != CG_NONE; i++)
            stack = recall_or_follow(skimmer->stacks, stack, batch[i], frame_count);
    }
    return stack;
}

/* The table grows with the tree, so that a small file does not pay for a large one. */
static void fit_memos(cg_scope_skimmer *skimmer)
{
    if (skimmer->memo_count >= CG_MIN(skimmer->stacks->entries.count, MOST_MEMOS))
        return;
    free(skimmer->memos);
    skimmer->memo_count = CG_MAX(16 * skimmer->memo_count, FEWEST_MEMOS);
    skimmer->memos = CG_NEW(memo, skimmer->memo_count);
}

cg_id cg_scope_skim_sample(cg_scope_skimmer *skimmer, cg_span *rest, uint64_t frame_count)
{
    /* An index and its comma take two bytes, so no stack within this reach is too deep. */
    size_t reach = CG_MIN(rest->length, (size_t)2 * CG_MAX_STACK_DEPTH);
    const char *end = cg_span_starts(*rest, "[") ? memchr(rest->data, ']', reach) : NULL;
    if (!end || end[-1] == ',' || !cg_span_starts(cg_span_between(end, cg_span_end(*rest)), "],"))
        return CG_NONE;
    fit_memos(skimmer);
    cg_id stack = stack_of(skimmer, cg_span_between(rest->data + 1, end), frame_count);
    if (stack != CG_NONE)
        *rest = cg_span_between(end + 2, cg_span_end(*rest));
    return stack;
}
