#include "cli/messages.h"

#include <signal.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

#include "cg/base/amount.h"
#include "cg/base/text.h"

static struct {
    bool enabled;
    volatile sig_atomic_t is_showing;
    double due;
} progress;

static double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

void cg_messages_start(bool quiet)
{
    const char *terminal = getenv("TERM");
    progress.enabled = !quiet && isatty(STDERR_FILENO) && cg_text_compare(terminal, "dumb") != 0;
    progress.due = seconds_now() + 1;
}

static bool is_in_background(void)
{
    pid_t foreground = tcgetpgrp(STDERR_FILENO);
    return foreground > 0 && foreground != getpgrp();
}

void cg_messages_progress(const char *activity, uint64_t done, uint64_t whole)
{
    if (!progress.enabled || seconds_now() < progress.due)
        return;
    progress.due = seconds_now() + 0.1;
    if (is_in_background())
        return;
    progress.is_showing = true;
    cg_buffer text = {0};
    cg_text_add_clean(&text, cg_text_head(cg_span_of(activity), 50));
    if (whole)
        cg_buffer_format(&text, " %.0f%%", cg_percent(CG_MIN(done, whole), whole));
    else if (done)
        cg_buffer_format(&text, " %s", cg_amount_readable(done, CG_SCALE_WHOLE, "bytes").text);
    fprintf(stderr, "\rcgraph-prof: %s\033[K", cg_buffer_text(&text));
    cg_buffer_free(&text);
}

void cg_messages_clear(void)
{
    static const char erase[] = "\r\033[K";
    if (progress.is_showing)
        (void)!write(STDERR_FILENO, erase, sizeof erase - 1);
    progress.is_showing = false;
}

static void print_line(const char *prefix, const char *text)
{
    cg_buffer clean = {0};
    cg_text_add_clean(&clean, cg_span_of(text));
    cg_messages_clear();
    fprintf(stderr, "%s%s\n", prefix, cg_buffer_text(&clean));
    cg_buffer_free(&clean);
}

void cg_messages_print_notes(const cg_notes *notes, bool only_warnings)
{
    for (size_t i = 0; i < notes->count; i++) {
        const cg_remark *remark = &notes->items[i];
        if (remark->warning || !only_warnings)
            print_line(remark->warning ? "cgraph-prof: warning: " : "cgraph-prof: note: ",
                       remark->text);
    }
}

void cg_messages_print_error(const cg_error *err)
{
    print_line("cgraph-prof: ", err->message);
    if (!err->excerpt[0])
        return;
    print_line("  ", err->excerpt);
    cg_buffer before = {0};
    cg_text_add_clean(&before, (cg_span){err->excerpt, CG_MIN(err->caret, strlen(err->excerpt))});
    fprintf(stderr, "  %*s^\n", (int)cg_text_width(cg_buffer_span(&before)), "");
    cg_buffer_free(&before);
}
