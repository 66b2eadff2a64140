/* Prints the most frequent words of standard input.
 * This is the program of docs/tutorial.md. One of its lines is slow on purpose. */
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { TABLE_SIZE = 1 << 16, WORDS_SHOWN = 3 };

typedef struct {
    char *word;
    long count;
} entry;

static entry table[TABLE_SIZE];
static size_t entries_used;

/* Turns letters to lower case, and everything else into spaces. */
static void normalize(char *line)
{
    for (size_t i = 0; i < strlen(line); i++) {
        unsigned char c = (unsigned char)line[i];
        line[i] = isalpha(c) ? (char)tolower(c) : ' ';
    }
}

static size_t hash(const char *word)
{
    size_t value = 0;
    for (; *word; word++)
        value = value * 31 + (unsigned char)*word;
    return value;
}

/* Returns the entry that holds the word, or else the empty one where it belongs. */
static entry *find_entry(const char *word)
{
    size_t slot = hash(word) % TABLE_SIZE;
    while (table[slot].word && strcmp(table[slot].word, word) != 0)
        slot = (slot + 1) % TABLE_SIZE;
    return &table[slot];
}

static void count_word(const char *word)
{
    entry *found = find_entry(word);
    if (!found->word) {
        found->word = strdup(word);
        if (!found->word || ++entries_used == TABLE_SIZE) {
            fputs("words: too many different words\n", stderr);
            exit(1);
        }
    }
    found->count++;
}

static void count_line(char *line)
{
    normalize(line);
    for (char *word = strtok(line, " "); word; word = strtok(NULL, " "))
        count_word(word);
}

static int by_falling_count(const void *left, const void *right)
{
    const entry *a = left, *b = right;
    return (a->count < b->count) - (a->count > b->count);
}

static void print_most_frequent(void)
{
    qsort(table, TABLE_SIZE, sizeof table[0], by_falling_count);
    for (size_t i = 0; i < WORDS_SHOWN && table[i].word; i++)
        printf("%ld %s\n", table[i].count, table[i].word);
}

int main(void)
{
    char *line = NULL;
    size_t capacity = 0;
    while (getline(&line, &capacity, stdin) >= 0)
        count_line(line);
    free(line);
    print_most_frequent();
    return 0;
}
