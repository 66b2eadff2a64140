/* formats/pprof/namesakes.h: decides which entries with the same name are the same function. */
#ifndef CG_PPROF_NAMESAKES_H
#define CG_PPROF_NAMESAKES_H

#include "formats/pprof/file.h"

typedef struct {
    bool has_namesake; /* its file has a function of the same name that starts on another line */
    /* Go gives a function the file of the first line that it saw, so a merged profile can list one
     * function under several files. This is then the entry that is used most, and otherwise the
     * entry itself. Merging them before the samples are read avoids rebuilding the tree, as
     * formats/names/scattered.h has to. Our own export states the main entry. */
    cg_id main_entry;
} cg_pprof_identity;

/* Sets *identities to an array by function, which the caller frees whatever the result. */
bool cg_pprof_find_namesakes(cg_pprof_file *file, bool is_our_export,
                             cg_pprof_identity **identities);

#endif
