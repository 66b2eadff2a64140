/* cg/names/kind.h: what a name says about its function: whether it is a real name, a placeholder
 * for an anonymous function, or a sign that the profiler found no symbol. */
#ifndef CG_NAME_KIND_H
#define CG_NAME_KIND_H

#include "cg/base/buffer.h"

/* "[unknown]" or "???": one such name stands for any number of functions. */
bool cg_name_is_unknown(const char *name);

/* What the made-up names of an object's code call it: its base name, or vdso for [vdso]. */
cg_span cg_name_of_object(cg_span path);

/* Appends the name for all the code of an object that has no symbol: "[unknown in libz.so.1]". */
void cg_add_unknown_name(cg_buffer *out, cg_span object);

/* "0x7f3a1c": a hexadecimal address and nothing else. */
bool cg_name_is_address(const char *name);

/* The profiler found no symbol. The name is unknown, starts with an address, or is only that of a
 * module, as in "[libz.so.1]". */
bool cg_name_lacks_symbol(const char *name);

/* The last part of the name is in angle brackets or braces, as in "<lambda>", "f::{closure}" and
 * "f.<case nil>", or is `keyword`, which may be NULL. Node ids depend on this rule, so it must not
 * change; extend cg_name_is_anonymous instead. */
bool cg_name_is_lambda(const char *name, const char *keyword);

/* A lambda of any language, or another placeholder in brackets, such as "(anonymous app.js:3)". */
bool cg_name_is_anonymous(const char *name);

#endif
