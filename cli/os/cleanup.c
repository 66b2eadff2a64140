#include "cli/os/cleanup.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cg/base/memory.h"
#include "cli/messages.h"

static const int fatal_signals[] = {SIGHUP,  SIGINT,  SIGQUIT, SIGTERM,
                                    SIGXCPU, SIGALRM, SIGUSR1, SIGUSR2};
static const int ignored_signals[] = {SIGPIPE, SIGXFSZ};

/* The list of files changes only while signals are held, so a handler never sees half a change. */
static CG_ARRAY(const char *) files;
static volatile sig_atomic_t child_id, holds, held_signal;

static void clean_up(void)
{
    cg_messages_clear();
    for (size_t i = 0; i < files.count; i++)
        unlink(files.items[i]);
    if (child_id) {
        kill(-child_id, SIGKILL);
        waitpid(child_id, NULL, 0);
    }
}

static void on_fatal_signal(int number)
{
    if (holds) {
        held_signal = number;
        return;
    }
    clean_up();
    signal(number, SIG_DFL);
    raise(number);
}

static void on_exhaustion(void)
{
    static const char message[] = "cgraph-prof: out of memory\n";
    clean_up();
    (void)!write(STDERR_FILENO, message, strlen(message));
    _exit(1);
}

void cg_cleanup_install(void)
{
    cg_memory_on_exhaustion(on_exhaustion);
    for (size_t i = 0; i < CG_COUNT(ignored_signals); i++)
        signal(ignored_signals[i], SIG_IGN);
    signal(SIGCHLD, SIG_DFL); /* if inherited as ignored, a child's status would be lost */
    for (size_t i = 0; i < CG_COUNT(fatal_signals); i++) {
        struct sigaction action = {.sa_handler = on_fatal_signal}, inherited;
        /* One that nohup or the shell ignores stays ignored. */
        if (sigaction(fatal_signals[i], NULL, &inherited) == 0 && inherited.sa_handler != SIG_IGN)
            sigaction(fatal_signals[i], &action, NULL);
    }
}

void cg_cleanup_forget(void)
{
    files.count = 0;
    child_id = holds = held_signal = 0;
    for (size_t i = 0; i < CG_COUNT(fatal_signals); i++)
        signal(fatal_signals[i], SIG_DFL);
    for (size_t i = 0; i < CG_COUNT(ignored_signals); i++)
        signal(ignored_signals[i], SIG_DFL);
}

int cg_cleanup_create_file(char *path)
{
    cg_cleanup_hold_signals();
    CG_RESERVE(files, files.count + 1);
    int descriptor = mkostemp(path, O_CLOEXEC);
    if (descriptor >= 0)
        CG_PUSH(files, path);
    cg_cleanup_resume_signals();
    return descriptor;
}

void cg_cleanup_release_file(const char *path)
{
    cg_cleanup_hold_signals();
    for (size_t i = 0; i < files.count; i++) {
        if (files.items[i] == path)
            files.items[i] = files.items[--files.count];
    }
    cg_cleanup_resume_signals();
}

void cg_cleanup_set_child(pid_t child)
{
    child_id = child;
}

void cg_cleanup_hold_signals(void)
{
    holds++;
}

void cg_cleanup_resume_signals(void)
{
    if (--holds == 0 && held_signal)
        on_fatal_signal(held_signal);
}
