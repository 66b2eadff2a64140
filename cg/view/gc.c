#include "cg/view/gc.h"

#include <math.h>

#include "cg/view/closure.h"

enum { MOST_SUSPECTS = 512 }; /* finding the paths between them is cubic */

typedef struct {
    cg_id position;
    double gc;
    size_t reach; /* how many others it leads to: fewer than its callers, but for a cycle */
} suspect;
typedef CG_ARRAY(suspect) suspect_list;

static int most_gc_first(const void *first, const void *second)
{
    const suspect *a = first, *b = second;
    return a->gc != b->gc ? CG_COMPARE(b->gc, a->gc) : CG_COMPARE(a->position, b->position);
}

static suspect_list suspects_in(const cg_view *view)
{
    suspect_list suspects = {0};
    for (cg_id i = 0; i < view->nodes.count; i++) {
        double gc = cg_percent(cg_node_caused_gc(cg_view_node(view, i)), view->graph->total);
        if (gc > 0)
            CG_PUSH(suspects, (suspect){i, gc, 0});
    }
    cg_sort(suspects.items, suspects.count, sizeof(suspect), most_gc_first);
    suspects.count = CG_MIN(suspects.count, MOST_SUSPECTS);
    return suspects;
}

static cg_closure *paths_between(suspect_list *suspects, const cg_view *view)
{
    cg_closure *paths = cg_closure_new(suspects->count);
    cg_id *number = cg_ids_new(view->graph->nodes.count);
    for (cg_id i = 0; i < suspects->count; i++)
        number[view->nodes.items[suspects->items[i].position]] = i;
    for (size_t i = 0; i < view->edges.count; i++) {
        const cg_edge *edge = &view->edges.items[i];
        if (number[edge->from] != CG_NONE && number[edge->to] != CG_NONE)
            cg_closure_add(paths, number[edge->from], number[edge->to]);
    }
    free(number);
    for (cg_id i = 0; i < suspects->count; i++) {
        for (cg_id other = 0; other < suspects->count; other++)
            suspects->items[i].reach += other != i && cg_closure_leads(paths, i, other);
    }
    return paths;
}

static int innermost_first(const void *suspects, cg_id a, cg_id b)
{
    const suspect *x = (const suspect *)suspects + a, *y = (const suspect *)suspects + b;
    return x->reach != y->reach ? CG_COMPARE(x->reach, y->reach) : CG_COMPARE(x->gc, y->gc);
}

double *cg_gc_find_own(const cg_view *view)
{
    double *own = CG_NEW(double, view->nodes.count);
    suspect_list suspects = suspects_in(view);
    cg_closure *paths = paths_between(&suspects, view);
    cg_id *order = cg_ids_in_order(suspects.count, innermost_first, suspects.items);
    for (size_t i = 0; i < suspects.count; i++) {
        double left = suspects.items[order[i]].gc;
        for (size_t inner = 0; inner < i; inner++) {
            if (cg_closure_leads(paths, order[i], order[inner]))
                left -= own[suspects.items[order[inner]].position];
        }
        own[suspects.items[order[i]].position] = fmax(left, 0);
    }
    cg_closure_free(paths);
    free(order);
    free(suspects.items);
    return own;
}
