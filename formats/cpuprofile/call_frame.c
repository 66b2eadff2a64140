#include "formats/cpuprofile/call_frame.h"

const cg_json_shape cg_v8_call_frame_members[] = {CG_V8_CALL_FRAME_MEMBERS, {0}};

bool cg_v8_store_position(cg_json *json, cg_span text, void *target)
{
    return cg_json_position(json, text, 1, target);
}
