/* cg/name.h: the parts of a qualified name, in any language. */
#ifndef CG_NAME_H
#define CG_NAME_H

#include "cg/profile.h"

/* Cuts at the last separator outside brackets: one of :: . -> \ ; or Smalltalk's >>. Without one,
 * returns false and sets nothing. */
bool cg_name_cut_scope(cg_span name, cg_span *scope, cg_span *leaf);

/* -long-name false: drops the scope from every master's name. Functions that then look alike stay
 * apart, so nothing can be merged into the profile afterwards. */
void cg_profile_shorten_names(cg_profile *profile);

/* The base name of a path; empty for NULL. */
cg_span cg_name_of_path(const char *path);

/* Orders spans bytewise. */
int cg_name_compare(cg_span a, cg_span b);

/* Orders the masters of one name by where they are, down to the last byte that tells them apart. */
int cg_master_compare_position(const cg_master *a, const cg_master *b);

#endif
