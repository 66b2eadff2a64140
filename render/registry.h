/* render/registry.h: the table of outputs. */
#ifndef CG_WRITER_REGISTRY_H
#define CG_WRITER_REGISTRY_H

#include "render/writer.h"

/* Returns the writer at this index, or NULL past the last one. Index 0 is the default writer. */
const cg_writer *cg_writer_at(size_t index);

/* Finds a writer by name or alias, ignoring case. Returns NULL if there is none. */
const cg_writer *cg_writer_named(const char *name);

/* These writers are not chosen with -T but with their own options: -call-graph, and -info as text
 * and as JSON. */
extern const cg_writer cg_call_graph_writer, cg_info_writer, cg_info_json_writer;

#endif
