/* render/text/json_text.h: writing JSON. Each value goes into the innermost open object, under its
 * key, or with a NULL key into the innermost open list. Commas are added automatically. */
#ifndef CG_JSON_TEXT_H
#define CG_JSON_TEXT_H

#include "cg/base/amount.h"
#include "cg/base/buffer.h"

/* The format's version. Members may be added under it, but never changed or removed. */
enum { CG_JSON_SCHEMA = 1 };

/* Start from {.out = ...}. The buffer may be emptied between any two calls. */
typedef struct {
    cg_buffer *out;
    bool compact; /* no blanks, and no members that are null or false */
    bool needs_comma;
} cg_json_text;

/* Opens an object or a list, as `bracket` is { or [. It starts either on the current line or on a
 * new one. */
void cg_json_open(cg_json_text *json, const char *key, char bracket);
void cg_json_open_line(cg_json_text *json, const char *indent, const char *key, char bracket);
void cg_json_close(cg_json_text *json, char bracket);

/* NULL, and an unknown figure, give null. Texts need not be clean, and the result is safe inside
 * an HTML script element. */
void cg_json_add_text(cg_json_text *json, const char *key, const char *text);
void cg_json_add_figure(cg_json_text *json, const char *key, cg_figure figure, cg_scale scale);
void cg_json_add_count(cg_json_text *json, const char *key, uint64_t count);
void cg_json_add_real(cg_json_text *json, const char *key, double value);
void cg_json_add_flag(cg_json_text *json, const char *key, bool flag);
void cg_json_add_texts(cg_json_text *json, const char *key, const char *const *texts, size_t count);

#endif
