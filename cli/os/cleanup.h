/* cli/os/cleanup.h: leaving nothing behind when a signal, or the end of memory, stops the program.
 */
#ifndef CG_CLEANUP_H
#define CG_CLEANUP_H

#include <stdbool.h>
#include <sys/types.h>

/* Installs the handlers. A closed pipe and a file size limit become ordinary write errors. */
void cg_cleanup_install(void);

/* In a new child: forgets what is the parent's to clean up, and restores the signals. */
void cg_cleanup_forget(void);

/* mkstemp, for a file to be removed in an emergency. `path` must last until it is released. */
int cg_cleanup_create_file(char *path);
void cg_cleanup_release_file(const char *path);

/* The child whose process group is to be killed; 0 for none. */
void cg_cleanup_set_child(pid_t child);

/* Between these two a fatal signal waits, for steps that must not be half done. */
void cg_cleanup_hold_signals(void);
void cg_cleanup_resume_signals(void);

#endif
