/* cg/names/parts.h: the parts of a qualified name, in any language. */
#ifndef CG_NAME_PARTS_H
#define CG_NAME_PARTS_H

#include "cg/base/span.h"

/* Whether the byte can be part of an identifier. Every non-ASCII byte can. */
static inline bool cg_is_name_char(char c)
{
    return cg_is_letter(c) || cg_is_digit(c) || c == '_' || (c & 0x80);
}

/* The text must start with <, ( or [. Returns its length up to and including the matching bracket,
 * or 0 if there is none. */
size_t cg_name_bracketed_length(cg_span text);

/* Cuts at the last separator outside brackets: one of :: . -> \ ; or Smalltalk's >>. Without one,
 * returns false and sets nothing. */
bool cg_name_cut_scope(cg_span name, cg_span *scope, cg_span *leaf);

/* The first `count` parts of a name, by the same separators; all of it if `count` is 0. */
cg_span cg_name_first_parts(cg_span name, size_t count);

/* The same for a path, whose parts are separated by slashes or backslashes. */
cg_span cg_path_first_parts(cg_span path, size_t count);

typedef struct {
    cg_span type;
    cg_span trait; /* may be empty */
    cg_span rest;  /* "::method" */
} cg_rust_method;

/* Cuts <Type as Trait>::method or <Type>::method. For any other name, returns false. */
bool cg_name_cut_rust_method(cg_span name, cg_rust_method *method);

/* Removes the return type that some tools put before the name of a C++ template function. Other
 * names are returned unchanged. */
cg_span cg_name_without_return_type(cg_span name);

/* The base name of a path; empty for NULL. */
cg_span cg_name_of_path(const char *path);

/* For a file that every package has, such as __init__.py or index.js, the name of its folder, which
 * says more. Empty for any other path. */
cg_span cg_folder_of_entry_file(cg_span path);

/* Orders spans bytewise. */
int cg_name_compare(cg_span a, cg_span b);

#endif
