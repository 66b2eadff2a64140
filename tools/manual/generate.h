/* tools/manual/: fills the templates of the manual page and the shell completions from the
 * program's own tables of options, formats and outputs.
 *
 *     generate man|bash|zsh DATE <TEMPLATE
 *
 * A line of a template that starts with @, after any blanks, is a directive. */
#ifndef CG_MANUAL_GENERATE_H
#define CG_MANUAL_GENERATE_H

#include "cli/help.h"
#include "cli/options.h"

/* Each writes what a directive stands for, and may consume further lines from `rest`. False for an
 * unknown directive, or one that names no option. */
bool expand_in_manual_page(cg_span directive, cg_span *rest, const char *date);
bool expand_in_bash(cg_span directive);
bool expand_in_zsh(cg_span directive);

/* A switch that is on unless it is given with false. */
bool is_on_by_default(const cg_option *option);

#endif
