/* render/picture/flame/flame.h: a view's stacks as a flame graph. */
#ifndef CG_FLAME_H
#define CG_FLAME_H

#include "render/writer.h"

/* Appends one <svg> element. A profile without stacks or containment is a usage error. */
bool cg_flame_draw(const cg_writing *writing, cg_buffer *svg);

#endif
