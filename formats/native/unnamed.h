/* formats/native/unnamed.h: what can be said about code that has no symbol. */
#ifndef CG_NATIVE_UNNAMED_H
#define CG_NATIVE_UNNAMED_H

#include "formats/native/native.h"

/* Finds where the function that holds the address starts. Even a stripped object has the bounds of
 * its functions, in the tables for unwinding. */
bool cg_object_function_start(cg_object *object, uint64_t address, uint64_t *start);

/* If the address is in one of the linker's stubs (the PLT), the symbol that the stub calls.
 * Otherwise NULL. It lasts as long as the object. */
const char *cg_object_stub_target(cg_object *object, uint64_t address);

#endif
