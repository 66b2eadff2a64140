/* formats/dump/dump.h: a profile that a process wrote about itself, as jemalloc and gperftools do:
 * stacks of addresses with their costs, and after those its memory map.
 *
 *     add the metrics;
 *     for (each stack) {
 *         cg_dump_start_stack(&dump);
 *         cg_dump_add_address(&dump, ...);     for each frame, from the innermost
 *         cg_dump_charge(&dump, ...);          once, or once for each thread
 *     }
 *     cg_dump_finish(&dump, ...);              with the input at the start of the map
 *
 * Nothing can be named before the map is read, so the stacks are held until then. Each function
 * that returns false has set a message. */
#ifndef CG_DUMP_H
#define CG_DUMP_H

#include "formats/dump/maps.h"
#include "formats/samples.h"

enum { CG_DUMP_MAX_METRICS = 6 };

typedef struct {
    cg_cost of[CG_DUMP_MAX_METRICS]; /* by metric */
} cg_dump_costs;

typedef struct {
    size_t first, end;  /* its stack, in `stacks` */
    const char *thread; /* NULL if unknown */
    cg_dump_costs costs;
} cg_dump_row;

typedef struct {
    cg_samples samples;
    cg_maps maps;
    cg_numbering known_addresses;
    CG_ARRAY(cg_code_address) addresses; /* by id in `known_addresses` */
    cg_id_list stacks;                   /* the addresses of one stack after another */
    size_t stack_start;                  /* of the latest */
    CG_ARRAY(cg_dump_row) rows;
} cg_dump;

/* Release the result with cg_dump_free. */
cg_dump cg_dump_new(cg_reading *reading);
void cg_dump_free(cg_dump *dump);

static inline void cg_dump_start_stack(cg_dump *dump)
{
    dump->stack_start = dump->stacks.count;
}

/* All addresses are return addresses, except the one that a timer interrupted. */
bool cg_dump_add_address(cg_dump *dump, uint64_t address, bool is_return);

/* Gives the latest stack these costs. `thread` may be empty. */
bool cg_dump_charge(cg_dump *dump, cg_span thread, cg_dump_costs costs);

/* Reads the map, and puts the stacks into the profile. */
bool cg_dump_finish(cg_dump *dump, bool is_heap);

#endif
