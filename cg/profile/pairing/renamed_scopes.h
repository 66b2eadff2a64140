/* cg/profile/pairing/renamed_scopes.h: the classes, modules and enclosing functions that are known
 * to have been renamed. Once Lexer.next has become Scanner.next, and nothing is left of Lexer, we
 * expect Lexer.peek to have become Scanner.peek. */
#ifndef CG_RENAMED_SCOPES_H
#define CG_RENAMED_SCOPES_H

#include "cg/profile/profile.h"

/* Start from {.functions = ...}, whose masters must have their `sides`. */
typedef struct {
    const cg_profile *functions;
    cg_pool surviving; /* the names and scopes of the new side; filled when first needed */
    cg_pool old_names;
    CG_ARRAY(cg_span) new_names; /* beside `old_names`; empty if renames disagree about it */
} cg_renamed_scopes;

void cg_renamed_scopes_free(cg_renamed_scopes *scopes);

/* Learns from one renamed function. The names must outlive `scopes`. */
void cg_renamed_scopes_learn(cg_renamed_scopes *scopes, const char *old_name, const char *new_name);

/* Sets `out` to what a function of the base should now be called. Returns false if it is in no
 * renamed scope. */
bool cg_renamed_scopes_predict(cg_renamed_scopes *scopes, const char *old_name, cg_buffer *out);

#endif
