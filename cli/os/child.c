#include "cli/os/child.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/messages.h"
#include "cli/os/cleanup.h"
#include "cli/os/store.h"

/* The first three are the child's standard streams; the last reports a failure to start. */
enum { INPUT, OUTPUT, ERRORS, LAUNCH, PIPES };
enum { KEPT_ERROR_BYTES = 400, PASSED_ERROR_BYTES = 1 << 20, POLL_MILLISECONDS = 100 };

struct cg_child {
    cg_job job; /* its `input` is what the child has yet to be given */
    pid_t id;
    int pipes[PIPES]; /* our ends; -1 once closed */
    uint64_t bytes_read;
    char error_text[KEPT_ERROR_BYTES];
    size_t error_length;
};

static void close_end(int *descriptor)
{
    if (*descriptor >= 0)
        close(*descriptor);
    *descriptor = -1;
}

static bool prepare_child(const cg_child *child, const int ends[PIPES])
{
    const cg_job *job = &child->job;
    cg_cleanup_forget();
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL); /* for when we are killed with no chance to clean up */
    for (int which = 0; which < PIPES; which++)
        close(child->pipes[which]);
    for (int which = INPUT; which <= ERRORS; which++) {
        if (dup2(ends[which], which) < 0)
            return false;
    }
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    if (job->cpu_seconds)
        setrlimit(RLIMIT_CPU, &(struct rlimit){job->cpu_seconds, job->cpu_seconds + 1});
    return true;
}

static _Noreturn void become_child(const cg_child *child, const int ends[PIPES])
{
    const cg_job *job = &child->job;
    if (prepare_child(child, ends)) {
        if (job->argv) {
            setenv("LC_ALL", "C", 1); /* we parse what it prints, and gprof has translations */
            for (const char *const *entry = job->environment; entry && *entry; entry++)
                putenv((char *)*entry);
            execvp(job->argv[0], (char *const *)job->argv);
        } else {
            close(ends[LAUNCH]);
            bool ok = job->work(job->context, stdout);
            _exit(fflush(stdout) == 0 && ok ? 0 : 1);
        }
    }
    int cause = errno;
    (void)!write(ends[LAUNCH], &cause, sizeof cause);
    _exit(127);
}

static bool open_pipes(cg_child *child, int child_ends[PIPES])
{
    for (int which = 0; which < PIPES; which++) {
        int ends[2];
        if (pipe2(ends, O_CLOEXEC) != 0)
            return false;
        child->pipes[which] = ends[which == INPUT];
        child_ends[which] = ends[which != INPUT];
    }
    return fcntl(child->pipes[INPUT], F_SETFL, O_NONBLOCK) == 0;
}

/* Kills the child's whole process group, frees it, and returns its wait status. */
static int release(cg_child *child)
{
    int status = 0;
    if (child->id > 0) {
        kill(-child->id, SIGKILL);
        cg_cleanup_set_child(0);
        while (waitpid(child->id, &status, 0) < 0 && errno == EINTR)
            continue;
    }
    for (int which = 0; which < PIPES; which++)
        close_end(&child->pipes[which]);
    free(child);
    return status;
}

/* Returns 0, or the errno that kept the child from starting. */
static int launch(cg_child *child)
{
    int ends[PIPES] = {-1, -1, -1, -1}, cause = 0;
    fflush(NULL); /* or the child would hold a second copy of what is buffered */
    cg_cleanup_hold_signals();
    if (!open_pipes(child, ends) || (child->id = fork()) < 0) {
        cause = errno;
    } else if (child->id == 0) {
        become_child(child, ends);
    } else {
        setpgid(child->id, child->id);
        cg_cleanup_set_child(child->id);
    }
    cg_cleanup_resume_signals();
    for (int which = 0; which < PIPES; which++)
        close_end(&ends[which]);
    while (child->id > 0 && read(child->pipes[LAUNCH], &cause, sizeof cause) < 0 && errno == EINTR)
        continue;
    return cause;
}

static cg_child *start_child(const cg_job *job, cg_error *err)
{
    cg_child *child = CG_NEW(cg_child, 1);
    *child = (cg_child){.job = *job, .pipes = {-1, -1, -1, -1}};
    int cause = launch(child);
    if (!cause)
        return child;
    if (cause == ENOENT && child->id > 0 && job->argv)
        cg_error_set(err, NULL, 0, "%s was not found%s%s", job->argv[0],
                     job->if_missing ? ": " : "", job->if_missing ? job->if_missing : "");
    else
        cg_error_set(err, NULL, 0, "cannot start %s: %s", job->name, strerror(cause));
    release(child);
    return NULL;
}

