#include "formats/perf/data/read.h"

#include <sys/stat.h>
#include <zstd.h>

#include "formats/perf/data/files.h"
#include "formats/perf/data/queue.h"
#include "formats/perf/data/replay.h"
#include "formats/perf/data/sample.h"

/* Compressed records can expand enormously, so a round is ended early if it would need more memory
 * than any real one does. */
enum { MOST_COPIED_BYTES = 256 << 20 };

typedef struct {
    cg_reading *reading;
    cg_perf_setup setup;
    cg_perf_files files;
    cg_perf_queue queue;
    cg_perf_replay *replay;
    ZSTD_DStream *inflater;
    cg_buffer inflated; /* the start of a record whose rest is still compressed */
    size_t copied_bytes;
    bool has_samples, is_unsupported, is_cut;
} reader;

/* ---- Records */

static bool end_round(reader *work, bool is_last)
{
    cg_perf_queue_end_round(&work->queue, is_last);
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

static bool add_record(reader *work, cg_perf_record record, bool is_lasting)
{
    if (record.type == CG_RECORD_FINISHED_ROUND)
        return work->setup.is_folder || !work->has_samples || end_round(work, false);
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
    if (!is_lasting)
        work->copied_bytes += record.body.length + sizeof(cg_perf_queued);
    return work->copied_bytes < MOST_COPIED_BYTES || end_round(work, false);
}

static bool add_inflated_records(reader *work)
{
    cg_span rest = cg_buffer_span(&work->inflated);
    for (cg_perf_record record; cg_perf_record_take(&rest, &record);) {
        if (!add_record(work, record, false))
            return false;
    }
    memmove(work->inflated.data, rest.data, rest.length);
    cg_buffer_truncate(&work->inflated, rest.length);
    return rest.length <= UINT16_MAX ||
           cg_reading_fail(work->reading, "a compressed record is damaged");
}

/* The bodies of all compressed records are one stream, in which a record may span two bodies. */
static bool add_compressed(reader *work, cg_perf_record record)
{
    enum { BLOCK_BYTES = 1 << 17 };
    cg_fields fields = cg_fields_of(record.body);
    cg_span bytes = record.type == CG_RECORD_COMPRESSED2
                        ? cg_fields_bytes(&fields, cg_fields_u64(&fields))
                        : record.body;
    if (!work->inflater && !(work->inflater = ZSTD_createDStream()))
        cg_memory_exhausted();
    ZSTD_inBuffer in = {bytes.data, bytes.length, 0};
    for (bool is_full = false; in.pos < in.size || is_full;) {
        size_t before = work->inflated.length;
        ZSTD_outBuffer out = {cg_buffer_extend(&work->inflated, BLOCK_BYTES), BLOCK_BYTES, 0};
        size_t status = ZSTD_decompressStream(work->inflater, &out, &in);
        if (ZSTD_isError(status))
            return cg_reading_fail(work->reading, "a compressed record is damaged: %s",
                                   ZSTD_getErrorName(status));
        cg_buffer_truncate(&work->inflated, before + out.pos);
        if (!add_inflated_records(work))
            return false;
        is_full = out.pos == out.size;
    }
    return true;
}

static bool add_any_record(reader *work, cg_perf_record record, bool is_lasting)
{
    bool is_compressed =
        record.type == CG_RECORD_COMPRESSED || record.type == CG_RECORD_COMPRESSED2;
    return is_compressed ? add_compressed(work, record) : add_record(work, record, is_lasting);
}

/* The descriptions of tracepoints follow their record, and do not count in its size. */
static uint64_t bytes_after(cg_perf_record record)
{
    cg_fields fields = cg_fields_of(record.body);
    return record.type == CG_RECORD_TRACING_DATA ? cg_fields_u32(&fields) : 0;
}

/* ---- Files, folders and pipes */

static bool read_records(reader *work, cg_span bytes)
{
    for (cg_perf_record record; cg_perf_record_take(&bytes, &record);) {
        if (!add_any_record(work, record, true))
            return false;
        cg_perf_files_count_use(&work->files, record.body.length);
        bytes = cg_span_from(bytes, (size_t)CG_MIN(bytes_after(record), bytes.length));
    }
    work->is_cut |= bytes.length > 0;
    return true;
}

static bool read_pipe(reader *work)
{
    cg_input *input = work->reading->input;
    cg_input_take(input, CG_PERF_PIPE_HEADER_BYTES);
    for (cg_span head; (head = cg_input_take(input, CG_RECORD_HEADER_BYTES)).length;) {
        cg_fields fields = cg_fields_of(head);
        cg_perf_record record;
        size_t size = cg_perf_record_take_header(&fields, &record);
        if (size <= UINT16_MAX)
            record.body = cg_input_take(input, size);
        if (record.body.length != size) {
            work->is_cut = true;
            break;
        }
        if (!add_any_record(work, record, false))
            return false;
        cg_input_take(input, bytes_after(record));
    }
    return true;
}

/* perf record --threads writes the header to `data`, and the records of each thread to data.N. The
 * input is named after that header, or after the folder. */
static bool read_rest_of_folder(reader *work)
{
    const char *name = work->reading->input->name;
    struct stat status;
    const char *header = stat(name, &status) == 0 && S_ISDIR(status.st_mode) ? "/data" : "";
    cg_buffer path = {0};
    bool ok = true;
    for (unsigned number = 0; ok; number++) {
        cg_span bytes;
        cg_buffer_truncate(&path, 0);
        cg_buffer_format(&path, "%s%s.%u", name, header, number);
        if (!cg_perf_files_map(&work->files, path.data, &bytes))
            break;
        ok = read_records(work, bytes);
    }
    cg_buffer_free(&path);
    return ok;
}

static bool read_all_records(reader *work)
{
    cg_input *input = work->reading->input;
    cg_span file, records;
    bool is_pipe = cg_perf_is_pipe(cg_input_head(input));
    if (!input->is_plain_file || !cg_perf_files_map(&work->files, input->name, &file)) {
        if (is_pipe)
            return read_pipe(work);
        if (!cg_input_whole(input, &file))
            return cg_input_check(input, work->reading->err);
    }
    if (is_pipe)
        return read_records(work,
                            cg_span_from(file, CG_MIN(file.length, CG_PERF_PIPE_HEADER_BYTES)));
    work->is_unsupported = !cg_perf_setup_read_file(&work->setup, file, &records, &work->is_cut) ||
                           (work->setup.is_folder && !input->is_plain_file);
    return !work->is_unsupported && check_support(work) && read_records(work, records) &&
           (!work->setup.is_folder || read_rest_of_folder(work));
}

static bool read_recording(reader *work)
{
    if (!read_all_records(work) || (!work->has_samples && !check_support(work)) ||
        !end_round(work, true))
        return false;
    if (work->is_cut || work->inflated.length) {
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
    cg_buffer_free(&work.inflated);
    ZSTD_freeDStream(work.inflater);
    if (work.is_unsupported)
        return CG_PERF_DATA_UNSUPPORTED;
    return ok ? CG_PERF_DATA_READ : CG_PERF_DATA_FAILED;
}
