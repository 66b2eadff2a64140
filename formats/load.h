/* formats/load.h: from the user's list of inputs to one profile. */
#ifndef CG_LOAD_H
#define CG_LOAD_H

#include "cg/base/unit.h"
#include "cg/profile/runs.h"
#include "formats/reader.h"
#include "formats/source_map/options.h"

typedef struct {
    cg_read_options read;
    cg_symbol_paths symbol_paths;
    cg_source_map_options source_maps;
    const cg_format *format; /* NULL: detect each input's */
    const char *metric;      /* NULL: the inputs' own default */
    const cg_unit *unit;     /* of weights that an input does not explain; or NULL */
    bool tolerant;           /* skip, with a warning, an input that cannot be read or merged */
    bool infer_calls;        /* add the calls that a format is known to omit */
    bool is_one_build;       /* both sides of a comparison have the same code at each address */
} cg_load_options;

/* Reads one or more inputs, one at a time, and adds them up. The first may be the program that
 * wrote the others (formats/program.h). The result's default metric is the chosen one. The caller
 * frees the result, which is NULL on failure. */
cg_profile *cg_load(const char *const *paths, size_t count, const cg_load_options *options,
                    cg_notes *notes, cg_error *err);

/* The same, but each input stays a run of its own, on this side of a comparison. */
bool cg_load_side(cg_runs *runs, cg_side side, const char *const *paths, size_t count,
                  const cg_load_options *options, cg_notes *notes, cg_error *err);

/* The same as cg_load for files that are in memory, as the fuzzers' are. */
cg_profile *cg_load_bytes(const cg_span *files, size_t count, const cg_load_options *options,
                          cg_notes *notes, cg_error *err);

#endif
