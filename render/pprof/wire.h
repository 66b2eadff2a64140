/* render/pprof/wire.h: fields of protocol buffers, and the gzip stream that they go to. */
#ifndef CG_PPROF_WIRE_H
#define CG_PPROF_WIRE_H

#include <stdio.h>

#include "cg/base/buffer.h"

void cg_wire_add_varint(cg_buffer *out, uint64_t value);
/* A field of 0 is left out, since that is its default. */
void cg_wire_add_number(cg_buffer *out, unsigned field, uint64_t value);
void cg_wire_add_bytes(cg_buffer *out, unsigned field, cg_span bytes);
/* Adds a message, or a packed list, and empties it. */
void cg_wire_move(cg_buffer *out, unsigned field, cg_buffer *inner);

typedef struct cg_gzip cg_gzip;

cg_gzip *cg_gzip_start(FILE *out);
/* Compresses what the buffer holds, and empties it. */
void cg_gzip_emit(cg_gzip *gzip, cg_buffer *bytes);
/* Ends the stream and releases it. */
void cg_gzip_finish(cg_gzip *gzip);

#endif
