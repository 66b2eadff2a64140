/* formats/perf/data/kernel.h: names the kernel's code, from perf's copy of /proc/kallsyms or, if
 * the recording is of the running kernel, from that file itself. */
#ifndef CG_PERF_KERNEL_H
#define CG_PERF_KERNEL_H

#include "formats/perf/data/ranges.h"
#include "formats/perf/data/setup.h"
#include "formats/perf/line.h"

#define CG_PERF_KERNEL "[kernel.kallsyms]"

typedef struct {
    uint64_t start;
    uint32_t line_at; /* where the rest of its line is in `text` */
} cg_kernel_symbol;

/* Start from {.setup = ..., .cache = ...}; release with cg_perf_kernel_free. */
typedef struct {
    cg_perf_setup *setup;
    cg_span cache; /* perf's build-id folder */

    /* The kernel loads at another address in each boot, so a recording says where one symbol was.
     */
    cg_buffer anchor;
    uint64_t anchor_address, start, end;
    cg_perf_ranges modules, programs;

    bool has_looked; /* for the symbols; they are empty if none were found */
    cg_buffer text;
    CG_ARRAY(cg_kernel_symbol) symbols;
    uint64_t shift; /* from an address in the recording to one in `symbols` */
    bool is_this_boot;
} cg_perf_kernel;

void cg_perf_kernel_free(cg_perf_kernel *kernel);

/* Adds a mapping of the kernel itself or of a module. */
void cg_perf_kernel_map(cg_perf_kernel *kernel, cg_mapping mapping, cg_span path);

/* Whether the recording was made under the build of the kernel that is running now. */
bool cg_perf_kernel_is_running(const cg_perf_kernel *kernel);

/* The frame as perf prints it. Its texts last as long as the kernel. */
cg_perf_frame cg_perf_kernel_frame(cg_perf_kernel *kernel, uint64_t address);

#endif
