/* formats/protobuf.h: the wire format of protocol buffers. Nothing is copied or allocated. */
#ifndef CG_PROTOBUF_H
#define CG_PROTOBUF_H

#include "cg/span.h"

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

/* Removes a varint from the front. False if it is cut short or longer than ten bytes. */
static inline bool cg_protobuf_take_varint(cg_span *bytes, uint64_t *value)
{
    uint64_t sum = 0;
    for (size_t i = 0; i < bytes->length && i < 10; i++) {
        unsigned char byte = (unsigned char)bytes->data[i];
        sum |= (uint64_t)(byte & 0x7f) << (7 * i);
        if (byte < 0x80) {
            *bytes = cg_span_from(*bytes, i + 1);
            *value = sum;
            return true;
        }
    }
    return false;
}

/* Removes the next field from a message. Returns NULL, or what was found instead of a field. */
const char *cg_protobuf_take_field(cg_span *message, cg_protobuf_field *field);

#endif
