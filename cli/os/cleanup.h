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

/* mkdtemp, for one folder at a time. A handler cannot empty a folder, so signals are held until it
 * is removed, with all that it holds. `path` must last until then. */
bool cg_cleanup_create_folder(char *path);
void cg_cleanup_remove_folder(void);

/* The child whose process group is to be killed; 0 for none. */
void cg_cleanup_set_child(pid_t child);

/* Between these two a fatal signal only kills the child, and takes its course at the end. That
 * leaves time for steps that a handler cannot take, or that must not be half done. */
void cg_cleanup_hold_signals(void);
void cg_cleanup_resume_signals(void);
bool cg_cleanup_is_interrupted(void);

#endif
