#include "formats/speedscope/stacks.h"

#include "formats/input/json.h"

/* A sample's text is read in blocks. An index belongs to the block in which it starts, and a window
 * is a block with enough of the following text to hold the end of its last index. */
enum { BLOCK_BYTES = 40, WINDOW_BYTES = BLOCK_BYTES + sizeof(uint64_t), CACHE_SIZE = 1 << 15 };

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

void cg_speedscope_stacks_free(cg_speedscope_stacks *stacks)
{
    free(stacks->nodes.items);
    free(stacks->index.slots);
    free(stacks->cache);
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
 * depend on earlier entries, so the processor can fetch several at once. */
static inline uint64_t hash_block(uint64_t hash, const char *block)
{
    uint64_t sum = 0, word;
#pragma GCC unroll 8
    for (size_t at = 0; at < WINDOW_BYTES; at += sizeof word) {
        memcpy(&word, block + at, sizeof word);
        sum = 3 * sum + word;
    }
    return cg_hash_mix(hash, sum);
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
    uint64_t hash = 0;
    for (size_t start = 1; start + WINDOW_BYTES < length; start += BLOCK_BYTES) {
        const char *block = text->data + start, *block_end = block + BLOCK_BYTES;
        hash = hash_block(hash, block);
        step *known = &stacks->cache[hash % CACHE_SIZE];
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

typedef struct {
    cg_id start;
    cg_id parent; /* the chain that it branches off, or CG_NONE */
    cg_id size;   /* the number of chains in its subtree, including itself */
    cg_id next;   /* the position in the order for the next chain that branches off it */
} chain;

cg_id *cg_speedscope_chains_depth_first(const cg_speedscope_stacks *stacks, size_t *count)
{
    CG_ARRAY(chain) chains = {0};
    cg_id *chain_of = cg_resize(NULL, stacks->nodes.count, sizeof *chain_of);
    chain_of[CG_SPEEDSCOPE_EMPTY_STACK] = CG_NONE;
    for (cg_id stack = CG_SPEEDSCOPE_EMPTY_STACK + 1; stack < stacks->nodes.count; stack++) {
        cg_id caller = stacks->nodes.items[stack].caller;
        if (caller != stack - 1 || caller == CG_SPEEDSCOPE_EMPTY_STACK)
            CG_PUSH(chains, (chain){.start = stack, .parent = chain_of[caller], .size = 1});
        chain_of[stack] = (cg_id)chains.count - 1;
    }
    free(chain_of);
    for (size_t i = chains.count; i-- > 0;) {
        if (chains.items[i].parent != CG_NONE)
            chains.items[chains.items[i].parent].size += chains.items[i].size;
    }
    cg_id *starts = CG_NEW(cg_id, chains.count), next_root = 0;
    for (size_t i = 0; i < chains.count; i++) {
        chain *own = &chains.items[i];
        cg_id *position = own->parent == CG_NONE ? &next_root : &chains.items[own->parent].next;
        starts[*position] = own->start;
        own->next = *position + 1;
        *position += own->size;
    }
    *count = chains.count;
    free(chains.items);
    return starts;
}
