/* formats/load.h: from the user's list of inputs to one profile. */
#ifndef CG_LOAD_H
#define CG_LOAD_H

#include "cg/profile/merge.h"
#include "formats/reader.h"

typedef struct {
    cg_read_options read;
    const cg_format *format; /* NULL: detect each input's */
    const char *metric;      /* NULL: the inputs' own default */
    cg_merge_mode merge;
    bool tolerant; /* skip, with a warning, an input that cannot be read or merged */
} cg_load_options;

/* Reads and adds up one or more inputs, one at a time. The first may be a program: MLton's, before
 * its mlmon files, or any, before its gmon.out files. The result's default metric is the chosen
 * one. NULL on failure. */
cg_profile *cg_load(const char *const *paths, size_t count, const cg_load_options *options,
                    cg_notes *notes, cg_error *err);

/* The same for inputs that are open already; they stay the caller's. Adds one to *profile, which is
 * NULL before the first. After a failure *profile is fit only to be freed. */
bool cg_load_input(cg_profile **profile, cg_input *input, const cg_load_options *options,
                   cg_notes *notes, cg_error *err);

#endif
