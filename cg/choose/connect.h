/* cg/choose/connect.h: for -edges direct, a choice of nodes that direct calls hold together. */
#ifndef CG_CONNECT_H
#define CG_CONNECT_H

#include "cg/view/view.h"

/* `drawn` is by node of the graph, and marks the wanted nodes. Without dashed arrows most of them
 * would stand alone. This replaces them by at most `most` nodes of the projected view: as many
 * wanted ones as fit together with the functions that lead to them. Returns how many are marked.
 * A node whose path would make a chain of more than `longest_chain` nodes starts a new one. */
size_t cg_connect_by_calls(const cg_view *view, bool *drawn, size_t most, size_t longest_chain);

#endif
