/* formats/load.h: from the user's list of inputs to one profile. */
#ifndef CG_LOAD_H
#define CG_LOAD_H

#include "cg/profile/runs.h"
#include "formats/reader.h"

typedef struct {
    cg_read_options read;
    const cg_format *format; /* NULL: detect each input's */
    const char *metric;      /* NULL: the inputs' own default */
    bool tolerant;           /* skip, with a warning, an input that cannot be read or merged */
    bool infer_calls;        /* add the calls that a format is known to omit */
} cg_load_options;

/* Reads and adds up one or more inputs, one at a time. The first may be a program, where the
 * others need one (cg_companion). The result's default metric is the chosen
 * one. NULL on failure. */
cg_profile *cg_load(const char *const *paths, size_t count, const cg_load_options *options,
                    cg_notes *notes, cg_error *err);

/* The same, but each input stays a run of its own, on this side of a comparison. */
bool cg_load_side(cg_runs *runs, uint8_t side, const char *const *paths, size_t count,
                  const cg_load_options *options, cg_notes *notes, cg_error *err);

/* The same as cg_load for inputs that are open already; they stay the caller's. Adds one to
 * *profile, which is NULL before the first. After a failure *profile is fit only to be freed. */
bool cg_load_input(cg_profile **profile, cg_input *input, const cg_load_options *options,
                   cg_notes *notes, cg_error *err);

/* The same as cg_load for a program and one run of it, both open already. */
cg_profile *cg_load_program(cg_input *program, cg_input *run, const cg_load_options *options,
                            cg_notes *notes, cg_error *err);

#endif
