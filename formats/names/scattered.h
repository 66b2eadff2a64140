/* formats/names/scattered.h: functions that a profile lists once for each file of their code. */
#ifndef CG_SCATTERED_H
#define CG_SCATTERED_H

#include "formats/reader.h"

/* Makes one function of compiled namesakes in one module, where all but at most one are in files
 * that are no unit of compilation, such as headers and grammars. Lines keep their files. Nothing is
 * done under -names raw. Ids of masters and copies may change.
 *
 * `first_lines` is by master, with 0 for unknown; it may stop short, or be NULL. Functions that
 * start on different lines stay apart. */
void cg_join_scattered_functions(cg_reading *reading, const cg_id_list *first_lines);

#endif
