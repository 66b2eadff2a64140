#include "formats/perf/data/read.h"

#include <sys/stat.h>

#include "formats/perf/data/files.h"
#include "formats/perf/data/queue.h"
#include "formats/perf/data/replay.h"
#include "formats/perf/data/sample.h"
#include "formats/perf/data/stream.h"

/* Records that are compressed or come from a pipe have to be copied while they wait for their turn.
 * A round is ended early if it would need more memory than any real one does. A folder has no marks
 * for rounds, but each of its files is nearly in order, so short rounds serve. */
enum { MOST_COPIED_BYTES = 256 << 20, MOST_COPIED_BYTES_OF_FOLDER = 32 << 20 };

typedef struct {
    cg_perf_stream stream;
    uint64_t reached_ns; /* the latest time among the records that it has given */
} source;

typedef struct {
    cg_reading *reading;
    cg_perf_setup setup;
    cg_perf_files files;
    CG_ARRAY(source) sources; /* those that have not ended */
    cg_perf_queue queue;
    cg_perf_replay *replay;
    size_t copied_bytes; /* in this round */
    bool has_samples, is_unsupported, is_cut;
} reader;

/* ---- Records */

/* The source that is furthest behind in time. There must be one. */
static source *earliest_source(const reader *work)
{
    source *earliest = work->sources.items;
    for (size_t i = 1; i < work->sources.count; i++) {
        if (work->sources.items[i].reached_ns < earliest->reached_ns)
            earliest = &work->sources.items[i];
    }
    return earliest;
}

static bool end_round(reader *work)
{
    cg_perf_queue_end_round(&work->queue,
                            work->sources.count ? earliest_source(work)->reached_ns : UINT64_MAX);
    work->copied_bytes = 0;
    for (cg_perf_record record; cg_perf_queue_take(&work->queue, &record);) {
        if (!cg_perf_replay_record(work->replay, record))
            return false;
        cg_perf_files_count_use(&work->files, record.body.length);
    }
    return true;
}

/* By its first sample, even a pipe has described all its events. */
static bool check_support(reader *work)
{
    work->is_unsupported = !cg_perf_setup_is_supported(&work->setup);
    return !work->is_unsupported;
}

static bool add_record(reader *work, source *from, cg_perf_record record, bool is_lasting)
{
    if (record.type == CG_RECORD_FINISHED_ROUND)
        return work->setup.is_folder || !work->has_samples || end_round(work);
    if (record.type >= CG_RECORD_ATTR || !work->setup.attrs.count) {
        cg_perf_setup_read_record(&work->setup, record);
        return true;
    }
    if (record.type == CG_RECORD_SAMPLE && !work->has_samples && !check_support(work))
        return false;
    work->has_samples |= record.type == CG_RECORD_SAMPLE;
    cg_perf_sample origin;
    cg_perf_sample_parse_origin(&work->setup, record, &origin);
    cg_perf_queue_add(&work->queue, record, origin.time_ns, is_lasting);
    from->reached_ns = CG_MAX(from->reached_ns, origin.time_ns);
    if (!is_lasting)
        work->copied_bytes += record.body.length + sizeof(cg_perf_queued);
    size_t limit = work->setup.is_folder ? MOST_COPIED_BYTES_OF_FOLDER : MOST_COPIED_BYTES;
    return work->copied_bytes < limit || end_round(work);
}

static bool remove_source(reader *work, source *ended)
{
    const char *damage = ended->stream.damage;
    work->is_cut |= ended->stream.is_cut;
    cg_perf_stream_free(&ended->stream);
    *ended = work->sources.items[--work->sources.count];
    return !damage || cg_reading_fail(work->reading, "a compressed record is damaged: %s", damage);
}

/* Reading from the source that is behind keeps the files of a folder in step. */
static bool read_records(reader *work)
{
    while (work->sources.count) {
        source *from = earliest_source(work);
        cg_perf_record record;
        bool is_lasting;
        if (!cg_perf_stream_next(&from->stream, &record, &is_lasting)) {
            if (!remove_source(work, from))
                return false;
            continue;
        }
        if (!add_record(work, from, record, is_lasting))
            return false;
        cg_perf_files_count_use(&work->files, record.body.length);
    }
    return true;
}

/* ---- Files, folders and pipes */

static void add_source(reader *work, cg_perf_stream stream)
{
    CG_PUSH(work->sources, (source){.stream = stream});
}

/* perf record --threads writes the header to `data`, and the records of each thread to data.N. The
 * input is named after that header, or after the folder. */
static void open_rest_of_folder(reader *work)
{
    const char *name = work->reading->input->name;
    struct stat status;
    const char *header = stat(name, &status) == 0 && S_ISDIR(status.st_mode) ? "/data" : "";
    cg_buffer path = {0};
    for (unsigned number = 0;; number++) {
        cg_span bytes;
        cg_buffer_truncate(&path, 0);
        cg_buffer_format(&path, "%s%s.%u", name, header, number);
        if (!cg_perf_files_map(&work->files, path.data, &bytes))
            break;
        add_source(work, (cg_perf_stream){.bytes = bytes});
    }
    cg_buffer_free(&path);
}

static bool open_file(reader *work, cg_span file)
{
    cg_span records;
    work->is_unsupported = !cg_perf_setup_read_file(&work->setup, file, &records, &work->is_cut) ||
                           (work->setup.is_folder && !work->reading->input->is_plain_file);
    if (work->is_unsupported || !check_support(work))
        return false;
    add_source(work, (cg_perf_stream){.bytes = records});
    if (work->setup.is_folder)
        open_rest_of_folder(work);
    return true;
}

static bool open_sources(reader *work)
{
    cg_input *input = work->reading->input;
    cg_span file;
    bool is_mapped = input->is_plain_file && cg_perf_files_map(&work->files, input->name, &file);
    if (!cg_perf_is_pipe(cg_input_head(input))) {
        if (!is_mapped && !cg_input_whole(input, &file))
            return cg_input_check(input, work->reading->err);
        return open_file(work, file);
    }
    if (is_mapped) {
        cg_span records = cg_span_from(file, CG_MIN(file.length, CG_PERF_PIPE_HEADER_BYTES));
        add_source(work, (cg_perf_stream){.bytes = records});
    } else {
        cg_input_take(input, CG_PERF_PIPE_HEADER_BYTES);
        add_source(work, (cg_perf_stream){.pipe = input});
    }
    return true;
}

static bool read_recording(reader *work)
{
    if (!open_sources(work) || !read_records(work) ||
        (!work->has_samples && !check_support(work)) || !end_round(work))
        return false;
    if (work->is_cut) {
        if (!work->has_samples)
            return cg_reading_fail(work->reading,
                                   "the recording is cut short before its first sample");
        cg_reading_warn_cut(work->reading, 0, CG_PERF_CUT_SHORT);
    }
    return cg_perf_replay_finish(work->replay);
}

cg_perf_data_result cg_perf_data_read(cg_reading *reading, cg_span cache)
{
    reader work = {.reading = reading};
    work.replay = cg_perf_replay_new(reading, &work.setup, cache);
    bool ok = read_recording(&work);
    cg_perf_replay_free(work.replay);
    cg_perf_queue_free(&work.queue);
    cg_perf_files_free(&work.files);
    cg_perf_setup_free(&work.setup);
    for (size_t i = 0; i < work.sources.count; i++)
        cg_perf_stream_free(&work.sources.items[i].stream);
    free(work.sources.items);
    if (work.is_unsupported)
        return CG_PERF_DATA_UNSUPPORTED;
    return ok ? CG_PERF_DATA_READ : CG_PERF_DATA_FAILED;
}
