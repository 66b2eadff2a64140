#include "formats/heaptrack/spellings.h"

#include "cg/names/parts.h"

/* ---- Names */

static cg_id add_string(cg_heaptrack_file *file, cg_span text)
{
    CG_PUSH(file->strings, text);
    return (cg_id)file->strings.count - 1;
}

/* heaptrack takes the function that a static one was inlined into for its scope. So it writes
 * "main::load::grow" for grow in load in main, and may then cut the caller's name down to
 * "Table::". A lambda keeps its caller's name, since it has none of its own. */
static void repair_names(cg_heaptrack_file *file, cg_heaptrack_frame *inlined,
                         cg_heaptrack_frame *caller)
{
    cg_span name = file->strings.items[inlined->function];
    cg_span prefix = file->strings.items[caller->function], scope, leaf;
    if (!prefix.length || name.length <= prefix.length ||
        memcmp(name.data, prefix.data, prefix.length) != 0)
        return;
    if (cg_span_ends(prefix, "::") && cg_name_cut_scope(name, &scope, &leaf)) {
        prefix = scope;
        caller->function = add_string(file, prefix);
    }
    cg_span own = cg_span_from(name, prefix.length);
    if (cg_span_take(&own, "::") && !cg_span_starts(own, "operator()") &&
        !cg_name_cut_scope(own, &scope, &leaf))
        inlined->function = add_string(file, own);
}

/* ---- Files */

/* Whether `path` is `tail` with folders before it. */
static bool extends(cg_span path, cg_span tail)
{
    if (!tail.length || path.length <= tail.length)
        return false;
    size_t start = path.length - tail.length;
    return path.data[start - 1] == '/' && cg_span_equal(cg_span_from(path, start), tail);
}

/* Returns, by frame, a number that frames share if they have the same module, function name and
 * base name of their file. The numbers are below the count of frames. */
static cg_id *number_functions(cg_heaptrack_file *file)
{
    cg_id *numbers = CG_NEW(cg_id, file->frames.count);
    cg_numbering names = {0}, functions = {0};
    for (size_t i = 0; i < file->addresses.count; i++) {
        cg_heaptrack_address address = file->addresses.items[i];
        for (cg_id at = address.first_frame; at < address.first_frame + address.frame_count; at++) {
            cg_heaptrack_frame frame = file->frames.items[at];
            cg_span base_name = cg_span_base_name(file->strings.items[frame.file]);
            cg_id name = cg_pool_add(&file->texts, file->strings.items[frame.function]);
            name = cg_numbering_add(&names, cg_pair(name, cg_pool_add(&file->texts, base_name)));
            numbers[at] = cg_numbering_add(&functions, cg_pair(name, address.module));
        }
    }
    cg_numbering_free(&names);
    cg_numbering_free(&functions);
    return numbers;
}

/* heaptrack puts the folder of the compilation before the file of a line that calls an inlined
 * function, but not before that of other lines. Where one function has both spellings, it gets the
 * longer, and so do the other functions that have the shorter. */
static void unify_files(cg_heaptrack_file *file)
{
    const cg_span *strings = file->strings.items;
    cg_heaptrack_frame *frames = file->frames.items;
    cg_id *functions = number_functions(file);
    cg_id *longest_of_function = CG_NEW(cg_id, file->frames.count);
    cg_id *longer_of_file = CG_NEW(cg_id, file->strings.count);
    for (size_t i = 0; i < file->frames.count; i++) {
        cg_id *longest = &longest_of_function[functions[i]];
        if (strings[frames[i].file].length > strings[*longest].length)
            *longest = frames[i].file;
    }
    for (size_t i = 0; i < file->frames.count; i++) {
        cg_id longest = longest_of_function[functions[i]];
        cg_id *longer = &longer_of_file[frames[i].file];
        if (!extends(strings[longest], strings[frames[i].file]))
            continue;
        /* A spelling that stands for two files is left as it is in other functions. */
        *longer = !*longer || *longer == longest ? longest : frames[i].file;
        frames[i].file = longest;
    }
    for (size_t i = 0; i < file->frames.count; i++) {
        if (longer_of_file[frames[i].file])
            frames[i].file = longer_of_file[frames[i].file];
    }
    free(longer_of_file);
    free(longest_of_function);
    free(functions);
}

void cg_heaptrack_unify_spellings(cg_heaptrack_file *file)
{
    for (size_t i = 0; i < file->addresses.count; i++) {
        cg_heaptrack_address address = file->addresses.items[i];
        cg_heaptrack_frame *frames = &file->frames.items[address.first_frame];
        for (size_t inner = 0; inner + 1 < address.frame_count; inner++)
            repair_names(file, &frames[inner], &frames[inner + 1]);
    }
    unify_files(file);
}
