#include "formats/perf/data/setup.h"

#include "formats/perf/data/registers.h"

enum {
    FEATURE_TRACING_DATA = 1,
    FEATURE_BUILD_ID = 2,
    FEATURE_HOSTNAME = 3,
    FEATURE_OSRELEASE = 4,
    FEATURE_ARCH = 6,
    FEATURE_EVENT_DESC = 12,
    FEATURE_AUXTRACE = 18,
    FEATURE_DIR_FORMAT = 24,
};

enum { EVENT_HARDWARE, EVENT_SOFTWARE };
enum { EXCLUDE_USER = 1 << 4, EXCLUDE_KERNEL = 1 << 5 };
#define DEFER_CALLCHAIN (UINT64_C(1) << 38)

void cg_perf_setup_free(cg_perf_setup *setup)
{
    free(setup->attrs.items);
    free(setup->attr_of_stream.items);
    free(setup->build_ids.items);
    cg_numbering_free(&setup->stream_ids);
    cg_pool_free(&setup->paths);
    cg_pool_free(&setup->texts);
}

static cg_span keep(cg_perf_setup *setup, cg_span text)
{
    return cg_pool_span(&setup->texts, cg_pool_add(&setup->texts, text));
}

/* ---- Events */

/* perf writes the events' names last, so a recording that was cut has none. */
static cg_span default_name(cg_perf_setup *setup, const cg_perf_attr *attr)
{
    static const char *const names[][6] = {
        [EVENT_HARDWARE] = {"cycles", "instructions", "cache-references", "cache-misses",
                            "branches", "branch-misses"},
        [EVENT_SOFTWARE] = {"cpu-clock", "task-clock", "page-faults", "context-switches",
                            "cpu-migrations", "minor-faults"}};
    uint32_t number = (uint32_t)attr->config; /* the upper half is the kind of core */
    cg_buffer name = {0};
    if (attr->type < CG_COUNT(names) && number < CG_COUNT(names[0]))
        cg_buffer_add_text(&name, names[attr->type][number]);
    else
        cg_buffer_format(&name, "event-%u-%#llx", attr->type, (unsigned long long)attr->config);
    if (attr->flags & (EXCLUDE_KERNEL | EXCLUDE_USER))
        cg_buffer_add_text(&name, attr->flags & EXCLUDE_KERNEL ? ":u" : ":k");
    cg_span kept = keep(setup, cg_buffer_span(&name));
    cg_buffer_free(&name);
    return kept;
}

/* Old versions of the structure are shorter, and their missing fields count as 0. */
static void add_attr(cg_perf_setup *setup, cg_span bytes, cg_span stream_ids)
{
    cg_fields fields = cg_fields_of(bytes);
    cg_perf_attr attr = {.type = cg_fields_u32(&fields)};
    cg_fields_u32(&fields); /* size */
    attr.config = cg_fields_u64(&fields);
    attr.period = cg_fields_u64(&fields);
    attr.sample_fields = cg_fields_u64(&fields);
    attr.read_fields = cg_fields_u64(&fields);
    attr.flags = cg_fields_u64(&fields);
    cg_fields_words(&fields, 4); /* from wakeup_events to branch_sample_type */
    attr.user_registers = cg_fields_u64(&fields);
    attr.name = default_name(setup, &attr);
    for (cg_fields ids = cg_fields_of(stream_ids); ids.rest.length;) {
        if (cg_numbering_add(&setup->stream_ids, cg_fields_u64(&ids)) ==
            setup->attr_of_stream.count)
            CG_PUSH(setup->attr_of_stream, (cg_id)setup->attrs.count);
    }
    CG_PUSH(setup->attrs, attr);
}

cg_id cg_perf_setup_find_attr(cg_perf_setup *setup, uint64_t stream_id)
{
    cg_id id = cg_numbering_find(&setup->stream_ids, stream_id);
    return id == CG_NONE ? CG_NONE : setup->attr_of_stream.items[id];
}

static cg_span take_string(cg_perf_setup *setup, cg_fields *fields)
{
    return keep(setup, cg_fields_text(fields, cg_fields_u32(fields)));
}

