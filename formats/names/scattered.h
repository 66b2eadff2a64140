/* formats/names/scattered.h: functions that a profile lists once for each file of their code. */
#ifndef CG_SCATTERED_H
#define CG_SCATTERED_H

#include "formats/reader.h"

/* Some profilers list a function once for each file that its code comes from. This merges compiled
 * functions with the same name and module, provided that at most one of them is in a compilation
 * unit and the others are in included files, such as headers and grammars. Lines keep their own
 * files. Nothing is done under -names raw. Ids of masters and copies may change.
 *
 * `first_lines` is indexed by master, with 0 for unknown; it may be short, or NULL. Functions that
 * start on different lines are not merged. */
void cg_join_scattered_functions(cg_reading *reading, const cg_id_list *first_lines);

#endif
