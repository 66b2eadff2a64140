#include "formats/input/protobuf.h"

bool cg_protobuf_take_long_varint(cg_span *bytes, uint64_t *value)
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

static const char *bad_varint(cg_span rest)
{
    return rest.length < 10 ? "a number that is cut short" : "a number of more than ten bytes";
}

const char *cg_protobuf_take_any_field(cg_span *message, cg_protobuf_field *field)
{
    uint64_t key, length;
    *field = (cg_protobuf_field){.start = message->data};
    if (!cg_protobuf_take_varint(message, &key))
        return bad_varint(*message);
    field->number = key >> 3;
    field->wire = (cg_wire)(key & 7);
    if (!field->number)
        return "the field number 0";
    field->bytes.data = message->data;
    switch (field->wire) {
    case CG_WIRE_VARINT:
        if (!cg_protobuf_take_varint(message, &field->value))
            return bad_varint(*message);
        field->bytes = cg_span_between(field->bytes.data, message->data);
        return NULL;
    case CG_WIRE_BYTES:
        if (!cg_protobuf_take_varint(message, &length))
            return bad_varint(*message);
        break;
    case CG_WIRE_FIXED64:
        length = 8;
        break;
    case CG_WIRE_FIXED32:
        length = 4;
        break;
    default:
        return "an unknown wire type";
    }
    if (length > message->length)
        return "one that is cut short";
    field->bytes = (cg_span){message->data, (size_t)length};
    *message = cg_span_from(*message, field->bytes.length);
    return NULL;
}
