/* render/text/home_folders.h: "~" for home folders, in the outputs that people publish. */
#ifndef CG_HOME_FOLDERS_H
#define CG_HOME_FOLDERS_H

#include "render/writer.h"

/* Returns a copy of the writing whose view has "~" for each home folder. The texts are replaced
 * before they are used, because shortening a path could leave just the user's name. cg_node_source
 * still gives the real path. The original must outlive the copy. */
cg_writing *cg_without_homes_new(const cg_writing *writing);
void cg_without_homes_free(cg_writing *writing);

#endif
