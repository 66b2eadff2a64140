#include "formats/trace/stack_samples.h"

#include "formats/names/frame.h"
#include "formats/names/v8.h"

typedef struct {
    cg_trace_file *file;
    cg_samples *samples;
    cg_id *rows;    /* in `stack_frames`, by the text of a frame's id */
    size_t climbed; /* the parents that were asked for since the sample began */
} stack_table;

static cg_span text_of(const stack_table *table, cg_id text)
{
    return cg_pool_span(&table->file->v8.texts, text);
}

static bool find_row(const stack_table *table, cg_id id, int64_t *row)
{
    *row = id == CG_NONE ? -1 : (int64_t)table->rows[id];
    return *row != CG_NONE ||
           cg_fail(table->samples->reading->err, table->samples->reading->input->name, 0,
                   "expected an id from stackFrames, found '%.*s'", CG_SHOW(text_of(table, id)));
}

static bool find_parent(void *context, int64_t row, int64_t *parent)
{
    stack_table *table = context;
    const cg_trace_stack_frame *frame = &table->file->stack_frames.items[row];
    if (table->climbed++ < table->file->stack_frames.count)
        return find_row(table, frame->parent, parent);
    return cg_fail(table->samples->reading->err, table->samples->reading->input->name, 0,
                   "expected a tree in stackFrames, found a cycle through '%.*s'",
                   CG_SHOW(text_of(table, frame->id)));
}

static uint32_t position_of(const stack_table *table, cg_id text)
{
    uint64_t number;
    return cg_span_to_u64(text_of(table, text), &number) && number <= UINT32_MAX ? (uint32_t)number
                                                                                 : 0;
}

/* With debugging information, Hermes writes "name(url:line:column)", with the running line. */
static cg_frame frame_of(const stack_table *table, const cg_trace_stack_frame *stated)
{
    cg_reading *reading = table->samples->reading;
    cg_span whole = text_of(table, stated->name), rest = whole, name, url;
    uint32_t line, column;
    if (!cg_span_take_suffix(&rest, ")") || !cg_frame_take_number(&rest, ":", &column) ||
        !cg_frame_take_number(&rest, ":", &line) || !cg_span_cut(rest, "(", &name, &url))
        return (cg_frame){.master = cg_reading_master(reading, (cg_function){.name = whole})};
    return (cg_frame){.master = cg_v8_master(reading, name, url, position_of(table, stated->line),
                                             position_of(table, stated->column)),
                      .line = cg_reading_line(reading, (cg_span){0}, line)};
}

static bool place_row(void *context, int64_t row, cg_id *copy)
{
    const stack_table *table = context;
    const cg_trace_stack_frame *stated = &table->file->stack_frames.items[row];
    if (stated->parent == CG_NONE && cg_span_is(text_of(table, stated->name), "[root]"))
        return true;
    *copy = cg_samples_place(table->samples, *copy, frame_of(table, stated));
    return *copy != CG_NONE;
}

static bool add_sample(stack_table *table, cg_id metric, const cg_trace_stack_sample *sample)
{
    cg_samples *samples = table->samples;
    cg_trace_label_thread(table->file, samples, sample->thread);
    cg_samples_time(samples, (uint64_t)(sample->time_ns - table->file->origin_ns));
    table->climbed = 0;
    int64_t row;
    cg_id copy = CG_NONE;
    cg_cost cost;
    return find_row(table, sample->frame, &row) &&
           (samples->is_out_of_time || cg_samples_find_row(samples, row, &copy)) &&
           cg_reading_cost(samples->reading, metric, sample->weight, &cost) &&
           cg_samples_charge_copy(samples, metric, copy, cost);
}

bool cg_trace_add_stack_samples(cg_trace_file *file, cg_samples *samples)
{
    if (!file->stack_samples.count)
        return true;
    cg_profile *profile = samples->reading->profile;
    /* Beside V8's samples, these would be a second record of the same time. */
    cg_span name = cg_span_of(profile->metrics.count ? "native_samples" : "samples");
    cg_id metric = cg_profile_metric(profile, name, cg_span_of("count"));
    profile->metrics.items[metric].samples = metric;
    stack_table table = {file, samples, .rows = cg_ids_new(file->v8.texts.strings.count)};
    for (cg_id row = 0; row < file->stack_frames.count; row++) {
        if (file->stack_frames.items[row].id != CG_NONE)
            table.rows[file->stack_frames.items[row].id] = row;
    }
    cg_samples_use_table(samples, (cg_stack_table){&table, find_parent, place_row});
    bool ok = true;
    for (size_t i = 0; ok && i < file->stack_samples.count; i++)
        ok = add_sample(&table, metric, &file->stack_samples.items[i]);
    free(table.rows);
    return ok;
}
