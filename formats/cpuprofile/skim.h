/* formats/cpuprofile/skim.h: nodes exactly as V8 spells them, read without the JSON parser.
 *
 * Nearly all of a large profile is nodes, and most of each is a call frame that was seen before.
 * Whatever differs in the least from the usual spelling is left to the parser. */
#ifndef CG_CPUPROFILE_SKIM_H
#define CG_CPUPROFILE_SKIM_H

#include "formats/cpuprofile/file.h"

/* Start from all zeros. */
typedef struct {
    cg_pool frames;         /* the spellings of call frames */
    cg_id_list first_nodes; /* by spelling: the node from which the parser read it */
} cg_v8_skimmer;

void cg_v8_skimmer_free(cg_v8_skimmer *skimmer);

/* Adds the nodes that start `rest`, at `offset` in the input, and returns their length, commas
 * included. The caller must parse the node at which it stops before calling again. */
size_t cg_v8_skim(cg_v8_skimmer *skimmer, cg_v8_file *file, cg_span rest, uint64_t offset);

#endif
