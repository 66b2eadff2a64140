#include "cg/view/routes.h"

#include <math.h>

static const double LEAST_TRUE_PART = 0.02; /* of the lighter link, makes a route true */
static const double MINOR_PART = 0.75;      /* of another link to the same head */

/* Two links, of which the first ends where the second starts. */
typedef struct {
    const cg_stack_link *in, *out;
    cg_id next; /* the next route with the same second link */
    cg_id open_end;
    double cost; /* of the stacks that have the second link somewhere below the first one's start */
} route;

typedef struct {
    CG_ARRAY(route) routes;
    cg_numbering links; /* by their ends */
    cg_id *first;       /* by second link: of its routes */
} route_map;

static route_map map_routes(const cg_stack_links *links)
{
    route_map map = {.first = cg_ids_new(links->count)};
    for (size_t second = 0; second < links->count; second++) {
        const cg_stack_link *out = &links->items[second];
        cg_numbering_add(&map.links, cg_pair(out->from, out->to));
        for (const cg_stack_link *in = links->items; in < links->items + links->count; in++) {
            if (in->to != out->from || in->from == out->to)
                continue;
            CG_PUSH(map.routes, (route){.in = in, .out = out, .next = map.first[second]});
            map.first[second] = (cg_id)map.routes.count - 1;
        }
    }
    return map;
}

static void weigh_routes(route_map *map, const cg_stacks *stacks, size_t node_count)
{
    cg_id *on_stack_until = CG_NEW(cg_id, node_count);
    for (cg_id i = 1; i < stacks->count; i++) {
        const cg_stack_frame *frame = &stacks->items[i];
        cg_id link =
            cg_numbering_find(&map->links, cg_pair(stacks->items[frame->parent].node, frame->node));
        for (cg_id at = link == CG_NONE ? CG_NONE : map->first[link]; at != CG_NONE;) {
            route *r = &map->routes.items[at];
            if (i < on_stack_until[r->in->from] && cg_stacks_is_outermost(stacks, i, &r->open_end))
                r->cost += frame->total;
            at = r->next;
        }
        cg_stacks_is_outermost(stacks, i, &on_stack_until[frame->node]);
    }
    free(on_stack_until);
}

static bool is_minor(const cg_stack_links *links, const cg_stack_link *link)
{
    for (const cg_stack_link *other = links->items; other < links->items + links->count; other++) {
        if (other->to == link->to && fabs(link->cost) < MINOR_PART * fabs(other->cost))
            return true;
    }
    return false;
}

cg_false_routes cg_false_routes_of(const cg_stacks *stacks, size_t node_count, double least)
{
    cg_false_routes found = {.misled = CG_NEW(double, node_count)};
    cg_stack_links links = cg_stacks_links(stacks, least);
    route_map map = map_routes(&links);
    if (map.routes.count)
        weigh_routes(&map, stacks, node_count);
    for (size_t i = 0; i < map.routes.count; i++) {
        const route *r = &map.routes.items[i];
        double suggested = fmin(fabs(r->in->cost), fabs(r->out->cost));
        if (fabs(r->cost) >= LEAST_TRUE_PART * suggested)
            continue;
        bool in_is_lighter = fabs(r->in->cost) == suggested;
        const cg_stack_link *lighter = in_is_lighter ? r->in : r->out;
        const cg_stack_link *heavier = in_is_lighter ? r->out : r->in;
        if (is_minor(&links, lighter))
            CG_PUSH(found.minor, *lighter);
        else if (is_minor(&links, heavier))
            CG_PUSH(found.minor, *heavier);
        else
            found.misled[r->in->to] += suggested;
    }
    cg_numbering_free(&map.links);
    cg_free_all((void *[]){links.items, map.routes.items, map.first}, 3);
    return found;
}
