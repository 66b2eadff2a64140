/* cli/margin.h: -margin, for which a writer needs the file that it is about to replace. */
#ifndef CG_CLI_MARGIN_H
#define CG_CLI_MARGIN_H

#include "cli/request.h"

/* Checks the option against the rest of the request. */
bool cg_margin_prepare(cg_request *request, cg_error *err);

/* cg_destination_write, with the margin where it applies. */
bool cg_margin_write(const cg_request *request, cg_destination *destination,
                     const cg_writing *writing);

#endif
