/* cg/base/name.h: the parts of a qualified name, in any language. */
#ifndef CG_NAME_H
#define CG_NAME_H

#include "cg/base/span.h"

/* Cuts at the last separator outside brackets: one of :: . -> \ ; or Smalltalk's >>. Without one,
 * returns false and sets nothing. */
bool cg_name_cut_scope(cg_span name, cg_span *scope, cg_span *leaf);

/* The base name of a path; empty for NULL. */
cg_span cg_name_of_path(const char *path);

/* Orders spans bytewise. */
int cg_name_compare(cg_span a, cg_span b);

#endif
