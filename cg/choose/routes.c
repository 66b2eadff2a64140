#include "cg/choose/routes.h"

#include <math.h>

/* A route is real if its stacks have at least this share of its lighter link's cost. */
static const double LEAST_TRUE_PART = 0.02;
/* A link below LEAST_LINK_PERCENT is too faint to suggest a route. One below LIGHT_LINK_PERCENT may
 * go undrawn in order to break a false route. */
static const double LEAST_LINK_PERCENT = 1.5, LIGHT_LINK_PERCENT = 4;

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
    cg_id *first;       /* by link: the first of the routes that end with it */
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

static bool is_light(const cg_stack_links *links, const cg_stack_link *link, double percent)
{
    bool has_heavier = false;
    for (const cg_stack_link *other = links->items; other < links->items + links->count; other++)
        has_heavier |= other->to == link->to && other->cost > link->cost;
    return has_heavier && link->cost < LIGHT_LINK_PERCENT * percent;
}

static cg_stacks stacks_of_drawn(const cg_stacks *stacks, const bool *drawn, size_t node_count)
{
    cg_id *labels = CG_NEW(cg_id, node_count);
    for (cg_id node = 0; node < node_count; node++)
        labels[node] = drawn[node] ? node : CG_NONE;
    cg_stacks of_drawn = cg_stacks_rename(stacks, labels);
    free(labels);
    return of_drawn;
}

cg_false_routes cg_false_routes_of(const cg_stacks *stacks, const bool *drawn, size_t node_count,
                                   double percent)
{
    /* In a very small selection, the links would otherwise become too many to pair up. */
    percent = fmax(percent, CG_STACKS_PERCENT / 10);
    cg_false_routes found = {.worst = {CG_NONE, CG_NONE, CG_NONE}};
    double heaviest = 0;
    cg_stacks of_drawn = stacks_of_drawn(stacks, drawn, node_count);
    cg_stack_links links = cg_stacks_links(&of_drawn, LEAST_LINK_PERCENT * percent);
    route_map map = map_routes(&links);
    if (map.routes.count)
        weigh_routes(&map, &of_drawn, node_count);
    for (size_t i = 0; i < map.routes.count; i++) {
        const route *r = &map.routes.items[i];
        const cg_stack_link *lighter = r->in->cost < r->out->cost ? r->in : r->out;
        const cg_stack_link *heavier = lighter == r->in ? r->out : r->in;
        if (r->cost >= LEAST_TRUE_PART * lighter->cost)
            continue;
        if (is_light(&links, lighter, percent)) {
            CG_PUSH(found.light_links, *lighter);
        } else if (is_light(&links, heavier, percent)) {
            CG_PUSH(found.light_links, *heavier);
        } else if (lighter->cost > heaviest) {
            heaviest = lighter->cost;
            found.worst = (cg_route){r->in->from, r->in->to, r->out->to};
        }
    }
    cg_numbering_free(&map.links);
    cg_free_all((void *[]){of_drawn.items, links.items, map.routes.items, map.first}, 4);
    return found;
}
