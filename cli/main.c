#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "cli/help.h"
#include "cli/messages.h"
#include "cli/os/cleanup.h"
#include "cli/pipeline.h"

typedef enum { EXIT_DONE, EXIT_BAD_INPUT, EXIT_BAD_USAGE, EXIT_MATCHED } exit_status;

/* If a standard stream is closed, the first file that we open would get its descriptor. So open
 * /dev/null in its place, in the wrong direction, so that using the stream is still an error. */
static void reserve_standard_streams(void)
{
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++) {
        if (fcntl(stream, F_GETFD) < 0)
            (void)!open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
    }
}

static bool describe_program(const cg_options *options, cg_error *err)
{
    if (options->help)
        cg_help_write(stdout);
    else
        puts("cgraph-prof " CG_VERSION);
    if (fflush(stdout) == 0 && !ferror(stdout))
        return true;
    int cause = errno;
    cg_error_set(err, "standard output", 0, "cannot write: %s", strerror(cause));
    err->is_broken_pipe = cause == EPIPE;
    return false;
}

int main(int argc, char **argv)
{
    cg_options options;
    cg_request request = {0};
    cg_notes notes = {0};
    cg_buffer verdict = {0};
    cg_error err = {0};
    reserve_standard_streams();
    cg_cleanup_install();

    bool ok = cg_options_parse(&options, argc, argv, &notes, &err);
    cg_messages_start(options.quiet);
    if (ok && (options.help || options.version))
        ok = describe_program(&options, &err);
    else if (ok)
        ok = cg_request_prepare(&request, &options, &notes, &err) &&
             cg_pipeline_run(&request, &verdict, &notes, &err);

    /* A closed pipe only means that a program such as `head` has read enough, so it gets no
     * message. The verdict of -fail-if is still printed. */
    cg_messages_clear();
    cg_messages_print_notes(&notes, options.quiet || !ok);
    if (ok || err.is_broken_pipe)
        fputs(cg_buffer_text(&verdict), stderr);
    else
        cg_messages_print_error(&err);
    exit_status status = !ok              ? (err.usage ? EXIT_BAD_USAGE : EXIT_BAD_INPUT)
                         : verdict.length ? EXIT_MATCHED
                                          : EXIT_DONE;
    cg_buffer_free(&verdict);
    cg_notes_free(&notes);
    cg_request_free(&request);
    cg_options_free(&options);
    return (int)status;
}
