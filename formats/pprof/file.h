/* formats/pprof/file.h: profile.proto, indexed so that its records can be decoded on demand.
 *
 * Fields interleave and strings tend to come last, so nothing can be resolved before the whole file
 * was seen. Every function that returns false has left a message with the byte offset. */
#ifndef CG_PPROF_FILE_H
#define CG_PPROF_FILE_H

#include "formats/input/id_table.h"
#include "formats/input/protobuf.h"
#include "formats/reader.h"

/* The numbers of the fields that matter here, message by message. */
enum {
    CG_PPROF_SAMPLE_TYPE = 1,
    CG_PPROF_SAMPLE,
    CG_PPROF_MAPPING,
    CG_PPROF_LOCATION,
    CG_PPROF_FUNCTION,
    CG_PPROF_STRING,
    CG_PPROF_DROP_FRAMES,
    CG_PPROF_KEEP_FRAMES,
    CG_PPROF_DATE,
    CG_PPROF_PERIOD_TYPE = 11,
    CG_PPROF_PERIOD,
    CG_PPROF_DEFAULT_TYPE = 14
};
enum { CG_PPROF_TYPE_NAME = 1, CG_PPROF_TYPE_UNIT };
enum { CG_PPROF_SAMPLE_LOCATION = 1, CG_PPROF_SAMPLE_VALUE, CG_PPROF_SAMPLE_LABEL };
enum { CG_PPROF_LABEL_KEY = 1, CG_PPROF_LABEL_TEXT, CG_PPROF_LABEL_NUMBER };
enum { CG_PPROF_ID = 1, CG_PPROF_MAPPING_FILE = 5 };
enum { CG_PPROF_LOCATION_MAPPING = 2, CG_PPROF_LOCATION_ADDRESS, CG_PPROF_LOCATION_LINE };
enum { CG_PPROF_LINE_FUNCTION = 1, CG_PPROF_LINE_NUMBER };
enum {
    CG_PPROF_FUNCTION_NAME = 2,
    CG_PPROF_FUNCTION_SYMBOL,
    CG_PPROF_FUNCTION_FILE,
    CG_PPROF_FUNCTION_LINE,
    CG_PPROF_FUNCTION_MAIN_ENTRY = 13, /* this and the next two are only in our own export */
    CG_PPROF_FUNCTION_VARIANT,
    CG_PPROF_FUNCTION_STEM
};

typedef CG_ARRAY(cg_span) cg_pprof_spans;

/* The varint fields of a message, by number; an absent one is 0. */
typedef struct {
    const char *start;
    uint64_t field[CG_PPROF_FUNCTION_STEM + 1];
} cg_pprof_record;

/* Messages that others refer to by id. */
typedef struct {
    const char *noun;
    cg_pprof_spans messages;
    cg_id_table places;
} cg_pprof_table;

typedef struct {
    cg_reading *reading;
    cg_span bytes;
    cg_pprof_record header; /* the profile's own numbers */
    cg_span period_type;
    cg_pprof_spans sample_types, strings;
    cg_pprof_table mappings, locations, functions;
} cg_pprof_file;

bool cg_pprof_sniff(cg_span head);

/* Reads the whole input. Call cg_pprof_file_free whatever the result. */
bool cg_pprof_file_open(cg_pprof_file *file, cg_reading *reading);
void cg_pprof_file_free(cg_pprof_file *file);

/* Evaluates to false, and sets a message with the offset of the byte that `place` points to. */
#define cg_pprof_fail(file, place, ...)                                                            \
    cg_reading_fail_at_byte((file)->reading, (uint64_t)((place) - (file)->bytes.data), __VA_ARGS__)

/* Removes the next field from a message that is not empty. */
CG_INLINE bool cg_pprof_take_field(cg_pprof_file *file, cg_span *message, cg_protobuf_field *field)
{
    const char *found = cg_protobuf_take_field(message, field);
    return !found ||
           cg_pprof_fail(file, field->start, "expected a protobuf field, found %s", found);
}

bool cg_pprof_decode(cg_pprof_file *file, cg_span message, cg_pprof_record *record);

/* The same for a line of a location. These are the most numerous records, and need two fields. */
typedef struct {
    uint64_t function, number;
} cg_pprof_line;

static inline bool cg_pprof_decode_line(cg_pprof_file *file, cg_span message, cg_pprof_line *line)
{
    *line = (cg_pprof_line){0};
    for (cg_protobuf_field field; message.length;) {
        if (!cg_pprof_take_field(file, &message, &field))
            return false;
        if (field.number == CG_PPROF_LINE_FUNCTION)
            line->function = field.value;
        else if (field.number == CG_PPROF_LINE_NUMBER)
            line->number = field.value;
    }
    return true;
}

/* The string that this field of a record refers to. */
bool cg_pprof_string(cg_pprof_file *file, const cg_pprof_record *record, size_t field,
                     cg_span *text);

/* Finds the index in `table->messages` of the message with this id. `place` is where the id was
 * read, for the error message. */
bool cg_pprof_missing(cg_pprof_file *file, const cg_pprof_table *table, uint64_t id,
                      const char *place);
static inline bool cg_pprof_find(cg_pprof_file *file, cg_pprof_table *table, uint64_t id,
                                 const char *place, cg_id *found)
{
    *found = cg_id_table_get(&table->places, id);
    return *found != CG_NONE || cg_pprof_missing(file, table, id, place);
}

#endif
