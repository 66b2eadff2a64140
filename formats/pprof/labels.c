#include "formats/pprof/labels.h"

#include <inttypes.h>
#include <strings.h>

/* Each writer has keys of its own. A later one is better: a name says more than a number. */
static const char *const thread_keys[] = {
    "tid",         "thread id",   "thread_id",   "thread.id", "thread_comm",
    "thread name", "thread_name", "thread.name", "thread",    NULL};
static const char *const process_keys[] = {"pid",  "process id",   "process_id", "process.pid",
                                           "comm", "process_name", "process",    NULL};

static bool improves(cg_span key, const char *const *keys, size_t *rank)
{
    for (size_t i = *rank; keys[i]; i++) {
        if (strlen(keys[i]) == key.length && strncasecmp(keys[i], key.data, key.length) == 0) {
            *rank = i + 1;
            return true;
        }
    }
    return false;
}

static void label_task(cg_samples *samples, cg_span key, cg_span text, uint64_t number,
                       cg_pprof_task_ranks *ranks)
{
    char digits[24];
    if (!text.length && number) {
        (void)snprintf(digits, sizeof digits, "%" PRIu64, number);
        text = cg_span_of(digits);
    }
    cg_task task = samples->task;
    if (text.length && improves(key, thread_keys, &ranks->thread))
        task.thread = text;
    else if (text.length && improves(key, process_keys, &ranks->process))
        task.process = text;
    cg_samples_task(samples, task);
}

/* Other numeric labels, such as the size of an allocation, have no text and are left out. */
bool cg_pprof_take_label(cg_pprof_file *file, cg_span message, cg_samples *samples,
                         cg_pprof_task_ranks *ranks)
{
    cg_pprof_record record;
    cg_span key, text;
    if (!cg_pprof_decode(file, message, &record) ||
        !cg_pprof_string(file, &record, CG_PPROF_LABEL_KEY, &key) ||
        !cg_pprof_string(file, &record, CG_PPROF_LABEL_TEXT, &text) ||
        !cg_reading_count_text_use(file->reading, key.length + text.length))
        return false;
    if (file->reading->options->want_labels)
        cg_samples_label(samples, key, text);
    if (file->reading->options->want_labels || file->reading->options->want_threads)
        label_task(samples, key, text, record.field[CG_PPROF_LABEL_NUMBER], ranks);
    return true;
}
