/* The table that an MLton program prints for `@MLton show-sources`. */
#include "formats/mlton/mlton.h"

#include <inttypes.h>

#include "formats/input/hex.h"

bool cg_mlton_take_line(cg_reading *reading, const char *expected, cg_span *line)
{
    return cg_input_line(reading->input, line) ||
           cg_reading_fail(reading, "expected %s, found the end of the input", expected);
}

static bool parse_magic(cg_span text, uint32_t *magic)
{
    uint64_t number;
    if (!cg_take_hex(&text, &number) || text.length || number > UINT32_MAX)
        return false;
    *magic = (uint32_t)number;
    return true;
}

bool cg_mlton_take_magic(cg_reading *reading, uint32_t *magic)
{
    cg_span line;
    return cg_mlton_take_line(reading, "a magic number", &line) &&
           (parse_magic(cg_span_trim(line), magic) ||
            cg_reading_expected(reading, "a magic number", line));
}

bool cg_mlton_take_numbers(cg_reading *reading, const char *expected, uint64_t *numbers,
                           size_t count)
{
    cg_span line;
    if (!cg_mlton_take_line(reading, expected, &line))
        return false;
    cg_span rest = line;
    size_t found = 0;
    while (found < count && cg_span_to_u64(cg_span_take_word(&rest), &numbers[found]))
        found++;
    return (found == count && !cg_span_trim(rest).length) ||
           cg_reading_expected(reading, expected, line);
}

bool cg_mlton_is_table(cg_span head)
{
    cg_span magic_line = cg_span_trim(cg_span_take_line(&head));
    uint32_t magic;
    uint64_t count;
    return cg_span_starts(magic_line, "0x") && parse_magic(magic_line, &magic) &&
           cg_span_to_u64(cg_span_trim(cg_span_take_line(&head)), &count);
}

/* "name TAB file: line", or a bare name. */
static bool read_master(cg_reading *reading)
{
    cg_span line, file, number;
    if (!cg_mlton_take_line(reading, "a function", &line))
        return false;
    /* Two equal lines of the table are still different functions, so each gets its own variant. */
    cg_function function = {.name = line, .variant = reading->profile->masters.count};
    cg_span_cut(line, "\t", &function.name, &function.file);
    if (!function.name.length || cg_span_find(function.file, "\t"))
        return cg_reading_expected(reading, "a name and at most one position", line);
    uint64_t source_line;
    if (cg_span_cut_last(function.file, ": ", &file, &number) && file.length &&
        cg_span_to_u64(number, &source_line) && source_line && source_line <= UINT32_MAX) {
        function.file = file;
        function.line = (uint32_t)source_line;
    }
    cg_reading_master(reading, function);
    return true;
}

static bool read_masters(cg_reading *reading)
{
    uint64_t count;
    if (!cg_mlton_take_numbers(reading, "the number of functions", &count, 1))
        return false;
    if (!count)
        return cg_fail(reading->err, reading->input->name, 0, CG_MLTON_NOT_PROFILED);
    while (count--) {
        if (!read_master(reading))
            return false;
    }
    return true;
}

/* Copies share lists of callees, which come after them. */
typedef struct {
    CG_ARRAY(uint64_t) list_of_copy;
    uint64_t first_copy_line;
    CG_ARRAY(size_t) list_start; /* into `callees`; one more than there are lists */
    cg_id_list callees;
} callee_lists;

static bool read_copies(cg_reading *reading, callee_lists *lists)
{
    cg_profile *profile = reading->profile;
    uint64_t count, fields[2];
    if (!cg_mlton_take_numbers(reading, "the number of copies", &count, 1))
        return false;
    lists->first_copy_line = reading->input->line + 1;
    cg_id *copies_so_far = CG_NEW(cg_id, profile->masters.count);
    cg_buffer context = {0};
    bool ok = true;
    while (count-- && (ok = cg_mlton_take_numbers(reading, "a function and a list", fields, 2))) {
        if (fields[0] >= profile->masters.count) {
            ok = cg_reading_fail(reading, "expected a function index below %zu, found %" PRIu64,
                                 profile->masters.count, fields[0]);
            break;
        }
        cg_buffer_truncate(&context, 0);
        cg_buffer_format(&context, "copy %" PRIu32, ++copies_so_far[fields[0]]);
        cg_profile_copy(profile, CG_NONE, (cg_id)fields[0], cg_buffer_span(&context));
        CG_PUSH(lists->list_of_copy, fields[1]);
    }
    cg_buffer_free(&context);
    free(copies_so_far);
    return ok;
}

static bool read_lists(cg_reading *reading, callee_lists *lists)
{
    size_t copies = reading->profile->copies.count;
    uint64_t count, callee;
    cg_span line, word;
    if (!cg_mlton_take_numbers(reading, "the number of lists", &count, 1))
        return false;
    CG_PUSH(lists->list_start, 0);
    while (count--) {
        if (!cg_mlton_take_line(reading, "a list of callees", &line))
            return false;
        while ((word = cg_span_take_word(&line)).length) {
            if (!cg_span_to_u64(word, &callee) || callee >= copies)
                return cg_reading_fail(reading, "expected a copy index below %zu, found '%.*s'",
                                       copies, CG_SHOW(word));
            CG_PUSH(lists->callees, (cg_id)callee);
        }
        CG_PUSH(lists->list_start, lists->callees.count);
    }
    while (cg_input_line(reading->input, &line)) {
        if (cg_span_trim(line).length)
            return cg_reading_expected(reading, "the end of the table", line);
    }
    return true;
}

static bool add_arcs(cg_reading *reading, const callee_lists *lists)
{
    const size_t *start = lists->list_start.items;
    size_t list_count = lists->list_start.count - 1, arcs = 0;
    for (size_t copy = 0; copy < lists->list_of_copy.count; copy++) {
        uint64_t list = lists->list_of_copy.items[copy];
        if (list >= list_count)
            return cg_fail(reading->err, reading->input->name, lists->first_copy_line + copy,
                           "expected a list index below %zu, found %" PRIu64, list_count, list);
        /* Copies share their lists, so a small table can describe a huge graph, and its size must
         * be limited. */
        if ((arcs += start[list + 1] - start[list]) > CG_MAX_VIEW_EDGES)
            return cg_fail(reading->err, reading->input->name, lists->first_copy_line + copy,
                           "the call graph has more than the limit of 10 million edges");
    }
    for (cg_id copy = 0; copy < lists->list_of_copy.count; copy++) {
        uint64_t list = lists->list_of_copy.items[copy];
        for (size_t i = start[list]; i < start[list + 1]; i++)
            cg_profile_arc(reading->profile, copy, lists->callees.items[i], CG_EDGE_CALL);
    }
    return true;
}

bool cg_mlton_read_table(cg_reading *reading)
{
    /* The first mlmon file says what is counted. */
    cg_profile_metric(reading->profile, cg_span_of("none"), cg_span_of("none"));
    reading->profile->runs = 0;
    callee_lists lists = {0};
    bool ok = cg_mlton_take_magic(reading, &reading->profile->build_id) && read_masters(reading) &&
              read_copies(reading, &lists) && read_lists(reading, &lists) &&
              add_arcs(reading, &lists);
    free(lists.list_of_copy.items);
    free(lists.list_start.items);
    free(lists.callees.items);
    return ok;
}
