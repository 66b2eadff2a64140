/* formats/perf/data/setup.h: what a recording says about itself: its events, the machine, and the
 * build ids of the objects. A file has this in its header, and a pipe in its first records. */
#ifndef CG_PERF_SETUP_H
#define CG_PERF_SETUP_H

#include "cg/base/buffer.h"
#include "cg/base/pool.h"
#include "formats/perf/data/record.h"
#include "formats/perf/data/sched_switch.h"

/* The parts of perf_event_attr that we use. */
typedef struct {
    uint32_t type;
    uint64_t config, period, sample_fields, read_fields, flags, user_registers;
    cg_span name;
} cg_perf_attr;

enum { CG_ATTR_INHERIT = 1 << 1, CG_ATTR_SAMPLE_ID_ALL = 1 << 18 };

/* Start from all zeros; release with cg_perf_setup_free. It owns its texts. */
typedef struct {
    CG_ARRAY(cg_perf_attr) attrs;
    cg_numbering stream_ids;        /* the ids by which records refer to their event */
    cg_id_list attr_of_stream;      /* by id in `stream_ids` */
    cg_span host, release, machine; /* as uname gives them; each may be empty */
    cg_pool paths;
    CG_ARRAY(cg_span) build_ids; /* by id in `paths`; empty if the path had several */
    cg_sched_switch_layout sched_switch;
    bool is_folder, needs_decoder;
    cg_pool texts;
} cg_perf_setup;

void cg_perf_setup_free(cg_perf_setup *setup);

/* Whether these first bytes are those of `perf record -o -`, whose records follow at once. */
enum { CG_PERF_PIPE_HEADER_BYTES = 16 };
bool cg_perf_is_pipe(cg_span head);

/* Reads the header of a whole file, and finds its records. False if it has no header that we know.
 */
bool cg_perf_setup_read_file(cg_perf_setup *setup, cg_span file, cg_span *records, bool *is_cut);

/* Reads one of the records that stand for the header in a pipe. Any other is ignored. */
void cg_perf_setup_read_record(cg_perf_setup *setup, cg_perf_record record);

/* The index of the event that has this stream id, or CG_NONE. */
cg_id cg_perf_setup_find_attr(cg_perf_setup *setup, uint64_t stream_id);

/* In hexadecimal; empty if it is not known. */
cg_span cg_perf_setup_build_id(cg_perf_setup *setup, cg_span path);

/* Records a build id that is given as bytes, and returns it in hexadecimal. */
cg_span cg_perf_setup_add_build_id(cg_perf_setup *setup, cg_span path, cg_span bytes);

/* Whether we can read the samples ourselves. If not, `perf script` has to. */
bool cg_perf_setup_is_supported(const cg_perf_setup *setup);

#endif
