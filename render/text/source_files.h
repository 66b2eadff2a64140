/* render/text/source_files.h: the text of the files that a profile names, found by the rules of
 * sources/folders.h. */
#ifndef CG_SOURCE_FILES_H
#define CG_SOURCE_FILES_H

#include "render/writer.h"

typedef struct {
    const char *path;        /* clean: where it was found, as the user would type it; or NULL */
    const char *problem;     /* NULL if it was read; else why not, as in "was not found" */
    CG_ARRAY(cg_span) lines; /* its bytes; show them with cg_source_file_add_line */
    bool is_from_map;        /* no file has this text, which a source map held */
    cg_buffer bytes;
} cg_source_file;

typedef struct cg_source_files cg_source_files;

/* Allows the style's source paths, and if asked the current folder. Never NULL. The
 * style must outlive the result. */
cg_source_files *cg_source_files_new(const cg_profile *profile, const cg_style *style,
                                     bool in_current_folder);
void cg_source_files_free(cg_source_files *files);

/* Never returns NULL. Each file is read once, and lasts until cg_source_files_free. A library's
 * file must match by more than its base name, since the user may have a file of the same name. */
const cg_source_file *cg_source_files_get(cg_source_files *files, const char *name,
                                          bool is_library);

/* Appends a line, counted from 1, as clean text: tabs become spaces, and a very long line is cut.
 * Appends nothing for a line that the file does not have. */
void cg_source_file_add_line(cg_buffer *out, const cg_source_file *file, uint32_t line);

#endif
