/* cli/help.h: the text of -help. The manual page is generated from the same tables. */
#ifndef CG_HELP_H
#define CG_HELP_H

#include <stdbool.h>
#include <stdio.h>

typedef struct {
    const char *term, *meaning;
    const char *alias; /* a second term with the same meaning, or NULL */
} cg_help_entry;

typedef struct {
    const char *title;
    /* Fills *entry, or returns false past the last one. */
    bool (*entry_at)(size_t index, cg_help_entry *entry);
} cg_help_list;

extern const cg_help_list cg_help_formats, cg_help_output_types, cg_help_expressions,
    cg_help_statuses;

/* Ends with NULL. */
extern const char *const cg_help_examples[];

void cg_help_write(FILE *out);

#endif
