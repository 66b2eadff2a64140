/* render/registry.h: the table of outputs. */
#ifndef CG_WRITER_REGISTRY_H
#define CG_WRITER_REGISTRY_H

#include "render/writer.h"

/* NULL past the last. The first is the default. */
const cg_writer *cg_writer_at(size_t index);

/* By name or alias, in either case; NULL if there is none. */
const cg_writer *cg_writer_named(const char *name);

/* Writers that options of their own choose: -call-graph, and -info as text and as JSON. */
extern const cg_writer cg_call_graph_writer, cg_info_writer, cg_info_json_writer;

#endif
