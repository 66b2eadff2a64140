/* formats/json.h: JSON, streamed past a description of the parts that a reader wants.
 *
 * Members come in any order. Those that are not described are skipped, and a null one counts as
 * absent. Strings need not be UTF-8. Memory does not follow the size of the input. */
#ifndef CG_JSON_H
#define CG_JSON_H

#include "formats/reader.h"

typedef enum {
    CG_JSON_END, /* of a list of members */
    CG_JSON_STRING,
    CG_JSON_NUMBER,
    CG_JSON_OBJECT,
    CG_JSON_ARRAY,
    CG_JSON_BOOLEAN,
    CG_JSON_NULL
} cg_json_type;

/* Events are the reader's own numbers; 0 is none. */
typedef struct cg_json_shape {
    const char *key; /* for an array's items, what to call one in a message */
    cg_json_type type;
    int done;                           /* the event for a scalar, or the end of a container */
    const struct cg_json_shape *inside; /* an object's list of members, or an array's item */
    int opened;
    /* For a flat object that is spelt the same many times over: after the first time it is not
     * parsed, and this event comes instead, with the `memo` that the `done` event left. */
    int repeated;
    bool recursive; /* its depth is the reader's to limit */
} cg_json_shape;

typedef struct cg_json_parser cg_json_parser;

typedef struct cg_json {
    cg_reading *reading;
    void *context;
    /* `text` is a scalar's, decoded, and is borrowed for the call. False ends the reading. */
    bool (*visit)(struct cg_json *json, int event, cg_span text);
    bool has_repeats; /* some shape has a `repeated` event */
    cg_id memo;
    cg_json_parser *parser; /* private */
} cg_json;

/* Reads all of the input. On failure the message has a byte offset. */
bool cg_json_read(cg_json *json, const cg_json_shape *root);

/* During an event: where its token starts. */
uint64_t cg_json_offset(const cg_json *json);
#define cg_json_fail(json, ...)                                                                    \
    cg_reading_fail_at_byte((json)->reading, cg_json_offset(json), __VA_ARGS__)

/* During an event for a number: its value, or a message about what was expected. */
bool cg_json_count(cg_json *json, cg_span text, uint64_t *count);
bool cg_json_decimal(cg_json *json, cg_span text, cg_decimal *number);

/* For sniffers: whether `head` starts an object that has this key at its top level. */
bool cg_json_has_member(cg_span head, const char *key);

#endif
