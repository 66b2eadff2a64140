/* formats/jfr/metadata.h: the event in which a chunk declares its types. */
#ifndef CG_JFR_METADATA_H
#define CG_JFR_METADATA_H

#include "cg/base/pool.h"
#include "formats/jfr/value.h"

/* Start from all zeros. */
typedef struct {
    cg_pool names;
    cg_numbering ids;
    CG_ARRAY(cg_jfr_type) types; /* as numbered by `ids` */
} cg_jfr_metadata;

/* Reads the event's payload. On failure the cursor has failed, and the types must not be used. */
bool cg_jfr_metadata_read(cg_jfr_metadata *metadata, cg_jfr_cursor *payload);
void cg_jfr_metadata_free(cg_jfr_metadata *metadata);

/* NULL if none has this id. */
static inline cg_jfr_type *cg_jfr_type_of(cg_jfr_metadata *metadata, uint64_t id)
{
    cg_id place = cg_numbering_find(&metadata->ids, id);
    return place == CG_NONE ? NULL : &metadata->types.items[place];
}

#endif
