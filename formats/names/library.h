/* formats/names/library.h: which functions are not the user's code, for the predicate (library). */
#ifndef CG_LIBRARY_H
#define CG_LIBRARY_H

#include "cg/profile/profile.h"

/* Judges by name, file and the module's full path. docs/names.md lists the rules. */
bool cg_function_is_library(const cg_function *function);

#endif
