/* formats/pstats/marshal.h: Python's marshal format, as far as pstats files use it.
 *
 * The caller says what it expects next, so no tree is built and nothing nests deeper than it asks.
 * Every function that returns false has left a message with the byte offset. */
#ifndef CG_MARSHAL_H
#define CG_MARSHAL_H

#include "formats/reader.h"

typedef CG_ARRAY(size_t) cg_marshal_offsets;

/* Start from {reading, bytes}; release with cg_marshal_free. */
typedef struct {
    cg_reading *reading;
    cg_span bytes;
    cg_marshal_offsets shared, interned; /* where the values start that `r` and `R` refer to */
} cg_marshal;

/* A place to read from. A reference is followed by reading its value again. */
typedef struct {
    cg_marshal *file;
    size_t at;
    bool again;
} cg_marshal_cursor;

void cg_marshal_free(cg_marshal *file);

/* `what` names the expected value in a message, as in "a file name". */
bool cg_marshal_text(cg_marshal_cursor *cursor, const char *what, cg_span *text);
bool cg_marshal_integer(cg_marshal_cursor *cursor, const char *what, int64_t *number);
bool cg_marshal_real(cg_marshal_cursor *cursor, const char *what, double *number);

/* Whether the next value is a tuple or a list, or refers to one. */
bool cg_marshal_at_tuple(const cg_marshal_cursor *cursor);

/* Opens a tuple of `count` items. Read them all from *items, then call cg_marshal_close. */
bool cg_marshal_tuple(cg_marshal_cursor *cursor, const char *what, uint32_t count,
                      cg_marshal_cursor *items);

/* Opens a dict. Read keys and values from *items until cg_marshal_dict_ends, then close it. */
bool cg_marshal_dict(cg_marshal_cursor *cursor, const char *what, cg_marshal_cursor *items);
bool cg_marshal_dict_ends(cg_marshal_cursor *items);

void cg_marshal_close(cg_marshal_cursor *cursor, const cg_marshal_cursor *items);

#endif
