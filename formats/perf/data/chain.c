#include "formats/perf/data/chain.h"

/* A sample has at most 64 KiB, and so fewer frames than this. */
enum { MOST_FRAMES = 8192 };

/* The marks in a chain that say whose addresses follow. */
#define FIRST_MARK ((uint64_t)-4095)
#define KERNEL_MARK ((uint64_t)-128)
#define USER_MARK ((uint64_t)-512)

static const cg_perf_site *add_frames(cg_perf_chains *chains, const cg_perf_memory *memory,
                                      uint64_t address, cg_perf_site_kind kind)
{
    cg_perf_code *code = chains->code;
    uint32_t version = kind == CG_SITE_KERNEL ? UINT32_MAX : memory->version;
    cg_perf_recent_site *recent =
        &chains->recent[cg_hash_mix(version, address) % CG_COUNT(chains->recent)];
    if (recent->address != address || recent->version != version || recent->kind != kind)
        *recent = (cg_perf_recent_site){address, version, kind,
                                        cg_perf_code_site(code, &memory->space, address, kind)};
    const cg_perf_site *site = &code->sites.items[recent->site];
    for (cg_id i = 0; i < site->entry_count; i++)
        CG_PUSH(code->stack->entries, code->entries.items[site->first_entry + i]);
    return site;
}

static cg_perf_site_kind kind_of_mode(unsigned mode)
{
    return mode == CG_MODE_KERNEL ? CG_SITE_KERNEL
           : mode == CG_MODE_USER ? CG_SITE_USER
                                  : CG_SITE_FOREIGN;
}

/* A caller is looked up just before its return address, which may be in the next function. The
 * kernel's frames are not, because it puts interrupted instructions among them. */
static void add_recorded_chain(cg_perf_chains *chains, const cg_perf_sample *sample,
                               const cg_perf_memory *memory)
{
    cg_perf_site_kind kind = CG_SITE_USER;
    bool is_caller = false;
    for (cg_fields chain = cg_fields_of(sample->chain); chain.rest.length;) {
        uint64_t address = cg_fields_u64(&chain);
        if (address >= FIRST_MARK) {
            kind = address == KERNEL_MARK ? CG_SITE_KERNEL
                   : address == USER_MARK ? CG_SITE_USER
                                          : CG_SITE_FOREIGN;
            is_caller = false;
        } else {
            add_frames(chains, memory, address - (is_caller && address), kind);
            is_caller = kind == CG_SITE_USER;
        }
    }
}

/* False unless the sample has the stack pointer and the program counter. */
static bool start_unwinding(cg_unwinding *state, const cg_perf_sample *sample, uint64_t recorded)
{
    /* DWARF's number for each register of Linux's asm/perf_regs.h, or -1. */
    static const int numbers[] = {0,  3,  2,  1,  4, 5, 6,  7,  16, -1, -1, -1,
                                  -1, -1, -1, -1, 8, 9, 10, 11, 12, 13, 14, 15};
    enum { NEEDED = 1 << 7 | 1 << 8 };
    *state = (cg_unwinding){.stack = sample->stack, .is_interrupted = true};
    cg_fields values = cg_fields_of(sample->registers);
    for (size_t i = 0; i < CG_COUNT(numbers); i++) {
        uint64_t value = recorded >> i & 1 ? cg_fields_u64(&values) : 0;
        if (numbers[i] >= 0)
            state->registers[numbers[i]] = value;
    }
    state->stack_address = state->registers[CG_REGISTER_SP];
    return (recorded & NEEDED) == NEEDED && !values.is_short;
}

/* Where the copy of the stack runs out, perf prints one more frame, without a name. */
static void add_unwound_chain(cg_perf_chains *chains, const cg_perf_sample *sample,
                              const cg_perf_memory *memory, uint64_t recorded)
{
    cg_unwinding state;
    if (!start_unwinding(&state, sample, recorded))
        return;
    cg_unwind_result result = CG_UNWIND_STEPPED;
    for (size_t depth = 0; depth < MOST_FRAMES && result == CG_UNWIND_STEPPED; depth++) {
        uint64_t address = state.registers[CG_REGISTER_PC] - !state.is_interrupted;
        const cg_perf_site *site = add_frames(chains, memory, address, CG_SITE_UNWOUND);
        result = cg_unwind_step(&state, sample->is_32_bit ? NULL : site->rule);
    }
    if (result == CG_UNWIND_RAN_OUT)
        add_frames(chains, memory, UINT64_MAX, CG_SITE_FOREIGN);
}

cg_perf_ending cg_perf_chains_follow(cg_perf_chains *chains, const cg_perf_sample *sample,
                                     const cg_perf_memory *memory)
{
    const cg_perf_attr *attr = &chains->code->kernel.setup->attrs.items[sample->attr];
    add_recorded_chain(chains, sample, memory);
    if (sample->stack.length)
        add_unwound_chain(chains, sample, memory, attr->user_registers);
    if (chains->code->stack->entries.count)
        return cg_perf_stack_ending(chains->code->stack);
    if (attr->sample_fields & CG_SAMPLE_IP)
        add_frames(chains, memory, sample->address, kind_of_mode(sample->mode));
    return CG_PERF_NO_CHAIN;
}
