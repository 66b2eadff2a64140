/* formats/names/v8.h: the function of a JavaScript call frame. */
#ifndef CG_NAMES_V8_H
#define CG_NAMES_V8_H

#include "formats/reader.h"

/* The line and column, from 1, are where the function starts; 0 if unknown. */
cg_id cg_v8_master(cg_reading *reading, cg_span name, cg_span url, uint32_t line, uint32_t column);

/* file:///srv/my%20app/a.js is /srv/my app/a.js, and file:///C:/a.js is C:/a.js. Any other text
 * comes back as it is. */
cg_span cg_path_of_url(cg_span url, cg_buffer *path);

#endif
