/* The header of a callgrind export: its events, and what they measure. */
#include <inttypes.h>

#include "cg/base/text.h"
#include "render/callgrind/file.h"

static int by_name(const void *context, cg_id a, cg_id b)
{
    const cg_metric *metrics = context;
    return cg_text_compare(metrics[a].name, metrics[b].name);
}

static void order_events(cg_callgrind_file *file, cg_id first)
{
    const cg_profile *profile = file->profile;
    size_t count = 0;
    file->events = cg_ids_new(profile->metrics.count);
    file->events[count++] = first;
    for (cg_id metric = 0; metric < profile->metrics.count; metric++) {
        if (metric != first)
            file->events[count++] = metric;
    }
    cg_ids_sort(file->events + 1, count - 1, by_name, profile->metrics.items);
}

static void add_as_word(cg_buffer *out, const char *text)
{
    for (; *text; text++)
        cg_buffer_add_char(out, (char)(*text == ' ' ? '_' : *text));
}

/* Costs must be whole, so fractional seconds become nanoseconds. */
static const char *add_event_name(cg_pool *names, const cg_metric *metric)
{
    cg_buffer name = {0};
    if (metric->fractional)
        cg_buffer_add_text(&name, "nano");
    else if (!metric->name[0] || cg_is_digit(metric->name[0]))
        cg_buffer_add_char(&name, '_');
    add_as_word(&name, metric->name);
    while (cg_pool_find(names, cg_buffer_span(&name)) != CG_NONE)
        cg_buffer_add_char(&name, '_');
    const char *added = cg_pool_intern(names, cg_buffer_span(&name));
    cg_buffer_free(&name);
    return added;
}

static void write_metric(const cg_callgrind_file *file, const cg_metric *metric, const char *event)
{
    cg_buffer unit = {0};
    add_as_word(&unit, metric->unit);
    fprintf(file->out, "#: metric total=%" PRIu64 " unit=%s%s%s", metric->total,
            cg_buffer_text(&unit), metric->fractional ? " billionths" : "",
            metric->hidden ? " hidden" : "");
    cg_buffer_free(&unit);
    for (size_t column = 0; column < file->profile->metrics.count; column++) {
        if (file->events[column] == metric->samples)
            fprintf(file->out, " samples=%zu", column);
    }
    fprintf(file->out, " name=%s\n", metric->name);
    /* In an event: line, a colon or an equals sign would end the name. */
    if (!strpbrk(event, ":=") && (metric->fractional || strcmp(metric->unit, "count") != 0))
        fprintf(file->out, "event: %s : %s (%s%s)\n", event, metric->name,
                metric->fractional ? "1e-9 " : "", metric->unit);
}

void cg_callgrind_write_header(cg_callgrind_file *file, cg_id first)
{
    static const char *const rules[] = {[CG_STACK_NONE] = "none",
                                        [CG_STACK_RECORDED] = "recorded",
                                        [CG_STACK_OUTERMOST] = "outermost",
                                        [CG_STACK_ARCS] = "arcs",
                                        [CG_STACK_GUESSED] = "guessed"};
    const cg_profile *profile = file->profile;
    order_events(file, first);
    fputs("# callgrind format\nversion: 1\ncreator: cgraph-prof\n", file->out);
    if (profile->title)
        fprintf(file->out, "cmd: %s\n", profile->title);
    fprintf(file->out, "#: runs %zu\n#: stack %s\n", profile->runs, rules[profile->stack_rule]);
    if (!file->flat.has_calls)
        fputs("#: uncounted\n", file->out);
    if (!file->flat.has_lines)
        fputs("#: first-lines\n", file->out);
    cg_pool names = {0};
    for (size_t column = 0; column < profile->metrics.count; column++) {
        const cg_metric *metric = &profile->metrics.items[file->events[column]];
        write_metric(file, metric, add_event_name(&names, metric));
    }
    fputs("positions: line\nevents:", file->out);
    for (cg_id column = 0; column < profile->metrics.count; column++)
        fprintf(file->out, " %s", cg_pool_text(&names, column));
    cg_pool_free(&names);
    fputs("\nsummary:", file->out);
    for (size_t column = 0; column < profile->metrics.count; column++)
        fprintf(file->out, " %" PRIu64, profile->metrics.items[file->events[column]].total);
    fputc('\n', file->out);
}
