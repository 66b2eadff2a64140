#include "formats/samples.h"

#include "cg/names/private.h"

cg_id cg_reading_line(cg_reading *reading, cg_span file, uint32_t line)
{
    /* The context's id plus one, so that a zero-initialized frame has no line. */
    return reading->options->want_lines
               ? cg_profile_context(reading->profile, (cg_span){0}, file, line) + 1
               : 0;
}

void cg_samples_free(cg_samples *samples)
{
    cg_buffer_free(&samples->public_label);
    free(samples->path);
    free(samples->rows.items);
    free(samples->pending_rows.items);
}

static bool fail(const cg_samples *samples, const char *cause)
{
    return samples->byte ? cg_reading_fail_at_byte(samples->reading, samples->byte, "%s", cause)
                         : cg_reading_fail(samples->reading, "%s", cause);
}

bool cg_samples_allow_depth(cg_samples *samples, size_t depth)
{
    return depth <= CG_MAX_STACK_DEPTH || fail(samples, CG_STACK_TOO_DEEP);
}

bool cg_samples_grow(cg_samples *samples)
{
    if (!cg_samples_allow_depth(samples, samples->room + 1))
        return false;
    samples->room = CG_MIN(2 * samples->room + 64, CG_MAX_STACK_DEPTH);
    samples->path = cg_resize(samples->path, samples->room, sizeof *samples->path);
    return true;
}

void cg_samples_clear_labels(cg_samples *samples)
{
    samples->labels_changed |= samples->label_count > 0;
    samples->label_count = 0;
    samples->task = (cg_task){0};
}

static const char *key_at(const cg_samples *samples, size_t at)
{
    return samples->reading->profile->attributes.items[samples->labels[at].attribute].key;
}

static void set_label(cg_samples *samples, cg_span key_bytes, cg_span value)
{
    cg_profile *profile = samples->reading->profile;
    if (!key_bytes.length || !value.length)
        return;
    const char *key = cg_profile_text(profile, key_bytes);
    if (profile->attributes.count >= CG_MAX_LABEL_KEYS &&
        cg_profile_find_attribute(profile, key) >= CG_MAX_LABEL_KEYS) {
        cg_reading_warn(samples->reading, 0, "only the first %d label keys are kept",
                        CG_MAX_LABEL_KEYS);
        return;
    }
    cg_id attribute = cg_profile_attribute(profile, key);
    size_t at = 0;
    while (at < samples->label_count && strcmp(key_at(samples, at), key) < 0)
        at++;
    if (at == samples->label_count || samples->labels[at].attribute != attribute) {
        for (size_t i = samples->label_count++; i > at; i--)
            samples->labels[i] = samples->labels[i - 1];
    }
    samples->labels[at].attribute = attribute;
    samples->labels[at].value = cg_profile_text_id(profile, value);
    samples->labels_changed = true;
}

/* Labels lose their private parts here, before `label_words` joins them into one text. */
void cg_samples_label(cg_samples *samples, cg_span key, cg_span value)
{
    if (!samples->reading->options->raw_names) {
        cg_buffer_truncate(&samples->public_label, 0);
        cg_add_public_label(&samples->public_label, key, value);
        value = cg_buffer_span(&samples->public_label);
    }
    set_label(samples, key, value);
}

static void remove_label(cg_samples *samples, const char *key)
{
    size_t kept = 0;
    for (size_t i = 0; i < samples->label_count; i++) {
        if (strcmp(key_at(samples, i), key) != 0)
            samples->labels[kept++] = samples->labels[i];
    }
    samples->labels_changed |= kept < samples->label_count;
    samples->label_count = kept;
}

static void update_task_label(cg_samples *samples, const char *key, cg_span *current, cg_span value)
{
    if (cg_span_equal(*current, value))
        return;
    *current = cg_span_of(cg_profile_text(samples->reading->profile, value));
    if (value.length)
        cg_samples_label(samples, cg_span_of(key), value);
    else
        remove_label(samples, key);
}

