/* formats/dump/frames.h: the frames at the addresses of a dump. */
#ifndef CG_DUMP_FRAMES_H
#define CG_DUMP_FRAMES_H

#include "formats/dump/maps.h"
#include "formats/samples.h"

/* The frames of address `i` are those from starts[i] up to starts[i + 1]: the function that holds
 * it, and then those that are inlined into that. Each address has at least one. */
typedef struct {
    CG_ARRAY(cg_frame) frames;
    size_t *starts;
} cg_dump_frames;

/* The maps must have chosen their builds. Release the result with cg_dump_frames_free. */
cg_dump_frames cg_dump_frames_new(cg_maps *maps, const cg_code_address *addresses, size_t count);
void cg_dump_frames_free(cg_dump_frames *table);

#endif
