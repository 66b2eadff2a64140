#include "formats/dot/dialect.h"

/* The first that recognizes a graph is used. */
static const cg_dot_dialect *const dialects[] = {&cg_dot_cflow,      &cg_dot_llvm,
                                                 &cg_dot_pprof,      &cg_dot_jeprof,
                                                 &cg_dot_ours,       &cg_dot_code2flow,
                                                 &cg_dot_doxygen,    &cg_dot_pyan,
                                                 &cg_dot_go_callvis, &cg_dot_gprof2dot_or_plain};

const cg_dot_dialect *cg_dot_dialect_of(const cg_dot_graph *graph)
{
    size_t i = 0;
    while (!dialects[i]->recognizes(graph))
        i++;
    return dialects[i];
}