static void feed_input(cg_child *child)
{
    ssize_t sent = write(child->pipes[INPUT], child->job.input.data, child->job.input.length);
    if (sent > 0)
        child->job.input = cg_span_from(child->job.input, (size_t)sent);
    else if (errno != EAGAIN && errno != EINTR)
        child->job.input.length = 0;
}

static void read_errors(cg_child *child)
{
    char block[65536]; /* a full pipe, since the last call must read everything */
    ssize_t got = read(child->pipes[ERRORS], block, sizeof block);
    if (got == 0 || (got < 0 && errno != EINTR))
        close_end(&child->pipes[ERRORS]);
    cg_buffer *passed = child->job.complaints;
    if (got > 0 && passed && passed->length < PASSED_ERROR_BYTES)
        cg_buffer_add(passed, (cg_span){block, (size_t)got});
    for (ssize_t i = 0; i < got && child->error_length < KEPT_ERROR_BYTES; i++)
        child->error_text[child->error_length++] = (char)(cg_is_space(block[i]) ? ' ' : block[i]);
}

/* Waits up to `milliseconds` to feed the child's input and to read its standard error. Returns true
 * if its output is ready to be read. */
static bool poll_pipes(cg_child *child, int milliseconds)
{
    if (!child->job.input.length)
        close_end(&child->pipes[INPUT]);
    struct pollfd watched[] = {{child->pipes[INPUT], POLLOUT, 0},
                               {child->pipes[OUTPUT], POLLIN, 0},
                               {child->pipes[ERRORS], POLLIN, 0}};
    poll(watched, CG_COUNT(watched), milliseconds);
    if (watched[INPUT].revents)
        feed_input(child);
    if (watched[ERRORS].revents)
        read_errors(child);
    cg_messages_progress(child->job.name, child->bytes_read, 0);
    return watched[OUTPUT].revents != 0;
}

/* Does not reap the child, so that its id cannot be reused before we kill its process group. */
static bool has_exited(const cg_child *child)
{
    siginfo_t info = {0};
    return waitid(P_PID, (id_t)child->id, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid;
}

static size_t read_child(cg_child *child, char *into, size_t size)
{
    while (child->pipes[OUTPUT] >= 0) {
        if (!poll_pipes(child, POLL_MILLISECONDS)) {
            /* A process that it left behind may hold the pipe open for ever. */
            if (has_exited(child) && !poll_pipes(child, 0))
                close_end(&child->pipes[OUTPUT]);
            continue;
        }
        ssize_t got = read(child->pipes[OUTPUT], into, size);
        if (got > 0) {
            child->bytes_read += (uint64_t)got;
            return (size_t)got;
        }
        if (got == 0 || errno != EINTR)
            close_end(&child->pipes[OUTPUT]);
    }
    return 0;
}

static bool finish_child(cg_child *child, cg_error *err)
{
    while (child->pipes[OUTPUT] < 0 && !has_exited(child))
        poll_pipes(child, 1);
    poll_pipes(child, 0);
    cg_child ended = *child;
    int status = release(child);
    const cg_job *job = &ended.job;
    cg_span said = cg_span_trim((cg_span){ended.error_text, ended.error_length});
    const char *colon = said.length ? ": " : "";
    if (WIFSIGNALED(status) && WTERMSIG(status) == SIGXCPU && job->cpu_seconds)
        return cg_fail(err, NULL, 0, "%s did not finish within the limit of %u seconds of CPU time",
                       job->name, job->cpu_seconds);
    if (WIFSIGNALED(status))
        return cg_fail(err, NULL, 0, "%s was ended by a signal (%s)%s%.*s", job->name,
                       strsignal(WTERMSIG(status)), colon, (int)said.length, said.data);
    return WEXITSTATUS(status) == 0 ||
           cg_fail(err, NULL, 0, "%s failed with status %d%s%.*s", job->name, WEXITSTATUS(status),
                   colon, (int)said.length, said.data);
}

const cg_host cg_real_host = {start_child,          read_child,   finish_child,
                              cg_messages_progress, cg_store_add, cg_store_fetch};
