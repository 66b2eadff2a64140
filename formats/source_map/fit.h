/* formats/source_map/fit.h: whether a map is that of the build that was profiled. Neither a profile
 * nor a map identifies its build, and the map of another would give wrong names that look right. */
#ifndef CG_MAP_FIT_H
#define CG_MAP_FIT_H

#include "formats/source_map/scripts.h"

/* `starts` are the places where the profile says that the script's functions start. Returns NULL if
 * the map fits, or else the evidence against it, as a clause. */
const char *cg_script_misfit(cg_scripts *scripts, cg_script *script, const cg_text_place *starts,
                             size_t count);

#endif
