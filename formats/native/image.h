/* formats/native/image.h: an ELF executable's data as it would be in memory, for any machine.
 *
 * All offsets are offsets in the file. Nothing in the file is trusted: what lies outside it reads
 * as CG_NOWHERE. */
#ifndef CG_IMAGE_H
#define CG_IMAGE_H

#include <gelf.h>

#include "cg/base/error.h"
#include "cg/base/span.h"

#define CG_NOWHERE UINT64_MAX

typedef struct {
    cg_span bytes; /* a copy of the file, with its pointers relocated */
    unsigned machine;
    size_t pointer_bytes;
    bool is_big_endian;
    CG_ARRAY(GElf_Phdr) segments; /* those that are loaded */
    Elf *elf;
} cg_image;

/* `file` must outlive the image, which is to be closed whether or not this succeeds. */
bool cg_image_open(cg_image *image, const char *path, cg_span file, cg_error *err);
void cg_image_close(cg_image *image);

/* The 32-bit number at an offset. */
uint64_t cg_image_word(const cg_image *image, uint64_t offset);

/* The offset that an element of an array of pointers points to. */
uint64_t cg_image_follow(const cg_image *image, uint64_t array, uint64_t index);

/* The terminated text at an offset; empty if there is none. */
cg_span cg_image_text(const cg_image *image, uint64_t offset);

/* False unless exactly one data object has this name. */
bool cg_image_find_object(const cg_image *image, const char *name, uint64_t *offset,
                          uint64_t *size);

/* False only if the program's code cannot be using this constant. The constant must look random, so
 * that a compiler cannot compute it and has to store it as it is. */
bool cg_image_may_hold_constant(const cg_image *image, uint32_t constant);

#endif
