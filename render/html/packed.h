/* render/html/packed.h: a tree with costs, packed into text for script/packed.js. */
#ifndef CG_HTML_PACKED_H
#define CG_HTML_PACKED_H

#include "cg/base/hash.h"
#include "cg/tree/call_tree.h"
#include "render/text/json_text.h"

/* With more records than this, the page would be slow to answer a click. */
enum { CG_MOST_RECORDS = 600000 };

/* Adds a number, in about one character for every five bits. */
void cg_pack_number(cg_buffer *out, uint64_t number);

/* Adds the step between two numbers, which may lead back. */
void cg_pack_step(cg_buffer *out, cg_id from, cg_id to);

/* Starts as all zeros. */
typedef struct {
    cg_buffer text;
    size_t count;
    cg_numbering pairs;  /* of a parent's key and its child's */
    cg_id_list ranks;    /* by pair: how many other keys that parent's key had before */
    cg_id_list children; /* by key: how many different keys its children have had */
} cg_packed_tree;

/* Adds the next record in depth-first order. `hidden` is the cost of the callees that the view does
 * not keep. */
void cg_packed_add_record(cg_packed_tree *tree, size_t children, cg_call_cost self,
                          cg_call_cost hidden);

/* Says what the last record stands for. Keys are small numbers, and the root's `parent_key` is 0.
 * A function has few callees, so a key is written as its place among those that have followed its
 * parent's, which usually takes one character. */
void cg_packed_add_key(cg_packed_tree *tree, cg_id parent_key, cg_id key);

/* Adds the members "count" and "packed". */
void cg_packed_add_to_json(cg_packed_tree *tree, cg_json_text *json);

void cg_packed_free(cg_packed_tree *tree);

#endif
