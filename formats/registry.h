/* formats/registry.h: the table of input formats. */
#ifndef CG_FORMAT_REGISTRY_H
#define CG_FORMAT_REGISTRY_H

#include "formats/reader.h"

/* The formats in the order in which they are tried; NULL past the last. */
const cg_format *cg_format_at(size_t index);

/* NULL if there is none of that name, or none that recognises these bytes. */
const cg_format *cg_format_named(const char *name);
const cg_format *cg_format_detect(cg_span head);

/* Whether this is the format that is tried last, because it has no signature. */
bool cg_format_is_last_resort(const cg_format *format);

#endif
