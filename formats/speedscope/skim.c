/* Most of a sample's text has been seen before. It is hashed a block at a time, and a memo of where
 * the longest known start led saves both parsing that start and following it through the tree. */
#include "formats/speedscope/skim.h"

#include "formats/input/json.h"

/* The memos of a batch of samples are fetched from memory together. */
enum { BLOCK = CG_HASH_BLOCK_BYTES, BATCH = 32, LIKELY_BLOCKS = 6, FEWEST_MEMOS = 1 << 11 };

/* A later memo in the same slot replaces an earlier one. */
typedef struct cg_scope_memo {
    uint64_t hash;   /* of a sample's text up to the end of a block; 64 bits tell them apart */
    cg_id stack;     /* of the indices that end within that text */
    uint32_t length; /* of those indices, each with its comma or bracket; 0 in an unused memo */
} memo;

typedef struct {
    cg_span text;              /* from after the opening bracket to after the closing one */
    size_t first_hash, blocks; /* the last block may be short */
} sample;

void cg_scope_skimmer_free(cg_scope_skimmer *skimmer)
{
    free(skimmer->memos);
    free(skimmer->hashes.items);
}

static memo *slot_of(const cg_scope_skimmer *skimmer, uint64_t hash)
{
    return &skimmer->memos[hash & (skimmer->memo_count - 1)];
}

/* The table grows with the tree, so that a small file does not pay for a large one. */
static void fit_memos(cg_scope_skimmer *skimmer)
{
    enum { STACKS_FOR_A_MEMO = 6, GROWTH = 4 };
    size_t old_count = skimmer->memo_count;
    if (old_count > skimmer->stacks->entries.count / STACKS_FOR_A_MEMO)
        return;
    memo *old = skimmer->memos;
    skimmer->memo_count = CG_MAX(GROWTH * old_count, FEWEST_MEMOS);
    skimmer->memos = CG_NEW(memo, skimmer->memo_count);
    for (size_t i = 0; i < old_count; i++) {
        if (old[i].length)
            *slot_of(skimmer, old[i].hash) = old[i];
    }
    free(old);
}

/* Removes "[...],", and gives what follows the opening bracket, up to the comma. */
static bool take_sample(cg_span *rest, cg_span *text)
{
    /* An index and its comma take two bytes, so no stack within this reach is too deep. */
    size_t reach = CG_MIN(rest->length, (size_t)2 * CG_MAX_STACK_DEPTH);
    const char *end = cg_span_starts(*rest, "[") ? memchr(rest->data, ']', reach) : NULL;
    /* Digits are read eight bytes at a time. */
    if (!end || cg_span_end(*rest) - end < 8 || end[1] != ',')
        return false;
    *text = cg_span_between(rest->data + 1, end + 1);
    *rest = cg_span_between(end + 2, cg_span_end(*rest));
    return true;
}

static sample hash_sample(cg_scope_skimmer *skimmer, cg_span text)
{
    size_t first = skimmer->hashes.count, blocks = (text.length + BLOCK - 1) / BLOCK;
    CG_RESERVE(skimmer->hashes, first + blocks);
    skimmer->hashes.count += blocks;
    uint64_t *hashes = skimmer->hashes.items + first;
    cg_hash_prefixes(text, hashes);
#pragma GCC unroll 8
    for (size_t back = 1; back <= LIKELY_BLOCKS; back++)
        __builtin_prefetch(slot_of(skimmer, hashes[blocks - CG_MIN(back, blocks)]));
    return (sample){text, first, blocks};
}

/* The stack of the longest start that the last few memos know, or else the empty one. It takes no
 * branch, so that the processor can wait for the memos of many samples at once. */
