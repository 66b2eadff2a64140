/* formats/parrot/tally.h: time and hits by op and by line, which belong to no one function. */
#ifndef CG_PARROT_TALLY_H
#define CG_PARROT_TALLY_H

#include "formats/parrot/stack.h"

/* A cost for each metric except CG_PARROT_CALLS. */
typedef struct {
    cg_cost of[CG_PARROT_CALLS];
} cg_parrot_costs;

/* Costs under numeric keys. Start from all zeros. */
typedef struct {
    cg_numbering keys;
    CG_ARRAY(cg_parrot_costs) costs;
} cg_parrot_tally;

void cg_parrot_tally_free(cg_parrot_tally *tally);

/* The sums stay within the profile's totals, so they need no check of their own. */
static inline void cg_parrot_costs_add(cg_parrot_costs *sum, cg_parrot_costs costs)
{
    for (size_t i = 0; i < CG_COUNT(sum->of); i++)
        sum->of[i] += costs.of[i];
}

static inline void cg_parrot_tally_add(cg_parrot_tally *tally, uint64_t key, cg_parrot_costs costs)
{
    cg_id at = cg_numbering_add(&tally->keys, key);
    if (at == tally->costs.count)
        CG_PUSH(tally->costs, costs);
    else
        cg_parrot_costs_add(&tally->costs.items[at], costs);
}

extern const cg_summary_layout cg_parrot_by_op, cg_parrot_by_line, cg_parrot_by_hll_line;

/* A line's key is the pair of its file, an id in `files`, and its number. */
void cg_parrot_report_lines(cg_reading *reading, const cg_summary_layout *layout,
                            const cg_parrot_tally *lines, const cg_pool *files);
void cg_parrot_report_command(cg_reading *reading, cg_span command);

/* Gives each master the attribute hll_file. The keys are pairs of master and file. */
void cg_parrot_report_hll_files(cg_reading *reading, const cg_parrot_tally *uses,
                                const cg_pool *files);

#endif
