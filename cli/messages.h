/* cli/messages.h: everything that goes to standard error. Any bytes may be passed. Control
 * characters are replaced, so that text from a profile cannot send commands to the terminal. */
#ifndef CG_MESSAGES_H
#define CG_MESSAGES_H

#include "cg/base/error.h"

/* Starts the clock for progress messages. They appear after a second, only for a foreground job on
 * a terminal, and never with -quiet. */
void cg_messages_start(bool quiet);

/* Implements `progress` of cg_host. */
void cg_messages_progress(const char *activity, uint64_t done, uint64_t whole);

/* Erases the line of progress, if there is one. Safe in a signal handler. */
void cg_messages_clear(void);

void cg_messages_print_notes(const cg_notes *notes, bool only_warnings);
void cg_messages_print_error(const cg_error *err);

#endif
