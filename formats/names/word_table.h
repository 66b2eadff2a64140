/* formats/names/word_table.h: a fixed set of words, written as one string: "|this|that|". */
#ifndef CG_WORD_TABLE_H
#define CG_WORD_TABLE_H

#include "cg/base/span.h"

enum { CG_MAX_TABLE_WORDS = 127 };

/* Start from {.text = ...}. The first search fills in the rest. Words count from 1. */
typedef struct {
    const char *text;
    uint16_t starts[CG_MAX_TABLE_WORDS + 2]; /* by word, and one past the last: its place in text */
    uint8_t first[UINT8_MAX + 1];            /* by initial: a word, or 0 */
    uint8_t
        next[CG_MAX_TABLE_WORDS + 1]; /* by word: the next one with the same first letter, or 0 */
} cg_word_table;

bool cg_word_table_has(cg_word_table *table, cg_span word);

/* Whether the text starts with any of the words. */
bool cg_word_table_has_start(cg_word_table *table, cg_span text);

#endif
