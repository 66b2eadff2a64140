/* cli/os/cleanup.h: removes temporary files and kills the child process if a signal, or running out
 * of memory, ends the program. */
#ifndef CG_CLEANUP_H
#define CG_CLEANUP_H

#include <stdbool.h>
#include <sys/types.h>

/* Installs the handlers. A closed pipe and a file size limit become ordinary write errors. */
void cg_cleanup_install(void);

/* In a new child: forgets what is the parent's to clean up, and restores the signals. */
void cg_cleanup_forget(void);

/* Like mkstemp, but the file is removed if the program ends early. `path` must stay valid until it
 * is released. */
int cg_cleanup_create_file(char *path);
void cg_cleanup_release_file(const char *path);

/* The child whose process group is to be killed; 0 for none. */
void cg_cleanup_set_child(pid_t child);

/* A fatal signal is delayed between these two calls, for steps that must not be left half done. */
void cg_cleanup_hold_signals(void);
void cg_cleanup_resume_signals(void);

#endif
