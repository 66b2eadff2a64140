#include "formats/gperftools/gperftools.h"

static bool sniff(cg_span head)
{
    return cg_gperftools_is_cpu(head) || cg_gperftools_is_heap(head);
}

static bool read_gperftools(cg_reading *reading)
{
    cg_dump dump = cg_dump_new(reading);
    bool is_heap = !cg_gperftools_is_cpu(cg_input_head(reading->input));
    bool ok = (is_heap ? cg_gperftools_read_heap(&dump) : cg_gperftools_read_cpu(&dump)) &&
              cg_dump_finish(&dump, is_heap);
    cg_dump_free(&dump);
    return ok;
}

const cg_format cg_gperftools_format = {.name = "gperftools",
                                        .description = "gperftools' CPU and heap profiles",
                                        .family = CG_FAMILY_STACKS,
                                        .is_log = true,
                                        .sniff = sniff,
                                        .read = read_gperftools};
