#include "formats/speedscope/stacks.h"

#include "formats/input/json.h"

/* A sample's text is read in blocks. An index belongs to the block in which it starts, and a window
 * is a block with enough of the following text to hold the end of its last index. */
enum { BLOCK_BYTES = 40, WINDOW_BYTES = BLOCK_BYTES + sizeof(uint64_t) };
enum { CACHE_BITS = 15, CACHE_SIZE = 1 << CACHE_BITS };

/* Most samples start with the same long text as earlier ones. Remembering what each block did saves
 * parsing it again and following it through the tree, which would more than double the time. */
typedef struct cg_speedscope_step {
    cg_id from, to;    /* the stacks before and after the block; `to` is 0 in an unused entry */
    uint32_t overhang; /* how far the last index and its comma reach into the next block */
    char window[WINDOW_BYTES];
} step;

void cg_speedscope_stacks_init(cg_speedscope_stacks *stacks)
{
    *stacks = (cg_speedscope_stacks){.cache = CG_NEW(step, CACHE_SIZE)};
    CG_PUSH(stacks->nodes, (cg_speedscope_stack){CG_NONE, CG_NONE});
}

void cg_speedscope_stacks_finish(cg_speedscope_stacks *stacks)
{
    free(stacks->index.slots);
    free(stacks->cache);
    *stacks = (cg_speedscope_stacks){.nodes = stacks->nodes};
}

void cg_speedscope_stacks_free(cg_speedscope_stacks *stacks)
{
    cg_speedscope_stacks_finish(stacks);
    free(stacks->nodes.items);
}

static inline bool is_call(cg_speedscope_stack node, cg_id caller, cg_id frame)
{
    return node.caller == caller && node.frame == frame;
}

CG_INLINE cg_id stack_below(cg_speedscope_stacks *stacks, cg_id caller, cg_id frame)
{
    cg_id added = (cg_id)stacks->nodes.count;
    if (caller + 1 < added) {
        if (is_call(stacks->nodes.items[caller + 1], caller, frame))
            return caller + 1;
        cg_probe probe = cg_index_probe(&stacks->index, cg_hash_mix(caller, frame));
        for (cg_id id; (id = cg_probe_next(&probe)) != CG_NONE;) {
            if (is_call(stacks->nodes.items[id], caller, frame))
                return id;
        }
        cg_probe_insert(&probe, added);
    }
    CG_PUSH(stacks->nodes, (cg_speedscope_stack){caller, frame});
    return added;
}

cg_id cg_speedscope_stack_below(cg_speedscope_stacks *stacks, cg_id caller, cg_id frame)
{
    return stack_below(stacks, caller, frame);
}

/* Adds a block to the hash of the text before it. The hash only selects a cache entry. It does not
 * depend on earlier entries, so an entry can be fetched before it is needed. */
static inline uint64_t hash_block(uint64_t hash, cg_span text, size_t start)
{
    if (start + WINDOW_BYTES >= text.length)
        return hash;
    uint64_t sum = 0, word;
#pragma GCC unroll 8
    for (size_t at = 0; at < WINDOW_BYTES; at += sizeof word) {
        memcpy(&word, text.data + start + at, sizeof word);
        sum = 3 * sum + word;
    }
    return (hash + sum) * UINT64_C(0x9e3779b97f4a7c15);
}

static inline step *entry_of(const cg_speedscope_stacks *stacks, uint64_t hash)
{
    return &stacks->cache[hash >> (64 - CACHE_BITS)];
}

/* The position within a sample. */
typedef struct {
    const char *at; /* the start of the next index, or the end of the sample */
    cg_id stack;
    bool has_ended;
} cursor;

/* Parses the indices that start before `block_end`. Returns false if they are not plain. */
static inline bool parse_block(cg_speedscope_stacks *stacks, cursor *sample, const char *block_end,
                               uint64_t frame_count)
{
    while (sample->at < block_end && !sample->has_ended) {
        uint64_t index;
        size_t digits = cg_json_read_digits(sample->at, &index);
        const char *end = sample->at + digits;
        if (!digits || index >= frame_count || (*sample->at == '0' && digits > 1) ||
            (*end != ',' && *end != ']'))
            return false;
        sample->stack = stack_below(stacks, sample->stack, (cg_id)index);
        sample->has_ended = *end == ']';
        sample->at = end + 1;
    }
    return true;
}

