/* formats/cpuprofile/call_frame.h: V8's `callFrame` object, which names a function in CPU profiles,
 * heap profiles and traces. */
#ifndef CG_CPUPROFILE_CALL_FRAME_H
#define CG_CPUPROFILE_CALL_FRAME_H

#include "formats/input/json.h"

typedef struct {
    cg_id name, url;       /* in the cg_json's `texts`, or CG_NONE */
    uint32_t line, column; /* counted from 1, where the file counts from 0; 0 if unknown */
} cg_v8_function;

#define CG_V8_NO_FUNCTION ((cg_v8_function){.name = CG_NONE, .url = CG_NONE})

/* The members of a callFrame, for a record that is a cg_v8_function. */
extern const cg_json_shape cg_v8_call_frame_members[];

/* The same as part of a longer list. The older, nested layout has them in the node itself. */
/* clang-format off */
#define CG_V8_CALL_FRAME_MEMBERS \
    CG_JSON_TEXT("functionName", cg_v8_function, name), \
    CG_JSON_TEXT("url", cg_v8_function, url), \
    CG_JSON_FIELD("lineNumber", CG_JSON_NUMBER, cg_v8_function, line, cg_v8_store_position), \
    CG_JSON_FIELD("columnNumber", CG_JSON_NUMBER, cg_v8_function, column, cg_v8_store_position)
/* clang-format on */

cg_json_store cg_v8_store_position;

#endif
