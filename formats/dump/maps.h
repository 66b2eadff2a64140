/* formats/dump/maps.h: the copy of /proc/self/maps that ends a dump, and the files that it lists.
 *
 * It gives a path and an inode number for each file, but no build id. To keep another build from
 * giving wrong names, all the addresses are first checked against the code. So a file has no object
 * until cg_maps_choose_builds has been called. */
#ifndef CG_DUMP_MAPS_H
#define CG_DUMP_MAPS_H

#include "formats/dump/builds.h"

/* Start from {.reading = ...}; release with cg_maps_free. */
typedef struct {
    cg_reading *reading;
    cg_address_space space;
    cg_numbering objects; /* those in `space`; each stands for the file that has its id */
    CG_ARRAY(cg_mapped_file) files;
    cg_pool paths;
} cg_maps;

void cg_maps_free(cg_maps *maps);

/* Reads the rest of the input as the listing, and gives the profile the program's name as its
 * title. False, with a message, if most lines are something else. */
bool cg_maps_read(cg_maps *maps);

/* Looks for the build of each file that these addresses were recorded in. */
void cg_maps_choose_builds(cg_maps *maps, const cg_code_address *addresses, size_t count);

/* Returns the file that holds the address, and turns the address into an offset in that file. NULL
 * if no file is mapped there. */
cg_mapped_file *cg_maps_find(cg_maps *maps, cg_code_address *address);

/* Notes which files gave no names, or no lines, and why. Files that no longer have a frame in the
 * profile, such as the allocator, are not mentioned. */
void cg_maps_note_unnamed(const cg_maps *maps);

#endif
