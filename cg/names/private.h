/* cg/names/private.h: the parts of a profile's texts that must not be published.
 *
 * A profiler records command lines and URLs as they were, and those often hold credentials. People
 * attach our outputs to bug reports, so these rules would rather remove too much than too little.
 * Applying a rule twice gives the same text as applying it once. */
#ifndef CG_PRIVATE_H
#define CG_PRIVATE_H

#include "cg/base/buffer.h"

/* The start of a command line that names the code: the program, and for an interpreter also its
 * script or module, as in "python -m http.server". */
cg_span cg_command_program(cg_span command);

/* Appends a path or URL without the credentials, query and fragment of any URL in it. */
void cg_add_public_path(cg_buffer *out, cg_span path);

/* The last part of the public path. A query may hold slashes, so it has to be removed first. The
 * result points into the path or into `scratch`, which the caller releases. */
cg_span cg_public_base_name(cg_span path, cg_buffer *scratch);

/* Appends a name or a title. It loses what a path loses, and if it is a command line, also the
 * arguments. */
void cg_add_public_name(cg_buffer *out, cg_span name);

/* The same for the value of a label, whose key may reveal that it is a command line. */
void cg_add_public_label(cg_buffer *out, cg_span key, cg_span value);

typedef struct {
    char text[84];
} cg_quotation;

/* The start of a line that could not be read, for a message, which may end up in a public log. What
 * the line means is not known, so it is cut where the arguments of a command could begin. */
cg_quotation cg_public_quotation(cg_span line);

/* A quick test. If it is false, cg_add_public_path and cg_add_public_name change nothing. */
bool cg_may_be_private(const char *text);

/* Appends the text with "~" for each home folder. Home folders are recognized by their shape, since
 * the profile may come from another machine. */
void cg_add_without_home(cg_buffer *out, cg_span text);

/* Removes `process 7:"` from the start of py-spy's frame for a process, so that its command line
 * follows. Leaves any other text as it is, and returns false. */
bool cg_take_process_prefix(cg_span *text);

#endif
