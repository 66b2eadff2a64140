/* formats/names/address.h: addresses within names. They change with each run or build, so a tidy
 * name has none. */
#ifndef CG_ADDRESS_H
#define CG_ADDRESS_H

#include "cg/base/buffer.h"

/* Removes the address from jeprof's "zmalloc<000000000007bb30>", and says whether there was one. */
bool cg_name_take_code_address(cg_span *name);

/* Returns the name without the addresses in Python's "<Tensor object at 0x7f0055aa2040>" and Ruby's
 * "#<Class:0x000055d0c0a8e3f8>". The result is the name itself if it has none, and is otherwise in
 * `scratch`, which must be empty. */
cg_span cg_name_without_object_addresses(cg_span name, cg_buffer *scratch);

#endif
