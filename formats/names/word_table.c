#include "formats/names/word_table.h"

#include <assert.h>

static void index_words(cg_word_table *table)
{
    const char *at = table->text + 1;
    uint8_t word = 1;
    for (; *at; at += strcspn(at, "|") + 1, word++) {
        assert(word <= CG_MAX_TABLE_WORDS);
        table->starts[word] = (uint16_t)(at - table->text);
        table->next[word] = table->first[(uint8_t)*at];
        table->first[(uint8_t)*at] = word;
    }
    table->starts[word] = (uint16_t)(at - table->text);
}

/* Whether the text starts with a word of at least that length. */
static bool find(cg_word_table *table, cg_span text, size_t shortest)
{
    if (!table->starts[1])
        index_words(table);
    uint8_t word = text.length ? table->first[(uint8_t)text.data[0]] : 0;
    for (; word; word = table->next[word]) {
        const char *spelling = table->text + table->starts[word];
        size_t length = (size_t)(table->starts[word + 1] - table->starts[word] - 1);
        if (length >= shortest && length <= text.length &&
            spelling[length - 1] == text.data[length - 1] &&
            memcmp(spelling, text.data, length) == 0)
            return true;
    }
    return false;
}

bool cg_word_table_has(cg_word_table *table, cg_span word)
{
    return find(table, word, word.length);
}

bool cg_word_table_has_start(cg_word_table *table, cg_span text)
{
    return find(table, text, 0);
}
