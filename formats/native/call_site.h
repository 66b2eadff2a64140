/* formats/native/call_site.h: checks a recorded return address against an object's code. In the
 * build that ran, a call comes just before it, and in any other build that is unlikely. This tells
 * builds apart where a profile has no build ids. */
#ifndef CG_NATIVE_CALL_SITE_H
#define CG_NATIVE_CALL_SITE_H

#include "formats/native/native.h"

typedef enum {
    CG_RETURN_UNCHECKED, /* the code is for a machine other than x86 and AArch64 */
    CG_RETURN_AFTER_CALL,
    /* The start of code that is returned to without having made a call, such as the code that ends
     * a signal handler or a coroutine. */
    CG_RETURN_TO_TRAMPOLINE,
    CG_RETURN_IMPOSSIBLE
} cg_return_kind;

/* `offset` is where the return address lies in the object's file. */
cg_return_kind cg_object_check_return(cg_object *object, uint64_t offset);

#endif
