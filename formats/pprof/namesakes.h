/* formats/pprof/namesakes.h: which of a profile's functions of one name are one, and which not. */
#ifndef CG_PPROF_NAMESAKES_H
#define CG_PPROF_NAMESAKES_H

#include "formats/pprof/file.h"

typedef struct {
    bool has_namesake; /* in its file, which starts on another line: an overload, another method */
    /* Go files a function under that of the first line seen, so a merged profile has it under
     * several. This is then the entry with most lines; otherwise the function itself. Joining these
     * before the samples are read saves rebuilding the tree, as other scattered functions need. */
    cg_id home;
} cg_pprof_kinship;

/* Sets *kinships to an array by function, which the caller frees whatever the result. */
bool cg_pprof_find_namesakes(cg_pprof_file *file, cg_pprof_kinship **kinships);

#endif