static void read_event_names(cg_perf_setup *setup, cg_fields *fields)
{
    uint32_t count = cg_fields_u32(fields), attr_bytes = cg_fields_u32(fields);
    for (size_t i = 0; i < CG_MIN(count, setup->attrs.count); i++) {
        cg_fields_bytes(fields, attr_bytes);
        uint32_t id_count = cg_fields_u32(fields);
        cg_span name = take_string(setup, fields);
        cg_fields_words(fields, id_count);
        if (name.length)
            setup->attrs.items[i].name = name;
    }
}

static void read_event_update(cg_perf_setup *setup, cg_fields *fields)
{
    enum { UPDATE_NAME = 2 };
    uint64_t kind = cg_fields_u64(fields);
    cg_id attr = cg_perf_setup_find_attr(setup, cg_fields_u64(fields));
    if (kind == UPDATE_NAME && attr != CG_NONE)
        setup->attrs.items[attr].name = keep(setup, cg_fields_text(fields, fields->rest.length));
}

/* ---- Build ids */

cg_span cg_perf_setup_build_id(cg_perf_setup *setup, cg_span path)
{
    cg_id id = cg_pool_find(&setup->paths, path);
    return id == CG_NONE ? (cg_span){0} : setup->build_ids.items[id];
}

cg_span cg_perf_setup_add_build_id(cg_perf_setup *setup, cg_span path, cg_span bytes)
{
    cg_buffer digits = {0};
    for (size_t i = 0; i < bytes.length; i++)
        cg_buffer_format(&digits, "%02x", (unsigned char)bytes.data[i]);
    cg_span build_id = keep(setup, cg_buffer_span(&digits));
    cg_buffer_free(&digits);
    cg_id id = cg_pool_add(&setup->paths, path);
    if (id == setup->build_ids.count)
        CG_PUSH(setup->build_ids, build_id);
    else if (!cg_span_equal(setup->build_ids.items[id], build_id))
        setup->build_ids.items[id].length = 0;
    return build_id;
}

static void read_build_id(cg_perf_setup *setup, cg_perf_record record)
{
    enum { ID_BYTES = 20, FIELD_BYTES = 24, HAS_SIZE = 1 << 15 };
    cg_fields fields = cg_fields_of(record.body);
    cg_fields_u32(&fields); /* pid */
    cg_span id = cg_fields_bytes(&fields, FIELD_BYTES);
    cg_span path = cg_fields_text(&fields, fields.rest.length);
    if (fields.is_short || (record.misc & CG_MODE_MASK) > CG_MODE_USER)
        return;
    size_t size = record.misc & HAS_SIZE ? (unsigned char)id.data[ID_BYTES] : ID_BYTES;
    cg_perf_setup_add_build_id(setup, path, (cg_span){id.data, CG_MIN(size, ID_BYTES)});
}

/* ---- The header */

static void read_feature(cg_perf_setup *setup, uint64_t feature, cg_span bytes)
{
    cg_fields fields = cg_fields_of(bytes);
    switch (feature) {
    case FEATURE_TRACING_DATA:
        setup->sched_switch = cg_sched_switch_find_layout(bytes);
        break;
    case FEATURE_BUILD_ID:
        for (cg_perf_record record; cg_perf_record_take(&bytes, &record);)
            read_build_id(setup, record);
        break;
    case FEATURE_HOSTNAME:
        setup->host = take_string(setup, &fields);
        break;
    case FEATURE_OSRELEASE:
        setup->release = take_string(setup, &fields);
        break;
    case FEATURE_ARCH:
        setup->machine = take_string(setup, &fields);
        break;
    case FEATURE_EVENT_DESC:
        read_event_names(setup, &fields);
        break;
    default:
        setup->needs_decoder |= feature == FEATURE_AUXTRACE;
        setup->is_folder |= feature == FEATURE_DIR_FORMAT;
    }
}

/* Takes an offset and a size, and returns that part of the file; empty if it is not all there. */
static cg_span take_section(cg_fields *fields, cg_span file)
{
    cg_fields whole = cg_fields_of(file);
    cg_fields_bytes(&whole, cg_fields_u64(fields));
    return cg_fields_bytes(&whole, cg_fields_u64(fields));
}

