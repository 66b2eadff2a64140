/* formats/source_map/url.h: the URLs by which scripts name their maps, and maps their sources. */
#ifndef CG_MAP_URL_H
#define CG_MAP_URL_H

#include "cg/base/buffer.h"

/* Appends the file that `reference` names, when it is found in the file `base`. Both `base` and the
 * result are paths, or else URLs, without escapes, queries or needless dots. A bundler's own URL,
 * such as webpack://app/./src/a.js, becomes a path from the project's folder, src/a.js. */
void cg_url_resolve(cg_buffer *out, cg_span base, cg_span reference);

/* The URL in the script's last sourceMappingURL comment; empty if it ends without one. */
cg_span cg_url_of_map(cg_span script);

/* Appends the content of a data: URL. False, with nothing appended, for any other URL. */
bool cg_url_add_data(cg_buffer *out, cg_span url);

#endif
