#include "formats/perf/data/sample.h"

static uint64_t words_for(uint64_t fields)
{
    uint64_t count = 0;
    for (; fields; fields &= fields - 1)
        count++;
    return count;
}

/* The last `count` words of a record. */
static cg_fields tail_of(cg_span body, uint64_t count)
{
    cg_fields fields = cg_fields_of(body);
    cg_fields_bytes(&fields, body.length - count * sizeof(uint64_t));
    return fields;
}

/* perf makes sure that all events have their id at the same place. The records that it makes up for
 * what was running before the recording have the id 0. */
static cg_id attr_of(cg_perf_setup *setup, cg_perf_record record)
{
    uint64_t has = setup->attrs.items[0].sample_fields;
    if (setup->attrs.count == 1 || !(has & (CG_SAMPLE_IDENTIFIER | CG_SAMPLE_ID)))
        return 0;
    uint64_t before = has & (CG_SAMPLE_IP | CG_SAMPLE_TID | CG_SAMPLE_TIME | CG_SAMPLE_ADDR);
    uint64_t after = has & (CG_SAMPLE_STREAM_ID | CG_SAMPLE_CPU);
    if (has & CG_SAMPLE_IDENTIFIER)
        before = after = 0;
    cg_fields fields = cg_fields_of(record.body);
    if (record.type == CG_RECORD_SAMPLE)
        cg_fields_words(&fields, words_for(before));
    else
        fields = tail_of(record.body, words_for(after) + 1);
    uint64_t id = cg_fields_u64(&fields);
    return id ? cg_perf_setup_find_attr(setup, id) : 0;
}

static void take_task_and_time(cg_fields *fields, uint64_t has, cg_perf_sample *sample)
{
    if (has & CG_SAMPLE_TID) {
        sample->pid = cg_fields_u32(fields);
        sample->tid = cg_fields_u32(fields);
    }
    if (has & CG_SAMPLE_TIME)
        sample->time_ns = cg_fields_u64(fields);
}

/* Returns the fields that follow the time. */
static cg_fields parse_origin(cg_perf_setup *setup, cg_perf_record record, cg_perf_sample *sample)
{
    enum {
        TRAILER = CG_SAMPLE_TID | CG_SAMPLE_TIME | CG_SAMPLE_ID | CG_SAMPLE_STREAM_ID |
                  CG_SAMPLE_CPU | CG_SAMPLE_IDENTIFIER
    };
    *sample = (cg_perf_sample){.attr = attr_of(setup, record), .mode = record.misc & CG_MODE_MASK};
    if (sample->attr == CG_NONE)
        return (cg_fields){.is_short = true};
    const cg_perf_attr *attr = &setup->attrs.items[sample->attr];
    uint64_t has = attr->sample_fields;
    cg_fields fields = cg_fields_of(record.body);
    if (record.type == CG_RECORD_SAMPLE) {
        cg_fields_words(&fields, words_for(has & CG_SAMPLE_IDENTIFIER));
        sample->address = has & CG_SAMPLE_IP ? cg_fields_u64(&fields) : 0;
    } else {
        has = attr->flags & CG_ATTR_SAMPLE_ID_ALL ? has & TRAILER : 0;
        fields = tail_of(record.body, words_for(has));
    }
    take_task_and_time(&fields, has, sample);
    return fields;
}

bool cg_perf_sample_parse_origin(cg_perf_setup *setup, cg_perf_record record,
                                 cg_perf_sample *sample)
{
    return !parse_origin(setup, record, sample).is_short;
}

/* A group has its times once, before the counts. A single event has them inside its count. */
static uint64_t words_of_times(const cg_perf_attr *attr)
{
    return words_for(attr->read_fields & (CG_READ_TIME_ENABLED | CG_READ_TIME_RUNNING));
}

static cg_span take_counts(cg_fields *fields, const cg_perf_attr *attr)
{
    uint64_t words = 1 + words_for(attr->read_fields & (CG_READ_ID | CG_READ_LOST));
    if (!(attr->read_fields & CG_READ_GROUP))
        return cg_fields_words(fields, words + words_of_times(attr));
    uint64_t members = cg_fields_u64(fields);
    cg_fields_words(fields, words_of_times(attr));
    return cg_fields_words(fields, CG_MIN(members, UINT16_MAX) * words);
}

bool cg_perf_sample_take_count(const cg_perf_attr *attr, cg_perf_sample *sample, uint64_t *total,
                               uint64_t *stream_id)
{
    cg_fields fields = cg_fields_of(sample->counts);
    *total = cg_fields_u64(&fields);
    if (!(attr->read_fields & CG_READ_GROUP))
        cg_fields_words(&fields, words_of_times(attr));
    *stream_id = cg_fields_u64(&fields);
    cg_fields_words(&fields, words_for(attr->read_fields & CG_READ_LOST));
    sample->counts = fields.rest;
    return !fields.is_short;
}

static void take_user_state(cg_fields *fields, const cg_perf_attr *attr, cg_perf_sample *sample)
{
    enum { ABI_32 = 1 };
    uint64_t abi = attr->sample_fields & CG_SAMPLE_REGS_USER ? cg_fields_u64(fields) : 0;
    sample->is_32_bit = abi == ABI_32;
    if (abi)
        sample->registers = cg_fields_words(fields, words_for(attr->user_registers));
    if (attr->sample_fields & CG_SAMPLE_STACK_USER)
        sample->stack = cg_fields_bytes(fields, cg_fields_u64(fields));
    if (sample->stack.length) {
        uint64_t filled = cg_fields_u64(fields);
        sample->stack.length = (size_t)CG_MIN(filled, sample->stack.length);
    }
}

/* In newer versions of perf, the samples of --off-cpu come from a BPF program that runs in another
 * thread, and have the task, the time off the CPU and the chain in their raw data. */
static bool read_off_cpu_data(cg_perf_sample *sample)
{
    cg_fields fields = cg_fields_of(sample->raw);
    sample->pid = cg_fields_u32(&fields);
    sample->tid = cg_fields_u32(&fields);
    sample->period = cg_fields_u64(&fields);
    sample->chain = cg_fields_words(&fields, cg_fields_u64(&fields));
    return !fields.is_short;
}

bool cg_perf_sample_parse(cg_perf_setup *setup, cg_perf_record record, cg_perf_sample *sample)
{
    enum { UNUSED = CG_SAMPLE_ADDR | CG_SAMPLE_ID | CG_SAMPLE_STREAM_ID | CG_SAMPLE_CPU };
    cg_fields fields = parse_origin(setup, record, sample);
    if (fields.is_short)
        return false;
    const cg_perf_attr *attr = &setup->attrs.items[sample->attr];
    uint64_t has = attr->sample_fields;
    cg_fields_words(&fields, words_for(has & UNUSED));
    sample->period = has & CG_SAMPLE_PERIOD ? cg_fields_u64(&fields) : attr->period;
    if (has & CG_SAMPLE_READ)
        sample->counts = take_counts(&fields, attr);
    if (has & CG_SAMPLE_CALLCHAIN)
        sample->chain = cg_fields_words(&fields, cg_fields_u64(&fields));
    if (has & CG_SAMPLE_RAW)
        sample->raw = cg_fields_bytes(&fields, cg_fields_u32(&fields));
    take_user_state(&fields, attr, sample);
    if (sample->raw.length && cg_span_is(attr->name, "offcpu-time") && !read_off_cpu_data(sample))
        return false;
    return !fields.is_short;
}
