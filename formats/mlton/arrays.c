#include "formats/mlton/arrays.h"

#include <inttypes.h>

enum { WORD = sizeof(uint32_t), COPY_BYTES = 2 * WORD };
enum { MAX_NAME_BYTES = 64 << 20, MAX_CANDIDATES = 4 };

static const char *const first_names[] = {"<unknown>", "<gc>", "<main>"};

/* `array` may be CG_NOWHERE. */
static uint64_t word_of(const cg_image *image, uint64_t array, uint64_t index)
{
    return array == CG_NOWHERE ? CG_NOWHERE : cg_image_word(image, array + index * WORD);
}

static uint64_t master_of(const cg_image *image, const cg_mlton_arrays *arrays, uint64_t copy)
{
    return word_of(image, arrays->copies.offset, 2 * copy);
}

static uint64_t list_of(const cg_image *image, const cg_mlton_arrays *arrays, uint64_t copy)
{
    return word_of(image, arrays->copies.offset, 2 * copy + 1);
}

static cg_span name_of(const cg_image *image, const cg_mlton_arrays *arrays, uint64_t master)
{
    return cg_image_text(image, cg_image_follow(image, arrays->names.offset, master));
}

static bool has_whole_names(const cg_image *image, const cg_mlton_arrays *arrays)
{
    size_t bytes = 0;
    for (uint64_t master = 0; master < arrays->names.count; master++) {
        cg_span name = name_of(image, arrays, master);
        bytes += name.length;
        if (!name.length || cg_span_has(name, '\n') || bytes > MAX_NAME_BYTES)
            return false;
    }
    return bytes > 0;
}

/* Checks that every index is in range and every master has a copy. The names have been checked
 * already, so the size of the file limits the allocation. */
static bool has_whole_copies(const cg_image *image, const cg_mlton_arrays *arrays)
{
    bool *is_used = CG_NEW(bool, (size_t)arrays->names.count), ok = true;
    uint64_t used = 0;
    for (uint64_t copy = 0; ok && copy < arrays->copies.count; copy++) {
        uint64_t master = master_of(image, arrays, copy);
        ok = master < arrays->names.count && list_of(image, arrays, copy) < arrays->lists.count;
        if (ok && !is_used[master]) {
            is_used[master] = true;
            used++;
        }
    }
    free(is_used);
    return ok && used == arrays->names.count;
}

/* MLton stores each distinct list once, so together they cannot be longer than the file. */
static bool has_whole_lists(const cg_image *image, const cg_mlton_arrays *arrays)
{
    uint64_t words_left = image->bytes.length / WORD;
    for (uint64_t index = 0; index < arrays->lists.count; index++) {
        uint64_t list = cg_image_follow(image, arrays->lists.offset, index);
        uint64_t length = word_of(image, list, 0);
        if (length > words_left)
            return false;
        words_left -= length;
        for (uint64_t i = 1; i <= length; i++) {
            if (word_of(image, list, i) >= arrays->copies.count)
                return false;
        }
    }
    return true;
}

static bool is_whole(const cg_image *image, const cg_mlton_arrays *arrays)
{
    return has_whole_names(image, arrays) && has_whole_copies(image, arrays) &&
           has_whole_lists(image, arrays);
}

static bool find_named(const cg_image *image, const char *name, size_t element_bytes,
                       cg_mlton_array *array)
{
    uint64_t size = 0;
    bool found = cg_image_find_object(image, name, &array->offset, &size);
    array->count = size / element_bytes;
    return found;
}

bool cg_mlton_arrays_by_symbols(const cg_image *image, cg_mlton_arrays *arrays)
{
    return find_named(image, "sourceNames", image->pointer_bytes, &arrays->names) &&
           find_named(image, "sources", COPY_BYTES, &arrays->copies) &&
           find_named(image, "sourceSeqs", image->pointer_bytes, &arrays->lists) &&
           is_whole(image, arrays);
}

static bool starts_names(const cg_image *image, uint64_t offset)
{
    for (size_t i = 0; i < CG_COUNT(first_names); i++) {
        uint64_t text = cg_image_follow(image, offset, i);
        size_t size = strlen(first_names[i]) + 1;
        if (text == CG_NOWHERE || image->bytes.length - text < size ||
            memcmp(image->bytes.data + text, first_names[i], size) != 0)
            return false;
    }
    return true;
}

