#include "sources/embedded.h"

#include "sources/folders.h"

void cg_embedded_free(cg_embedded *embedded)
{
    for (size_t i = 0; i < embedded->texts.count; i++)
        cg_buffer_free(&embedded->texts.items[i]);
    free(embedded->texts.items);
    cg_pool_free(&embedded->files);
}

void cg_embedded_add(cg_embedded *embedded, cg_span file, cg_span text)
{
    if (!text.length || cg_path_may_hold_secrets(cg_span_base_name(file)) ||
        cg_pool_add(&embedded->files, file) < embedded->texts.count)
        return;
    cg_buffer copy = {0};
    cg_buffer_add(&copy, text);
    CG_PUSH(embedded->texts, copy);
}

cg_span cg_embedded_text(cg_embedded *embedded, cg_span file)
{
    cg_id id = embedded ? cg_pool_find(&embedded->files, file) : CG_NONE;
    return id == CG_NONE ? (cg_span){0} : cg_buffer_span(&embedded->texts.items[id]);
}