cg_id cg_speedscope_take_sample(cg_speedscope_stacks *stacks, cg_span *text, uint64_t frame_count)
{
    if (!cg_span_starts(*text, "["))
        return CG_NONE;
    /* An index and its comma take at least two bytes, so no stack of this length is too deep. */
    size_t length = CG_MIN(text->length, (size_t)2 * CG_MAX_STACK_DEPTH);
    cursor sample = {text->data + 1, CG_SPEEDSCOPE_EMPTY_STACK, false};
    cg_span reach = {text->data, length};
    uint64_t hash = hash_block(0, reach, 1), next_hash = hash_block(hash, reach, 1 + BLOCK_BYTES);
    for (size_t start = 1; start + WINDOW_BYTES < length; start += BLOCK_BYTES) {
        const char *block = text->data + start, *block_end = block + BLOCK_BYTES;
        step *known = entry_of(stacks, hash);
        hash = next_hash;
        next_hash = hash_block(hash, reach, start + (size_t)2 * BLOCK_BYTES);
        __builtin_prefetch(entry_of(stacks, next_hash));
        __builtin_prefetch(&entry_of(stacks, next_hash)->window[WINDOW_BYTES - 1]);
        /* A stack has only one plain spelling, so it also fixes where the block's first index is.
         */
        if (known->to && known->from == sample.stack &&
            memcmp(known->window, block, WINDOW_BYTES) == 0) {
            sample = (cursor){block_end + known->overhang, known->to, false};
            continue;
        }
        cg_id from = sample.stack;
        if (!parse_block(stacks, &sample, block_end, frame_count))
            return CG_NONE;
        if (sample.has_ended)
            break;
        *known =
            (step){.from = from, .to = sample.stack, .overhang = (uint32_t)(sample.at - block_end)};
        memcpy(known->window, block, WINDOW_BYTES);
    }
    if (!sample.has_ended || *sample.at != ',')
        return CG_NONE;
    *text = cg_span_between(sample.at + 1, cg_span_end(*text));
    return sample.stack;
}

static bool starts_chain(const cg_speedscope_stack *nodes, cg_id stack)
{
    return nodes[stack].caller != stack - 1 || nodes[stack].caller == CG_SPEEDSCOPE_EMPTY_STACK;
}

/* Callers have smaller ids, so one backward pass counts the chains below each stack, and one
 * forward pass assigns positions. In the second, `work` of a visited stack is the position for the
 * next chain that branches off it, which comes after those that branch off further down its chain.
 */
cg_id *cg_speedscope_chains_depth_first(const cg_speedscope_stacks *stacks, size_t *count)
{
    const cg_speedscope_stack *nodes = stacks->nodes.items;
    cg_id end = (cg_id)stacks->nodes.count, *work = CG_NEW(cg_id, end);
    for (cg_id stack = end, in_chain = 0; --stack > CG_SPEEDSCOPE_EMPTY_STACK;) {
        in_chain = work[stack] += in_chain;
        if (starts_chain(nodes, stack)) {
            work[nodes[stack].caller] += in_chain + 1;
            in_chain = 0;
        }
    }
    *count = work[CG_SPEEDSCOPE_EMPTY_STACK];
    work[CG_SPEEDSCOPE_EMPTY_STACK] = 0;
    cg_id *starts = CG_NEW(cg_id, *count);
    for (cg_id stack = CG_SPEEDSCOPE_EMPTY_STACK + 1; stack < end; stack++) {
        cg_id position = work[nodes[stack].caller];
        work[nodes[stack].caller] += work[stack] + 1;
        starts[position] = stack;
        for (; stack + 1 < end && !starts_chain(nodes, stack + 1); stack++)
            work[stack] = position + 1 + work[stack + 1];
        work[stack] = position + 1;
    }
    free(work);
    return starts;
}
