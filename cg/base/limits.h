/* cg/base/limits.h: the sizes past which input is refused. docs/limits.md lists them for users. */
#ifndef CG_LIMITS_H
#define CG_LIMITS_H

#include <stddef.h>
#include <stdint.h>

#define CG_MAX_LINE_BYTES ((size_t)64 << 20)
#define CG_MAX_WHOLE_FILE_BYTES ((size_t)1 << 30)
#define CG_MAX_STACK_DEPTH 100000
#define CG_STACK_TOO_DEEP "a stack is deeper than the limit of 100,000 frames"
/* A few bytes can stand for any number of inlined frames, so a small file could take very long. */
#define CG_MAX_INLINED_FRAMES(file_bytes) (1000000 + 8 * (uint64_t)(file_bytes))
#define CG_TOO_MANY_INLINED_FRAMES                                                                 \
    "the stacks repeat inlined frames past the limit of a million, plus 8 for each byte of the "   \
    "file"
#define CG_MAX_NESTING 1000
#define CG_MAX_VIEW_EDGES 10000000
#define CG_MAX_METRICS 256

#endif
