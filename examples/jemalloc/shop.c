/* A toy server with a leak and a slow function, for the examples of jemalloc and gperftools. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { CATALOG_ITEMS = 20000, CACHE_SLOTS = 4096 };

static char *catalog[CATALOG_ITEMS], *cache[CACHE_SLOTS];
char *last_receipt;

static inline __attribute__((always_inline)) char *new_text(size_t size, int letter)
{
    char *text = malloc(size);
    if (!text)
        abort();
    memset(text, letter, size - 1);
    text[size - 1] = 0;
    return text;
}

__attribute__((noinline)) static void load_catalog(void)
{
    for (int i = 0; i < CATALOG_ITEMS; i++)
        catalog[i] = new_text(1024, 'c');
}

__attribute__((noinline)) static void cache_page(int request)
{
    free(cache[request % CACHE_SLOTS]);
    cache[request % CACHE_SLOTS] = new_text(2048, 'p');
}

__attribute__((noinline)) static void print_receipt(void)
{
    last_receipt = malloc(256); /* the leak: the previous one is never freed */
    snprintf(last_receipt, 256, "thank you");
}

__attribute__((noinline)) static unsigned checksum(const char *text)
{
    unsigned sum = 0;
    for (; *text; text++)
        sum = (sum * 31 + (unsigned)*text) % 65521; /* the slow line */
    return sum;
}

__attribute__((noinline)) static unsigned handle_request(int request)
{
    cache_page(request);
    print_receipt();
    return checksum(catalog[request % CATALOG_ITEMS]) & 1;
}

int main(int argc, char **argv)
{
    int requests = argc > 1 ? atoi(argv[1]) : 100000;
    unsigned odd = 0;
    load_catalog();
    for (int i = 0; i < requests; i++)
        odd += handle_request(i);
    printf("%u\n", odd);
    return 0;
}
