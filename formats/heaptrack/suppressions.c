#include "formats/heaptrack/suppressions.h"

/* Functions of glibc and GLib whose memory is meant to last as long as the process. */
static const char *const built_in_patterns[] = {
    "__nss_module_allocate", "__gconv_read_conf",  "__new_exitfn", "tzset_internal",
    "dl_open_worker",        "g_main_context_new", "g_thread_self"};

static const cg_summary_layout suppressed_table = {.name = "suppressed",
                                                   .title = "Suppressed leaks by pattern",
                                                   .key = "pattern",
                                                   .columns = {{"leaked", "bytes", CG_CELL_SUM}}};

/* Returns the index of a pattern that is part of the string, or CG_NONE. */
static cg_id pattern_of_string(cg_span string)
{
    for (cg_id id = 0; id < CG_COUNT(built_in_patterns); id++) {
        if (cg_span_find(string, built_in_patterns[id]))
            return id;
    }
    return CG_NONE;
}

static cg_id pattern_of_address(const cg_heaptrack_file *file, const cg_id *of_string,
                                cg_heaptrack_address address)
{
    cg_id pattern = of_string[address.module];
    for (cg_id i = 0; pattern == CG_NONE && i < address.frame_count; i++) {
        cg_heaptrack_frame frame = file->frames.items[address.first_frame + i];
        pattern = CG_MIN(of_string[frame.function], of_string[frame.file]);
    }
    return pattern;
}

/* Returns, by trace, the pattern that its outermost matching frame has, or CG_NONE. */
static cg_id *patterns_of_traces(const cg_heaptrack_file *file)
{
    cg_id *of_string = cg_ids_new(file->strings.count);
    cg_id *of_address = cg_ids_new(file->addresses.count);
    cg_id *of_trace = cg_ids_new(file->traces.count);
    for (size_t i = 0; i < file->strings.count; i++)
        of_string[i] = pattern_of_string(file->strings.items[i]);
    for (size_t i = 0; i < file->addresses.count; i++)
        of_address[i] = pattern_of_address(file, of_string, file->addresses.items[i]);
    for (size_t i = 0; i < file->traces.count; i++) {
        const cg_heaptrack_trace *trace = &file->traces.items[i];
        cg_id of_caller = of_trace[trace->caller];
        of_trace[i] = of_caller != CG_NONE ? of_caller : of_address[trace->address];
    }
    free(of_address);
    free(of_string);
    return of_trace;
}

bool cg_heaptrack_suppress_leaks(cg_heaptrack_file *file, cg_reading *reading)
{
    cg_id *patterns = patterns_of_traces(file);
    bool ok = true;
    for (size_t i = 0; ok && i < file->traces.count; i++) {
        cg_cost *leaked = &file->traces.items[i].figures[CG_HEAPTRACK_LEAKED];
        if (patterns[i] == CG_NONE || !*leaked)
            continue;
        ok = cg_reading_add_row(reading, &suppressed_table,
                                cg_span_of(built_in_patterns[patterns[i]]), leaked, 1);
        *leaked = 0;
    }
    free(patterns);
    return ok;
}
