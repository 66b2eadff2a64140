/* formats/perf/data/inode.h: whether a path still leads to the file that a process mapped. */
#ifndef CG_PERF_INODE_H
#define CG_PERF_INODE_H

#include <stdint.h>

/* A new file often gets the number of the one that it replaces, but with another generation. Each
 * is 0 if unknown. */
typedef struct {
    uint64_t number;
    uint32_t generation;
} cg_perf_inode;

typedef enum {
    CG_INODE_OTHER_NUMBER, /* or no such file */
    CG_INODE_SAME_NUMBER,  /* on a file system that tells no generations */
    CG_INODE_REUSED,
    CG_INODE_SAME
} cg_inode_match;

cg_inode_match cg_perf_inode_match(cg_perf_inode recorded, const char *path);

#endif
