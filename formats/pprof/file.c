#include "formats/pprof/file.h"

#include <inttypes.h>

static bool has_expected_wire(const cg_protobuf_field *field)
{
    if (field->number <= CG_PPROF_STRING || field->number == CG_PPROF_PERIOD_TYPE)
        return field->wire == CG_WIRE_BYTES;
    bool is_comments = field->number == CG_PPROF_PERIOD + 1; /* which may be packed */
    return field->number > CG_PPROF_DEFAULT_TYPE || is_comments || field->wire == CG_WIRE_VARINT;
}

/* Whether a record is well formed and has a field that every real one has. The key of that field is
 * a control character, so text does not pass. */
static bool is_plausible_record(const cg_protobuf_field *record)
{
    bool has_telltale = false;
    for (cg_span rest = record->bytes; rest.length;) {
        cg_protobuf_field field;
        if (cg_protobuf_take_field(&rest, &field))
            return false;
        if (record->number == CG_PPROF_SAMPLE_TYPE && field.wire != CG_WIRE_VARINT)
            return false;
        has_telltale |= record->number == CG_PPROF_SAMPLE
                            ? field.number == CG_PPROF_SAMPLE_VALUE
                            : field.number == CG_PPROF_ID && field.wire == CG_WIRE_VARINT;
    }
    return has_telltale;
}

/* Protobuf has no signature, so we accept a file whose first few records are plausible. Damage
 * further on is then reported with its offset. */
bool cg_pprof_sniff(cg_span head)
{
    enum { ENOUGH = 3 };
    int signs = 0;
    bool seen_string = false;
    bool is_partial = head.length == CG_INPUT_HEAD_BYTES;
    while (head.length && signs < ENOUGH) {
        cg_protobuf_field field;
        if (cg_protobuf_take_field(&head, &field)) /* a deep sample can be longer than the head */
            return is_partial && signs && field.number == CG_PPROF_SAMPLE &&
                   field.wire == CG_WIRE_BYTES;
        if (!has_expected_wire(&field))
            return false;
        if (field.number == CG_PPROF_STRING) {
            if (!seen_string && field.bytes.length)
                return false;
            signs += !seen_string;
            seen_string = true;
        } else if (field.number < CG_PPROF_STRING) {
            signs += is_plausible_record(&field);
        }
    }
    return signs == ENOUGH || (signs == ENOUGH - 1 && seen_string);
}

bool cg_pprof_decode(cg_pprof_file *file, cg_span message, cg_pprof_record *record)
{
    *record = (cg_pprof_record){.start = message.data};
    while (message.length) {
        cg_protobuf_field field;
        if (!cg_pprof_take_field(file, &message, &field))
            return false;
        if (field.number < CG_COUNT(record->field))
            record->field[field.number] = field.value;
    }
    return true;
}

bool cg_pprof_string(cg_pprof_file *file, const cg_pprof_record *record, size_t field,
                     cg_span *text)
{
    uint64_t index = record->field[field];
    if (index >= file->strings.count)
        return cg_pprof_fail(file, record->start,
                             "expected the index of one of the %zu strings, found %" PRIu64
                             "; is the file cut short?",
                             file->strings.count, index);
    *text = file->strings.items[index];
    return true;
}

bool cg_pprof_missing(cg_pprof_file *file, const cg_pprof_table *table, uint64_t id,
                      const char *place)
{
    return cg_pprof_fail(file, place, "expected the id of a %s, found %" PRIu64 ", which none has",
                         table->noun, id);
}

static bool index_table(cg_pprof_file *file, cg_pprof_table *table, const char *noun)
{
    table->noun = noun;
    table->places = cg_id_table_new(table->messages.count);
    for (cg_id place = 0; place < table->messages.count; place++) {
        cg_span message = table->messages.items[place];
        uint64_t id = 0;
        for (cg_span rest = message; rest.length && !id;) {
            cg_protobuf_field field;
            if (!cg_pprof_take_field(file, &rest, &field))
                return false;
            id = field.number == CG_PPROF_ID ? field.value : 0;
        }
        if (!id || !cg_id_table_put(&table->places, id, place))
            return cg_pprof_fail(file, message.data, "expected a new %s id, found %" PRIu64 "%s",
                                 noun, id, id ? " again" : "");
    }
    return true;
}

static cg_pprof_spans *list_for(cg_pprof_file *file, uint64_t number)
{
    switch (number) {
    case CG_PPROF_SAMPLE_TYPE:
        return &file->sample_types;
    case CG_PPROF_MAPPING:
        return &file->mappings.messages;
    case CG_PPROF_LOCATION:
        return &file->locations.messages;
    case CG_PPROF_FUNCTION:
        return &file->functions.messages;
    case CG_PPROF_STRING:
        return &file->strings;
    default:
        return NULL;
    }
}

static bool collect_fields(cg_pprof_file *file)
{
    for (cg_span rest = file->bytes; rest.length;) {
        cg_protobuf_field field;
        if (!cg_pprof_take_field(file, &rest, &field))
            return false;
        if (!has_expected_wire(&field))
            return cg_pprof_fail(file, field.start,
                                 "expected a field of a pprof profile, found field %" PRIu64
                                 " with wire type %d",
                                 field.number, (int)field.wire);
        cg_pprof_spans *list = list_for(file, field.number);
        if (list && list != &file->strings && !field.bytes.length)
            return cg_pprof_fail(file, field.start, "expected a record, found an empty one");
        if (list)
            CG_PUSH(*list, field.bytes);
        else if (field.number == CG_PPROF_PERIOD_TYPE)
            file->period_type = field.bytes;
        else if (field.number < CG_COUNT(file->header.field))
            file->header.field[field.number] = field.value;
    }
    return true;
}

bool cg_pprof_file_open(cg_pprof_file *file, cg_reading *reading)
{
    *file = (cg_pprof_file){.reading = reading};
    if (!cg_input_whole(reading->input, &file->bytes) || !collect_fields(file))
        return false;
    file->header.start = file->period_type.data ? file->period_type.data : file->bytes.data;
    file->period_type.data = file->header.start;
    if (!file->strings.count || !file->sample_types.count)
        return cg_pprof_fail(file, cg_span_end(file->bytes),
                             "expected %s, found the end of the file",
                             file->strings.count ? "a sample type" : "a string table");
    if (file->strings.items[0].length)
        return cg_pprof_fail(file, file->strings.items[0].data,
                             "expected the first string to be empty, found '%.*s'",
                             CG_SHOW(file->strings.items[0]));
    return index_table(file, &file->mappings, "mapping") &&
           index_table(file, &file->locations, "location") &&
           index_table(file, &file->functions, "function");
}

void cg_pprof_file_free(cg_pprof_file *file)
{
    cg_pprof_table *tables[] = {&file->mappings, &file->locations, &file->functions};
    for (size_t i = 0; i < CG_COUNT(tables); i++) {
        free(tables[i]->messages.items);
        cg_id_table_free(&tables[i]->places);
    }
    free(file->sample_types.items);
    free(file->strings.items);
}
