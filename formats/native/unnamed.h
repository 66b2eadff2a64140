/* formats/native/unnamed.h: what can be said about code that has no symbol. */
#ifndef CG_NATIVE_UNNAMED_H
#define CG_NATIVE_UNNAMED_H

#include "cg/base/buffer.h"
#include "formats/native/native.h"

/* Finds where the function that holds the address starts. Even a stripped object has the bounds of
 * its functions, in the tables for unwinding. */
bool cg_object_function_start(cg_object *object, uint64_t address, uint64_t *start);

/* Appends that function's name, as in [git+0x1a2b0] if `path` is /bin/git. False, with nothing
 * appended, if its start is unknown. */
bool cg_object_add_stripped_name(cg_object *object, cg_span path, uint64_t address, cg_buffer *out);

/* If the address is in one of the linker's stubs (the PLT), the symbol that the stub calls.
 * Otherwise NULL. It lasts as long as the object. */
const char *cg_object_stub_target(cg_object *object, uint64_t address);

#endif
