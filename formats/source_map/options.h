/* formats/source_map/options.h: where source maps are sought. */
#ifndef CG_SOURCE_MAP_OPTIONS_H
#define CG_SOURCE_MAP_OPTIONS_H

#include "sources/embedded.h"

typedef struct {
    const char *const *items;
    size_t count;
} cg_folder_list;

typedef struct {
    bool is_enabled;
    cg_folder_list source_paths; /* the current folder is searched after these */
    cg_folder_list run_folders;  /* each is searched first, but only for the inputs in it */
    cg_embedded *embedded;       /* receives the text that maps hold; or NULL */
} cg_source_map_options;

#endif
