/* render/picture/mermaid.h: the picture as a Mermaid flowchart. */
#ifndef CG_MERMAID_H
#define CG_MERMAID_H

#include "render/picture/words/words.h"

/* Appends the flowchart. It has no backtick, so it can stand in a fenced block of Markdown. */
void cg_mermaid_add(cg_buffer *out, cg_words *words);

#endif
