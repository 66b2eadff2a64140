/* tests/fuzz/fuzz.h: what the libFuzzer targets share. */
#ifndef CG_FUZZ_H
#define CG_FUZZ_H

#include "formats/load.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Starts no child, so that no input can run a program. */
extern const cg_host fuzz_host;

/* Also forks for a layout, which is too slow to do for every input. */
extern const cg_host fuzz_host_with_layout;

/* Loads the bytes as one input or, if they hold the start of an mlmon file, as MLton's table or
 * program followed by that file. With `twice`, the run is added to itself. NULL on failure. */
cg_profile *fuzz_load(cg_span bytes, bool twice, const cg_load_options *options);

#endif
