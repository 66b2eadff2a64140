#include "render/text/home_folders.h"

#include "cg/names/private.h"

/* The copies share everything but the nodes with the originals. */
typedef struct {
    cg_writing writing; /* first, so that its address is that of the whole */
    cg_view view;
    cg_graph graph;
    cg_pool texts;
    cg_buffer scratch;
} copies;

static void replace_homes(copies *own, const char **text)
{
    if (!*text || !strpbrk(*text, "/\\"))
        return;
    cg_buffer_truncate(&own->scratch, 0);
    cg_add_without_home(&own->scratch, cg_span_of(*text));
    if (!cg_span_is(cg_buffer_span(&own->scratch), *text))
        *text = cg_pool_intern(&own->texts, cg_buffer_span(&own->scratch));
}

cg_writing *cg_without_homes_new(const cg_writing *writing)
{
    const cg_graph *original = writing->view->graph;
    copies *own = CG_NEW(copies, 1);
    *own = (copies){.writing = *writing, .view = *writing->view, .graph = *original};
    own->writing.view = &own->view;
    own->view.graph = &own->graph;
    own->graph.nodes.items = CG_NEW(cg_node, original->nodes.count);
    for (size_t i = 0; i < original->nodes.count; i++) {
        cg_node *node = &own->graph.nodes.items[i];
        *node = original->nodes.items[i];
        node->found = cg_node_source(node);
        const char **texts[] = {&node->id, &node->name, &node->file, &node->module, &node->context};
        for (size_t which = 0; which < CG_COUNT(texts); which++)
            replace_homes(own, texts[which]);
    }
    replace_homes(own, &own->graph.title);
    return &own->writing;
}

void cg_without_homes_free(cg_writing *writing)
{
    copies *own = (copies *)writing;
    free(own->graph.nodes.items);
    cg_pool_free(&own->texts);
    cg_buffer_free(&own->scratch);
    free(own);
}