/* The first two lists are the runtime's own stacks: <unknown> alone, and <gc> alone. */
static bool starts_lists(const cg_image *image, uint64_t offset)
{
    for (uint64_t i = 0; i < 2; i++) {
        uint64_t list = cg_image_follow(image, offset, i);
        if (word_of(image, list, 0) != 1 || word_of(image, list, 1) != i)
            return false;
    }
    return true;
}

/* <unknown> and <gc> share the empty list, which comes after those two. */
static bool starts_copies(const cg_image *image, uint64_t offset)
{
    return word_of(image, offset, 2) == 1 && word_of(image, offset, 0) == 0 &&
           word_of(image, offset, 4) == 2 && word_of(image, offset, 1) >= 2 &&
           word_of(image, offset, 1) == word_of(image, offset, 3);
}

typedef struct {
    uint64_t offsets[MAX_CANDIDATES];
    size_t count;
} candidates;

static candidates find_starts(const cg_image *image, size_t alignment,
                              bool (*starts)(const cg_image *, uint64_t))
{
    candidates found = {0};
    for (size_t offset = 0; offset < image->bytes.length && found.count < MAX_CANDIDATES;
         offset += alignment) {
        if (starts(image, offset))
            found.offsets[found.count++] = offset;
    }
    return found;
}

bool cg_mlton_is_profiled(const cg_image *image)
{
    return find_starts(image, image->pointer_bytes, starts_names).count > 0;
}

/* Derives the numbers of names and lists from the indexes that the copies use. Any further lists
 * describe stack frames, and are not needed for edges. */
static bool count_by_copies(const cg_image *image, cg_mlton_arrays *arrays)
{
    for (uint64_t copy = 0; copy < arrays->copies.count; copy++) {
        uint64_t list = list_of(image, arrays, copy);
        if (list == CG_NOWHERE)
            return false;
        arrays->names.count = CG_MAX(arrays->names.count, master_of(image, arrays, copy) + 1);
        arrays->lists.count = CG_MAX(arrays->lists.count, list + 1);
    }
    uint64_t of_unknown = cg_image_follow(image, arrays->lists.offset, list_of(image, arrays, 0));
    return word_of(image, of_unknown, 0) == 0;
}

bool cg_mlton_arrays_by_content(const cg_image *image, uint64_t copies, cg_mlton_arrays *arrays)
{
    candidates names = find_starts(image, image->pointer_bytes, starts_names);
    candidates lists = find_starts(image, image->pointer_bytes, starts_lists);
    candidates sources = find_starts(image, WORD, starts_copies);
    size_t tables = 0;
    for (size_t n = 0; n < names.count; n++) {
        for (size_t l = 0; l < lists.count; l++) {
            for (size_t s = 0; s < sources.count; s++) {
                cg_mlton_arrays tried = {
                    {names.offsets[n], 0}, {sources.offsets[s], copies}, {lists.offsets[l], 0}};
                if (count_by_copies(image, &tried) && is_whole(image, &tried)) {
                    *arrays = tried;
                    tables++;
                }
            }
        }
    }
    return tables == 1;
}

void cg_mlton_arrays_print(const cg_image *image, const cg_mlton_arrays *arrays, cg_buffer *out)
{
    cg_buffer_format(out, "%" PRIu64 "\n", arrays->names.count);
    for (uint64_t master = 0; master < arrays->names.count; master++) {
        cg_buffer_add(out, name_of(image, arrays, master));
        cg_buffer_add_char(out, '\n');
    }
    cg_buffer_format(out, "%" PRIu64 "\n", arrays->copies.count);
    for (uint64_t copy = 0; copy < arrays->copies.count; copy++)
        cg_buffer_format(out, "%" PRIu64 " %" PRIu64 "\n", master_of(image, arrays, copy),
                         list_of(image, arrays, copy));
    cg_buffer_format(out, "%" PRIu64 "\n", arrays->lists.count);
    for (uint64_t index = 0; index < arrays->lists.count; index++) {
        uint64_t list = cg_image_follow(image, arrays->lists.offset, index);
        for (uint64_t i = 1; i <= word_of(image, list, 0); i++)
            cg_buffer_format(out, "%" PRIu64 " ", word_of(image, list, i));
        cg_buffer_add_char(out, '\n');
    }
}
