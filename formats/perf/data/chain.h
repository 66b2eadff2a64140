/* formats/perf/data/chain.h: finds the frames of a sample, in the chain that the kernel recorded
 * and by unwinding the copy of the user's stack. */
#ifndef CG_PERF_CHAIN_H
#define CG_PERF_CHAIN_H

#include "formats/perf/data/registers.h"
#include "formats/perf/data/sample.h"
#include "formats/perf/data/tasks.h"

typedef struct {
    uint64_t address;
    uint32_t version, kind;
    cg_id site;
} cg_perf_recent_site;

/* Start from all zeros but `code`. It owns nothing. */
typedef struct {
    cg_perf_code *code;
    bool has_register_sets;
    const cg_perf_register_set *register_sets[2]; /* of 64-bit and of 32-bit processes */
    uint64_t not_unwound; /* samples with a copy of the stack, of a machine that we do not know */
    cg_perf_recent_site recent[1 << 13]; /* by a hash of the address */
} cg_perf_chains;

/* Adds the sample's frames to the entries of the code's stack, and returns how the chain ends. */
cg_perf_ending cg_perf_chains_follow(cg_perf_chains *chains, const cg_perf_sample *sample,
                                     const cg_perf_memory *memory);

#endif
