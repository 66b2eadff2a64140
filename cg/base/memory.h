/* cg/base/memory.h: allocation that cannot fail, and growable arrays. */
#ifndef CG_MEMORY_H
#define CG_MEMORY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

/* An index into one of the model's flat arrays. */
typedef uint32_t cg_id;
#define CG_NONE UINT32_MAX

#define CG_COUNT(fixed_array) (sizeof(fixed_array) / sizeof((fixed_array)[0]))
#define CG_MIN(a, b) ((a) < (b) ? (a) : (b))
#define CG_MAX(a, b) ((a) > (b) ? (a) : (b))

/* Forces inlining, for functions that are fast only when their arguments are known, such as string
 * literals. Left to itself, gcc stops inlining once the program has grown by a set share, so an
 * unrelated change could make them slow. */
#define CG_INLINE static inline __attribute__((always_inline))

/* gcc thinks that a function which only prefetches has no effect, and drops its calls unless it is
 * inlined early. */
#define CG_PREFETCHER CG_INLINE

/* Names the function that ends the program when memory runs out. The default aborts. */
void cg_memory_on_exhaustion(void (*handler)(void));

/* Ends the program through that handler; for libraries that report a failed allocation. */
_Noreturn void cg_memory_exhausted(void);

/* Never NULL, even for no items; release with free. cg_allocate zeroes, cg_resize does not. */
void *cg_allocate(size_t count, size_t size) __attribute__((returns_nonnull));
void *cg_resize(void *items, size_t count, size_t size) __attribute__((returns_nonnull));
#define CG_NEW(type, count) ((type *)cg_allocate((count), sizeof(type)))

void cg_free_all(void *const *allocations, size_t count);

/* An array of ids, all CG_NONE. */
cg_id *cg_ids_new(size_t count) __attribute__((returns_nonnull));

/* qsort that accepts a NULL array of no items. */
void cg_sort(void *items, size_t count, size_t size, int (*compare)(const void *, const void *));

/* Sorts ids by a comparison that needs a context. Stable; O(n log n). */
typedef int cg_id_order(const void *context, cg_id a, cg_id b);
void cg_ids_sort(cg_id *ids, size_t count, cg_id_order *order, const void *context);
/* Returns the ids from 0 to count - 1, sorted by `order`. The caller frees the array. */
cg_id *cg_ids_in_order(size_t count, cg_id_order *order, const void *context);
#define CG_COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

/* A growable array. Start from all zeros; release with free(array.items). Growth moves the items.
 * The macros evaluate `array` more than once. */
#define CG_ARRAY(type)                                                                             \
    struct {                                                                                       \
        type *items; /* NOLINT(bugprone-macro-parentheses) */                                      \
        size_t count, capacity;                                                                    \
    }

void *cg_grow(void *items, size_t *capacity, size_t needed, size_t size)
    __attribute__((returns_nonnull));

#define CG_RESERVE(array, needed)                                                                  \
    ((void)((!(array).items || (needed) > (array).capacity) &&                                     \
            ((array).items =                                                                       \
                 cg_grow((array).items, &(array).capacity, (needed), sizeof *(array).items))))

#define CG_PUSH(array, ...)                                                                        \
    (CG_RESERVE(array, (array).count + 1), (array).items[(array).count] = (__VA_ARGS__),           \
     (void)(array).count++)

typedef CG_ARRAY(cg_id) cg_id_list;

#endif
