/* cli/margin.h: the -margin option, which gives a writer the earlier contents of the file that it
 * is about to replace. */
#ifndef CG_CLI_MARGIN_H
#define CG_CLI_MARGIN_H

#include "cli/request.h"

/* Checks the option against the rest of the request. */
bool cg_margin_prepare(cg_request *request, cg_error *err);

/* Calls cg_destination_write, with the margin if it applies to this destination. */
bool cg_margin_write(const cg_request *request, cg_destination *destination,
                     const cg_writing *writing);

#endif