static cg_id guess_start(const cg_scope_skimmer *skimmer, const sample *sought)
{
    const uint64_t *hashes = skimmer->hashes.items + sought->first_hash;
    cg_id stack = CG_SCOPE_EMPTY_STACK;
#pragma GCC unroll 8
    for (size_t back = LIKELY_BLOCKS; back > 0; back--) {
        uint64_t hash = hashes[sought->blocks - CG_MIN(back, sought->blocks)];
        const memo *slot = slot_of(skimmer, hash);
        stack ^= (stack ^ slot->stack) & -(cg_id)(slot->hash == hash);
    }
    return stack;
}

/* The longest known start. Its length is checked, since hashes can be made to collide. */
static memo recall(const cg_scope_skimmer *skimmer, const sample *sought)
{
    const uint64_t *hashes = skimmer->hashes.items + sought->first_hash;
    for (size_t block = sought->blocks; block-- > 0;) {
        const memo *slot = slot_of(skimmer, hashes[block]);
        if (slot->hash == hashes[block] && slot->length <= sought->text.length)
            return *slot;
    }
    return (memo){0, CG_SCOPE_EMPTY_STACK, 0};
}

/* The stack of a sample, with a memo for each new block; CG_NONE unless it is indices between
 * commas. The stacks that it has added by then are those that the general parser will add. */
static cg_id read_sample(cg_scope_skimmer *skimmer, const sample *read, uint64_t frame_count)
{
    const uint64_t *hashes = skimmer->hashes.items + read->first_hash;
    const char *text = read->text.data;
    size_t length = read->text.length, mask = skimmer->memo_count - 1;
    memo *memos = skimmer->memos;
    cg_scope_stacks *stacks = skimmer->stacks;
    memo known = recall(skimmer, read);
    cg_id stack = known.stack;
    cg_scope_stacks_reserve(stacks, length / 2);
    for (size_t at = known.length; at < length;) {
        uint64_t index;
        size_t digits = cg_json_read_digits(text + at, &index), end = at + digits;
        if (!digits || index >= frame_count || ((text[at] == '0') & (digits > 1)) ||
            ((text[end] != ',') & (end + 1 != length)))
            return CG_NONE;
        stack = cg_scope_stack_below(stacks, stack, (cg_id)index);
        at = end + 1;
        uint64_t hash = hashes[end / BLOCK];
        memos[hash & mask] = (memo){hash, stack, (uint32_t)at};
    }
    return stack;
}

/* In two rounds, since the second needs what the first fetches. */
CG_PREFETCHER void prefetch_stacks(const cg_scope_skimmer *skimmer, const sample *batch,
                                   size_t count)
{
    enum { LINES = 2, BLOCK_INDICES = BLOCK / 4 + 1 };
    cg_id starts[BATCH];
    for (size_t i = 0; i < count; i++) {
        starts[i] = guess_start(skimmer, &batch[i]);
        cg_scope_prefetch(skimmer->stacks, starts[i], LINES);
    }
    for (size_t i = 0; i < count; i++)
        cg_scope_prefetch_branches(skimmer->stacks, starts[i], BLOCK_INDICES);
}

size_t cg_scope_skim_samples(cg_scope_skimmer *skimmer, cg_span text, uint64_t frame_count,
                             cg_id_list *leaves)
{
    cg_span rest = text, next;
    /* The first is alone, so that a file whose samples all fail here loses little. */
    for (size_t wanted = 1, count = 1; count; wanted = BATCH) {
        sample batch[BATCH];
        fit_memos(skimmer);
        skimmer->hashes.count = 0;
        for (count = 0; count < wanted && take_sample(&rest, &next); count++)
            batch[count] = hash_sample(skimmer, next);
        prefetch_stacks(skimmer, batch, count);
        for (size_t i = 0; i < count; i++) {
            cg_id stack = read_sample(skimmer, &batch[i], frame_count);
            if (stack == CG_NONE)
                return (size_t)(batch[i].text.data - 1 - text.data);
            CG_PUSH(*leaves, stack);
        }
    }
    return text.length - rest.length;
}