void cg_samples_task(cg_samples *samples, cg_task task)
{
    const cg_reading *reading = samples->reading;
    if (reading->options->want_threads ||
        (reading->options->want_labels && reading->profile->traits.threads_are_labels)) {
        update_task_label(samples, "thread", &samples->task.thread, task.thread);
        update_task_label(samples, "process", &samples->task.process, task.process);
    }
}

/* Brings `label_words` up to date. Each set of labels has its own tree, so when the set changes,
 * the copies that were found under the old one no longer apply. */
static void apply_labels(cg_samples *samples)
{
    cg_profile *profile = samples->reading->profile;
    cg_buffer words = {0};
    for (size_t i = 0; i < samples->label_count; i++) {
        cg_buffer_add_text(&words, i ? ", " : "");
        cg_buffer_add_text(&words, key_at(samples, i));
        cg_buffer_add_char(&words, '=');
        cg_span text = profile->texts.strings.items[samples->labels[i].value], before;
        /* Commas in values are doubled, so that two different sets never have the same text. */
        while (cg_span_cut(text, ",", &before, &text)) {
            cg_buffer_add(&words, before);
            cg_buffer_add_text(&words, ",,");
        }
        cg_buffer_add(&words, text);
    }
    const char *joined = cg_profile_text(profile, cg_buffer_span(&words));
    if (joined != samples->label_words) {
        samples->placed = 0;
        samples->generation++;
    }
    samples->label_words = joined;
    samples->labels_changed = false;
    cg_buffer_free(&words);
}

void cg_samples_period(cg_samples *samples, uint64_t start_ns, uint64_t end_ns)
{
    cg_reading *reading = samples->reading;
    samples->period = (cg_period){start_ns, CG_MAX(start_ns, end_ns)};
    samples->has_period = reading->has_times = true;
    reading->latest_ns = CG_MAX(reading->latest_ns, cg_period_last_ns(samples->period));
    samples->is_out_of_time =
        reading->options->until_ns &&
        !cg_period_overlaps(samples->period, cg_read_options_period(reading->options));
    reading->profile->filtered |= samples->is_out_of_time;
}

void cg_samples_time(cg_samples *samples, uint64_t ns)
{
    cg_samples_period(samples, ns, ns);
}

cg_cost cg_samples_select(cg_samples *samples, cg_times *times, cg_id copy, cg_cost cost)
{
    const cg_read_options *options = samples->reading->options;
    cg_samples_record_time(samples, times, copy, cost);
    if (!samples->has_period || !options->until_ns)
        return cost;
    cg_cost part = cg_period_share(samples->period, cost, cg_read_options_period(options));
    samples->reading->profile->filtered |= part < cost;
    return part;
}

/* The labels become part of a root's context, and attributes of every new copy. */
static cg_id place_labelled(cg_samples *samples, cg_id caller, cg_frame frame)
{
    cg_profile *profile = samples->reading->profile;
    cg_id context = frame.line - 1;
    if (caller == CG_NONE) {
        cg_context line = cg_context_of(profile, &(cg_copy){.context = context});
        context = cg_profile_context(profile, cg_span_of(samples->label_words),
                                     cg_span_of(line.file), line.line);
    }
    size_t known_copies = profile->copies.count;
    cg_id copy = cg_profile_frame(profile, caller, frame.master, context, frame.kind);
    for (size_t i = 0; copy == known_copies && i < samples->label_count; i++)
        cg_profile_offer_value(profile,
                               &profile->attributes.items[samples->labels[i].attribute].of_copy,
                               copy, samples->labels[i].value);
    return copy;
}

static inline cg_id place(cg_samples *samples, cg_id caller, cg_frame frame)
{
    return samples->label_count ? place_labelled(samples, caller, frame)
                                : cg_profile_frame(samples->reading->profile, caller, frame.master,
                                                   frame.line - 1, frame.kind);
}

