/* formats/source_map/scripts.h: finding the scripts that profiles name, with their maps, under the
 * rules of sources/folders.h. Each is read once, however many inputs name it. */
#ifndef CG_SCRIPTS_H
#define CG_SCRIPTS_H

#include "formats/reader.h"
#include "formats/source_map/map.h"
#include "formats/source_map/options.h"
#include "sources/folders.h"

/* One of a map's sources. */
typedef struct {
    cg_buffer path;    /* on the machine that was profiled; empty if the map does not say */
    cg_js_text text;   /* empty if neither the map nor the user's folders have it */
    cg_buffer on_disk; /* the bytes of `text`, if the map lacks them */
    bool is_library;
} cg_original;

typedef struct {
    cg_buffer bytes;
    cg_js_text text; /* empty if only the map was found */
    cg_source_map map;
    cg_buffer map_name;      /* for messages */
    cg_buffer map_path;      /* on the machine that was profiled */
    cg_original **originals; /* by source; filled by cg_scripts_original */
    bool is_mark_counted;    /* the profile counts the script's byte-order mark as a column */
} cg_script;

/* Some folders, and the scripts that were sought in them. */
typedef struct {
    cg_folders folders;
    cg_pool paths;
    CG_ARRAY(cg_script *) scripts; /* by path; NULL for one without a map */
} cg_script_store;

/* Start from {.options = ...}; release with cg_scripts_free. */
struct cg_scripts {
    cg_source_map_options options;
    cg_script_store shared;  /* under -source-path and the current folder */
    cg_script_store of_runs; /* under `run_folder` */
    const char *run_folder;  /* the folder of runs that the latest input lies in, or NULL */
};

void cg_scripts_free(cg_scripts *scripts);

enum { CG_MOST_CANDIDATES = 2 };

/* Lists the scripts with a map that may be the one at `path`, the likeliest first, and returns how
 * many there are. They last until this is called for another input. A damaged map gets a warning.
 */
size_t cg_scripts_find(cg_reading *reading, const char *path,
                       cg_script *candidates[CG_MOST_CANDIDATES]);

/* Never NULL. It lasts as long as the script. */
const cg_original *cg_scripts_original(cg_scripts *scripts, cg_script *script, cg_id source);

#endif
