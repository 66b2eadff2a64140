/* formats/input/protobuf.h: the wire format of protocol buffers. Nothing is copied or allocated. */
#ifndef CG_PROTOBUF_H
#define CG_PROTOBUF_H

#include "cg/base/span.h"

typedef enum {
    CG_WIRE_VARINT = 0,
    CG_WIRE_FIXED64 = 1,
    CG_WIRE_BYTES = 2,
    CG_WIRE_FIXED32 = 5
} cg_wire;

typedef struct {
    const char *start; /* of its key */
    uint64_t number;
    cg_wire wire;
    uint64_t value; /* of a varint */
    cg_span bytes; /* the payload; for a varint its encoding, which reads as a packed list of one */
} cg_protobuf_field;

bool cg_protobuf_take_long_varint(cg_span *bytes, uint64_t *value);

/* Removes a varint from the front. False if it is cut short or longer than ten bytes. */
static inline bool cg_protobuf_take_varint(cg_span *bytes, uint64_t *value)
{
    const unsigned char *at = (const unsigned char *)bytes->data;
    if (bytes->length >= 2 && (at[0] & at[1]) < 0x80) {
        /* Decodes one byte or two without a branch, which the processor would often mispredict. */
        size_t more = at[0] >> 7;
        *value = (at[0] & 0x7fU) | (at[1] * more << 7);
        *bytes = (cg_span){bytes->data + 1 + more, bytes->length - 1 - more};
        return true;
    }
    if (bytes->length >= 3 && at[2] < 0x80) { /* common as an id in a large profile */
        *value = (at[0] & 0x7fU) | (at[1] & 0x7fU) << 7 | (uint64_t)at[2] << 14;
        *bytes = cg_span_from(*bytes, 3);
        return true;
    }
    if (bytes->length == 1 && at[0] < 0x80) { /* the end of most messages */
        *value = at[0];
        *bytes = cg_span_from(*bytes, 1);
        return true;
    }
    cg_span rest = *bytes; /* a local copy lets the caller's span stay in registers */
    uint64_t number = 0;
    bool ok = cg_protobuf_take_long_varint(&rest, &number);
    *bytes = rest;
    *value = number;
    return ok;
}

const char *cg_protobuf_take_any_field(cg_span *message, cg_protobuf_field *field);

/* Removes the next field from a message that is not empty. Returns NULL on success, and otherwise a
 * description of what was found, for an error message. */
CG_INLINE const char *cg_protobuf_take_field(cg_span *message, cg_protobuf_field *field)
{
    /* Most fields have a one-byte key, followed by a varint that is their value or their length.
     * The mask 0x85 rejects longer keys, and wire types other than varint and bytes. */
    unsigned key = (unsigned char)message->data[0];
    cg_span after_key = cg_span_from(*message, 1), rest = after_key;
    uint64_t value;
    if (key >= 8 && !(key & 0x85) && cg_protobuf_take_varint(&rest, &value)) {
        if (!(key & CG_WIRE_BYTES)) {
            *field = (cg_protobuf_field){message->data, key >> 3, CG_WIRE_VARINT, value,
                                         cg_span_between(after_key.data, rest.data)};
            *message = rest;
            return NULL;
        }
        if (value <= rest.length) {
            *field = (cg_protobuf_field){
                message->data, key >> 3, CG_WIRE_BYTES, 0, {rest.data, (size_t)value}};
            *message = (cg_span){rest.data + value, rest.length - (size_t)value};
            return NULL;
        }
    }
    cg_span whole = *message;
    cg_protobuf_field unusual;
    const char *found = cg_protobuf_take_any_field(&whole, &unusual);
    *message = whole;
    *field = unusual;
    return found;
}

#endif
