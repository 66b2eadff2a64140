#include "cg/base/host.h"

bool cg_host_run(const cg_host *host, const cg_job *job, cg_buffer *output, cg_error *err)
{
    cg_child *child = host->start(job, err);
    if (!child)
        return false;
    char block[16384];
    for (size_t got; (got = host->read(child, block, sizeof block)) > 0;)
        cg_buffer_add(output, (cg_span){block, got});
    return host->finish(child, err);
}
