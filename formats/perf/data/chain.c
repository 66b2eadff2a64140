#include "formats/perf/data/chain.h"

/* A sample has at most 64 KiB, and so fewer frames than this. */
enum { MOST_FRAMES = 8192 };

/* The marks in a chain that say whose addresses follow. */
#define FIRST_MARK ((uint64_t)-4095)
#define KERNEL_MARK ((uint64_t)-128)
#define USER_MARK ((uint64_t)-512)

/* The result is borrowed until the next call. */
static cg_perf_site *find_site(cg_perf_chains *chains, const cg_perf_memory *memory,
                               uint64_t address, cg_perf_site_kind kind)
{
    cg_perf_code *code = chains->code;
    uint32_t version = kind == CG_SITE_KERNEL ? UINT32_MAX : memory->version;
    cg_perf_recent_site *recent =
        &chains->recent[cg_hash_mix(version, address) % CG_COUNT(chains->recent)];
    if (recent->address != address || recent->version != version || recent->kind != kind)
        *recent = (cg_perf_recent_site){address, version, kind,
                                        cg_perf_code_site(code, &memory->space, address, kind)};
    return &code->sites.items[recent->site];
}

static void add_site(cg_perf_code *code, const cg_perf_site *site)
{
    for (cg_id i = 0; i < site->entry_count; i++)
        CG_PUSH(code->stack->entries, code->entries.items[site->first_entry + i]);
}

static void add_frames(cg_perf_chains *chains, const cg_perf_memory *memory, uint64_t address,
                       cg_perf_site_kind kind)
{
    add_site(chains->code, find_site(chains, memory, address, kind));
}

static cg_perf_site_kind kind_of_mode(unsigned mode)
{
    return mode == CG_MODE_KERNEL ? CG_SITE_KERNEL
           : mode == CG_MODE_USER ? CG_SITE_USER
                                  : CG_SITE_FOREIGN;
}

/* Returns whether the state has all that unwinding needs. Its machine stays NULL if the sample has
 * no registers that we know. */
static bool read_state(cg_perf_chains *chains, const cg_perf_sample *sample, cg_unwinding *state)
{
    const cg_perf_setup *setup = chains->code->kernel.setup;
    if (!sample->registers.length)
        return false;
    for (size_t i = 0; !chains->has_register_sets && i < CG_COUNT(chains->register_sets); i++)
        chains->register_sets[i] = cg_perf_register_set_find(setup->machine, i);
    chains->has_register_sets = true;
    const cg_perf_register_set *set = chains->register_sets[sample->is_32_bit];
    chains->not_unwound += !set && sample->stack.length;
    if (!set || !cg_perf_registers_read(set, setup->attrs.items[sample->attr].user_registers,
                                        sample->registers, state))
        return false;
    state->stack = sample->stack;
    state->stack_address = state->registers[state->machine->stack_pointer];
    return sample->stack.length > 0;
}

/* On AArch64, perf records the link register so that a function without a frame has its caller.
 * `rest` is what follows that function in the chain. */
static void add_leaf_caller(cg_perf_chains *chains, const cg_perf_memory *memory,
                            const cg_unwinding *state, uint64_t leaf, cg_fields rest)
{
    if (!state->machine || !state->machine->has_link_register)
        return;
    cg_perf_site *site = find_site(chains, memory, leaf, CG_SITE_USER);
    uint64_t caller = cg_unwind_leaf_caller(state, cg_perf_site_rule(site, state->machine));
    if (caller && caller != cg_fields_u64(&rest))
        add_frames(chains, memory, caller - 1, CG_SITE_USER);
}

/* A caller is looked up just before its return address, which may be in the next function. The
 * kernel's frames are not, because it puts interrupted instructions among them. */
static void add_recorded_chain(cg_perf_chains *chains, const cg_perf_memory *memory,
                               const cg_unwinding *state, cg_span addresses)
{
    cg_perf_site_kind kind = CG_SITE_USER;
    bool is_caller = false;
    for (cg_fields chain = cg_fields_of(addresses); chain.rest.length;) {
        uint64_t address = cg_fields_u64(&chain);
        if (address >= FIRST_MARK) {
            kind = address == KERNEL_MARK ? CG_SITE_KERNEL
                   : address == USER_MARK ? CG_SITE_USER
                                          : CG_SITE_FOREIGN;
            is_caller = false;
            continue;
        }
        add_frames(chains, memory, address - (is_caller && address), kind);
        if (kind == CG_SITE_USER && !is_caller)
            add_leaf_caller(chains, memory, state, address, chain);
        is_caller = kind == CG_SITE_USER;
    }
}

/* Each step reads a word whose address depends on the step before, and the copy is not in the
 * processor's cache. Asking for its start in advance lets those reads overlap. */
static void prefetch(cg_span stack)
{
    enum { LINE_BYTES = 64, PREFETCHED_BYTES = 2048 };
    for (size_t at = 0; at < CG_MIN(stack.length, PREFETCHED_BYTES); at += LINE_BYTES)
        __builtin_prefetch(stack.data + at);
}

/* A signal handler returns to the first instruction of a function that never called it, so that
 * frame is named by its exact address. Where the copy of the stack runs out, perf prints one more
 * frame, without a name. */
static void add_unwound_chain(cg_perf_chains *chains, const cg_perf_memory *memory,
                              cg_unwinding *state)
{
    cg_unwind_result result = CG_UNWIND_STEPPED;
    for (size_t depth = 0; depth < MOST_FRAMES && result == CG_UNWIND_STEPPED; depth++) {
        uint64_t pc = state->pc;
        cg_perf_site *site =
            find_site(chains, memory, pc - !state->is_interrupted, CG_SITE_UNWOUND);
        result = cg_unwind_step(state, cg_perf_site_rule(site, state->machine));
        if (state->is_interrupted)
            site = find_site(chains, memory, pc, CG_SITE_UNWOUND);
        add_site(chains->code, site);
    }
    if (result == CG_UNWIND_RAN_OUT)
        add_frames(chains, memory, UINT64_MAX, CG_SITE_FOREIGN);
}

cg_perf_ending cg_perf_chains_follow(cg_perf_chains *chains, const cg_perf_sample *sample,
                                     const cg_perf_memory *memory)
{
    const cg_perf_attr *attr = &chains->code->kernel.setup->attrs.items[sample->attr];
    prefetch(sample->stack);
    cg_unwinding state = {.space = &memory->space, .is_interrupted = true};
    bool can_unwind = read_state(chains, sample, &state);
    add_recorded_chain(chains, memory, &state, sample->chain);
    if (can_unwind)
        add_unwound_chain(chains, memory, &state);
    if (chains->code->stack->entries.count)
        return cg_perf_stack_ending(chains->code->stack);
    if (attr->sample_fields & CG_SAMPLE_IP)
        add_frames(chains, memory, sample->address, kind_of_mode(sample->mode));
    return CG_PERF_NO_CHAIN;
}
