/* cg/graph/keys.h: the keys of -group and -cluster, and each function's or node's value for one.
 *
 * A key is an attribute of the profile, or one of the fields below. "dir", "namespace" and
 * "package" may have a depth, as in "dir:2", which keeps so many parts of the value. */
#ifndef CG_KEYS_H
#define CG_KEYS_H

#include "cg/graph/graph.h"

typedef enum {
    CG_KEY_FILE,
    CG_KEY_LINE, /* where the function starts */
    CG_KEY_DIR,
    CG_KEY_MODULE,
    CG_KEY_NAMESPACE,
    CG_KEY_PACKAGE,
    CG_KEY_ATTRIBUTE
} cg_key_kind;

typedef struct {
    cg_key_kind kind;
    size_t depth;     /* 0 if none was given */
    cg_id attribute;  /* for CG_KEY_ATTRIBUTE */
    const char *noun; /* static text for what a value is: "folder", "package" */
} cg_key;

/* Fails with a usage error that names `option` if the profile has no such key. */
bool cg_key_parse(cg_key *key, const char *text, const cg_profile *profile, const char *option,
                  cg_error *err);

/* The keys that every profile has; NULL past the last. */
const char *cg_key_name_at(size_t index);

/* Whether the key, as the user wrote it, needs the source files of functions. */
bool cg_key_reads_files(const char *text);

/* Each master's value, or NULL where it has none. The key must not be an attribute. The texts
 * belong to `texts` and are not yet clean; the caller frees the array. O(masters). */
const char **cg_key_values_of_masters(cg_key key, const cg_profile *profile, cg_pool *texts);

/* Each node's value, or NULL where it has none or its copies disagree. The texts are clean and
 * belong to `texts`, so equal values are equal pointers; the caller frees the array. O(copies). */
const char **cg_key_values_of_nodes(cg_key key, const cg_graph *graph, cg_pool *texts);

#endif
