/* cli/request.h: the command line, checked and prepared. Every error that does not depend on the
 * contents of the inputs is found here, before any profile is read. */
#ifndef CG_REQUEST_H
#define CG_REQUEST_H

#include "cli/options.h"
#include "cli/os/destination.h"
#include "formats/load.h"
#include "predicates/pattern.h"
#include "predicates/predicate.h"

typedef struct {
    const cg_options *options;
    cg_arguments inputs;      /* the operands, then what the -mlmon files list */
    cg_arguments bases;       /* in both, a folder is replaced by its files */
    cg_arguments run_folders; /* those folders */
    cg_load_options load;
    cg_embedded embedded;  /* the readers fill it, for the outputs that show source text */
    bool asks_about_files; /* the options do, whatever the outputs add to load.read */
    cg_predicate *keep, *focus, *ignore, *fold, *own, *fail_if; /* NULL if not given */
    cg_predicate *highlight;                                    /* the same */
    CG_ARRAY(cg_pattern *) splits;
    CG_ARRAY(cg_destination) destinations;
    cg_style style;
    double margin_points;
    cg_pool texts;
} cg_request;

/* Fills *request, which must be released with cg_request_free whether or not this succeeds. */
bool cg_request_prepare(cg_request *request, const cg_options *options, cg_notes *notes,
                        cg_error *err);
void cg_request_free(cg_request *request);

/* Steps of cg_request_prepare, in cli/request_inputs.c and cli/request_outputs.c. */
bool cg_request_add_inputs(cg_request *request, cg_error *err);
bool cg_request_add_destinations(cg_request *request, cg_error *err);

/* cli/request_command.c: fills style.command. */
void cg_request_describe_command(cg_request *request);

#endif
