/* formats/read_profile.h: reads one input as a profile of its own. */
#ifndef CG_READ_PROFILE_H
#define CG_READ_PROFILE_H

#include "formats/reader.h"

/* Reads `reading->input` in this format, or in the one that is detected if `format` is NULL. The
 * caller frees the result, which is NULL on failure. */
cg_profile *cg_read_profile(cg_reading *reading, const cg_format *format);

/* An empty profile with the format's name, family and traits. The caller frees it. */
cg_profile *cg_format_new_profile(const cg_format *format);

/* Fails if -time was given and the input had no time stamps, since the option would otherwise be
 * ignored silently. Call it once the input has been read. */
bool cg_reading_check_time_span(cg_reading *reading);

/* Whether the first bytes are those of an executable or a script, on any system. */
bool cg_is_executable(cg_span head);

#endif
