/* cli/os/destination.h: where an output goes. A regular file is written under a temporary name in
 * the same folder and renamed at the end, so that a failed run changes nothing. Devices and pipes
 * are written directly. */
#ifndef CG_DESTINATION_H
#define CG_DESTINATION_H

#include <sys/stat.h>

#include "render/writer.h"

typedef struct {
    const char *path; /* as the user gave it; NULL for standard output */
    const cg_writer *writer;
    bool exists, is_stream;    /* what is written to a stream cannot be undone */
    struct stat status;        /* if it exists */
    struct stat folder_status; /* unless it is a stream */
    cg_buffer target;          /* the path after symbolic links */
    cg_buffer temporary;
} cg_destination;

/* Looks at what is there, and fails early if it cannot be written. Creates nothing. */
bool cg_destination_inspect(cg_destination *destination, cg_error *err);

/* Whether writing would replace this file; "-" is standard input. */
bool cg_destination_is_file(const cg_destination *destination, const char *path);
bool cg_destinations_clash(const cg_destination *a, const cg_destination *b);

bool cg_destination_write(cg_destination *destination, const cg_writing *writing);

/* Renames the temporary file to its final name. */
bool cg_destination_commit(cg_destination *destination, cg_error *err);

/* Removes what was written but not committed. */
void cg_destination_free(cg_destination *destination);

#endif