static bool read_attrs(cg_perf_setup *setup, cg_span file, cg_span table, uint64_t entry_bytes)
{
    enum { SECTION_BYTES = 16, SMALLEST_ATTR = 64 };
    if (entry_bytes < SMALLEST_ATTR + SECTION_BYTES)
        return false;
    size_t id_bytes = 0; /* the lists of a sound file do not overlap */
    for (cg_fields fields = cg_fields_of(table); fields.rest.length >= entry_bytes;) {
        cg_span attr = cg_fields_bytes(&fields, entry_bytes - SECTION_BYTES);
        cg_span ids = take_section(&fields, file);
        id_bytes += ids.length;
        if (id_bytes > file.length)
            return false;
        add_attr(setup, attr, ids);
    }
    return setup->attrs.count > 0;
}

static uint64_t take_header_size(cg_fields *fields)
{
    cg_fields_u64(fields); /* the magic number */
    return cg_fields_u64(fields);
}

bool cg_perf_is_pipe(cg_span head)
{
    cg_fields fields = cg_fields_of(head);
    return take_header_size(&fields) == CG_PERF_PIPE_HEADER_BYTES;
}

/* perf writes the size of the data when it finishes, and the features after the data. */
bool cg_perf_setup_read_file(cg_perf_setup *setup, cg_span file, cg_span *records, bool *is_cut)
{
    enum { HEADER_BYTES = 104 };
    cg_fields header = cg_fields_of(file), body = header;
    if (take_header_size(&header) != HEADER_BYTES)
        return false;
    uint64_t entry_bytes = cg_fields_u64(&header);
    if (!read_attrs(setup, file, take_section(&header, file), entry_bytes))
        return false;
    cg_fields_bytes(&body, cg_fields_u64(&header));
    uint64_t size = cg_fields_u64(&header);
    *is_cut = !size || size > body.rest.length;
    *records = cg_fields_bytes(&body, *is_cut ? body.rest.length : size);
    cg_fields_words(&header, 2); /* a section that is no longer used */
    uint64_t features = cg_fields_u64(&header);
    for (unsigned feature = 0; feature < 64; feature++) {
        if (!(features >> feature & 1))
            continue;
        cg_span section = take_section(&body, file);
        *is_cut |= !section.length && feature == FEATURE_EVENT_DESC;
        read_feature(setup, feature, section);
    }
    return true;
}

void cg_perf_setup_read_record(cg_perf_setup *setup, cg_perf_record record)
{
    cg_fields fields = cg_fields_of(record.body);
    if (record.type == CG_RECORD_ATTR) {
        cg_fields start = fields;
        cg_fields_u32(&start); /* type */
        cg_span attr = cg_fields_bytes(&fields, cg_fields_u32(&start));
        add_attr(setup, attr, fields.rest);
    } else if (record.type == CG_RECORD_FEATURE) {
        uint64_t feature = cg_fields_u64(&fields);
        read_feature(setup, feature, fields.rest);
    } else if (record.type == CG_RECORD_TRACING_DATA) {
        read_feature(setup, FEATURE_TRACING_DATA, record.body);
    } else if (record.type == CG_RECORD_EVENT_UPDATE) {
        read_event_update(setup, &fields);
    } else if (record.type == CG_RECORD_BUILD_ID) {
        read_build_id(setup, record);
    }
    setup->needs_decoder |= record.type == CG_RECORD_AUXTRACE_INFO;
}

/* ---- What we can read */

static bool is_attr_supported(const cg_perf_setup *setup, const cg_perf_attr *attr)
{
    uint64_t has = attr->sample_fields;
    return has & CG_SAMPLE_TID && !(has & CG_SAMPLE_BRANCH_STACK) &&
           (!(has & CG_SAMPLE_READ) || attr->read_fields & CG_READ_ID) &&
           (!(has & CG_SAMPLE_STACK_USER) || cg_perf_register_set_find(setup->machine, false)) &&
           !(attr->flags & DEFER_CALLCHAIN);
}

bool cg_perf_setup_is_supported(const cg_perf_setup *setup)
{
    for (size_t i = 0; i < setup->attrs.count; i++) {
        if (!is_attr_supported(setup, &setup->attrs.items[i]))
            return false;
    }
    return setup->attrs.count && !setup->needs_decoder;
}
