/* tests/fuzz/fuzz.h: what the libFuzzer targets share. */
#ifndef CG_FUZZ_H
#define CG_FUZZ_H

#include "formats/load.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Starts no child, so that no input can run a program. */
extern const cg_host fuzz_host;

/* Also forks for a layout, which is too slow to do for every input. */
extern const cg_host fuzz_host_with_layout;

/* Adds bytes to *profile as one input, or as MLton's table or program and an mlmon file if they
 * hold the start of one. On failure frees the profile and sets it to NULL. */
void fuzz_load(cg_profile **profile, cg_span bytes, const cg_load_options *options);

#endif
