/* formats/source_map/map.h: a source map (ECMA-426), which says where each piece of a generated
 * script came from. Lines and columns count from 0, and columns are in UTF-16 units. */
#ifndef CG_SOURCE_MAP_H
#define CG_SOURCE_MAP_H

#include "cg/base/pool.h"
#include "formats/input/input.h"
#include "formats/source_map/text.h"

/* The generated text from `generated` up to the next segment or the end of the line. */
typedef struct {
    cg_text_place generated, original;
    cg_id source; /* in `sources`; CG_NONE if the text has no original */
    cg_id name;   /* of the original identifier, in `texts`; or CG_NONE */
} cg_map_segment;

typedef struct {
    cg_id url;         /* in `texts`, after the sourceRoot; CG_NONE if the map does not say */
    cg_buffer content; /* empty if the map does not hold the text */
    bool is_ignored;   /* the map's ignoreList says that it is not the user's code */
} cg_map_source;

/* The sections of an index map are joined into one map. */
typedef struct {
    CG_ARRAY(cg_map_segment) segments; /* in the order of the generated text */
    CG_ARRAY(cg_map_source) sources;
    cg_pool texts;
} cg_source_map;

/* Start from all zeros, and free the map whatever the result. */
bool cg_source_map_read(cg_source_map *map, cg_input *input, cg_error *err);
void cg_source_map_free(cg_source_map *map);

/* The index of the first segment that starts after this place. O(log segments). */
size_t cg_source_map_after(const cg_source_map *map, cg_text_place generated);

/* The segment that covers this place; NULL if there is none, or it has no original. */
const cg_map_segment *cg_source_map_find(const cg_source_map *map, cg_text_place generated);

#endif