cg_id cg_samples_place(cg_samples *samples, cg_id caller, cg_frame frame)
{
    const cg_copy *copies = samples->reading->profile->copies.items;
    if (caller != CG_NONE && frame.extent != CG_FRAME_WHOLE &&
        copies[caller].master == frame.master)
        return caller;
    if (caller != CG_NONE && copies[caller].depth >= CG_MAX_STACK_DEPTH) {
        fail(samples, CG_STACK_TOO_DEEP);
        return CG_NONE;
    }
    if (samples->labels_changed)
        apply_labels(samples);
    return place(samples, caller, frame);
}

void cg_samples_use_table(cg_samples *samples, cg_stack_table table)
{
    samples->table = table;
    samples->generation++;
}

static bool is_placed(const cg_samples *samples, int64_t row)
{
    return (uint64_t)row < samples->rows.count &&
           samples->rows.items[row].generation == samples->generation;
}

static void remember_row(cg_samples *samples, int64_t row, cg_id copy)
{
    while (samples->rows.count <= (uint64_t)row)
        CG_PUSH(samples->rows, (cg_placed_row){0});
    samples->rows.items[row] = (cg_placed_row){copy, samples->generation};
}

bool cg_samples_find_row(cg_samples *samples, int64_t row, cg_id *copy)
{
    const cg_stack_table *table = &samples->table;
    if (samples->labels_changed)
        apply_labels(samples);
    samples->pending_rows.count = 0;
    while (row >= 0 && !is_placed(samples, row)) {
        CG_PUSH(samples->pending_rows, row);
        if (!table->find_parent(table->context, row, &row))
            return false;
    }
    *copy = row < 0 ? CG_NONE : samples->rows.items[row].copy;
    while (samples->pending_rows.count) {
        row = samples->pending_rows.items[--samples->pending_rows.count];
        if (!table->place_row(table->context, row, copy))
            return false;
        remember_row(samples, row, *copy);
    }
    return true;
}

static inline bool merges_with_caller(const cg_sample_step *step)
{
    const cg_frame *frame = &step->frame, *caller = &step[-1].frame;
    return frame->extent != CG_FRAME_WHOLE && frame->master == caller->master &&
           (frame->extent == CG_FRAME_UNKNOWN || caller->extent == CG_FRAME_WHOLE);
}

/* Finds the copies of the steps that lack one. Merged frames share one copy, which has the line of
 * the innermost of them. */
static void place_path(cg_samples *samples)
{
    cg_sample_step *path = samples->path;
    size_t at = CG_MIN(samples->placed, samples->depth - 1);
    while (at && (merges_with_caller(&path[at]) || path[at - 1].copy == CG_NONE))
        at--;
    cg_id caller = at ? path[at - 1].copy : CG_NONE;
    for (cg_sample_step *step = path + at, *last = path + samples->depth - 1; step <= last;
         step++) {
        cg_frame frame = step->frame;
        for (; step < last && merges_with_caller(step + 1); step++) {
            step->copy = CG_NONE;
            frame.line = step[1].frame.line;
        }
        caller = step->copy = place(samples, caller, frame);
    }
    samples->placed = samples->depth;
}

cg_id cg_samples_leaf(cg_samples *samples)
{
    if (!samples->depth || samples->is_out_of_time)
        return CG_NONE;
    if (samples->labels_changed)
        apply_labels(samples);
    if (samples->placed < samples->depth || samples->path[samples->depth - 1].copy == CG_NONE)
        place_path(samples);
    return samples->path[samples->depth - 1].copy;
}

bool cg_samples_charge_copy(cg_samples *samples, cg_id metric, cg_id copy, cg_cost cost)
{
    cg_profile *profile = samples->reading->profile;
    cg_cost part = cg_samples_select(samples, &profile->metrics.items[metric].times, copy, cost);
    return (cg_profile_charge(profile, metric, copy, part) &&
            (part == cost || cg_profile_charge(profile, metric, CG_NONE, cost - part))) ||
           fail(samples, CG_COST_OVERFLOW);
}

bool cg_samples_charge(cg_samples *samples, cg_id metric, cg_cost cost)
{
    return cg_samples_charge_copy(samples, metric, cg_samples_leaf(samples), cost);
}
