#include "cg/profile/links.h"

/* False for a root, and for an edge that is left out. */
static inline bool edge_ends(const cg_profile *profile, const cg_id *class_of, cg_id edge,
                             cg_id ends[2])
{
    bool is_tree = cg_profile_is_tree(profile);
    ends[0] = is_tree ? profile->copies.items[edge].parent : profile->arcs.items[edge].from;
    ends[1] = is_tree ? edge : profile->arcs.items[edge].to;
    if (class_of && ends[0] != CG_NONE) {
        ends[0] = class_of[ends[0]];
        ends[1] = class_of[ends[1]];
    }
    return ends[0] != CG_NONE && ends[1] != CG_NONE;
}

cg_links cg_links_of_classes(const cg_profile *profile, const cg_id *class_of, size_t count,
                             cg_direction direction)
{
    size_t edges = cg_profile_is_tree(profile) ? profile->copies.count : profile->arcs.count;
    size_t source = direction == CG_TO_CALLEES ? 0 : 1;
    cg_links links = {count, CG_NEW(cg_id, count + 1), CG_NEW(cg_id, edges), CG_NEW(cg_id, edges)};
    cg_id ends[2];
    for (cg_id edge = 0; edge < edges; edge++) {
        if (edge_ends(profile, class_of, edge, ends))
            links.first[ends[source]]++;
    }
    for (size_t vertex = 0; vertex < count; vertex++)
        links.first[vertex + 1] += links.first[vertex];
    for (cg_id edge = (cg_id)edges; edge-- > 0;) {
        if (!edge_ends(profile, class_of, edge, ends))
            continue;
        cg_id link = --links.first[ends[source]];
        links.target[link] = ends[1 - source];
        links.arc[link] = edge;
    }
    return links;
}

cg_links cg_links_of_copies(const cg_profile *profile, cg_direction direction)
{
    return cg_links_of_classes(profile, NULL, profile->copies.count, direction);
}

cg_links cg_links_of_pairs(const uint64_t *pairs, size_t pair_count, size_t count)
{
    cg_links links = {count, CG_NEW(cg_id, count + 1), CG_NEW(cg_id, pair_count),
                      CG_NEW(cg_id, pair_count)};
    for (size_t i = 0; i < pair_count; i++)
        links.first[cg_pair_high(pairs[i])]++;
    for (size_t vertex = 0; vertex < count; vertex++)
        links.first[vertex + 1] += links.first[vertex];
    for (cg_id i = (cg_id)pair_count; i-- > 0;) {
        cg_id link = --links.first[cg_pair_high(pairs[i])];
        links.target[link] = cg_pair_low(pairs[i]);
        links.arc[link] = i;
    }
    return links;
}

void cg_links_free(cg_links *links)
{
    free(links->first);
    free(links->target);
    free(links->arc);
    *links = (cg_links){0};
}

void cg_links_spread(const cg_links *links, bool *set, uint64_t steps)
{
    cg_id *queue = CG_NEW(cg_id, links->count);
    size_t head = 0, tail = 0;
    for (cg_id vertex = 0; vertex < links->count; vertex++) {
        if (set[vertex])
            queue[tail++] = vertex;
    }
    for (; steps && head < tail; steps--) {
        for (size_t level_end = tail; head < level_end; head++) {
            cg_id vertex = queue[head];
            for (cg_id link = links->first[vertex]; link < links->first[vertex + 1]; link++) {
                cg_id target = links->target[link];
                if (!set[target])
                    queue[tail++] = target;
                set[target] = true;
            }
        }
    }
    free(queue);
}

/* Tarjan's algorithm, with the recursion kept in `path`. */
typedef struct {
    const cg_links *links;
    cg_components found;
    cg_id *visit, *low, *next_link; /* by vertex; visits count from 1 */
    cg_id *path, *open;
    size_t path_length, open_count;
    cg_id visits;
} component_search;

static void enter_vertex(component_search *search, cg_id vertex)
{
    search->visit[vertex] = search->low[vertex] = ++search->visits;
    search->next_link[vertex] = search->links->first[vertex];
    search->path[search->path_length++] = search->open[search->open_count++] = vertex;
}

static void leave_vertex(component_search *search, cg_id vertex)
{
    if (--search->path_length) {
        cg_id *low = &search->low[search->path[search->path_length - 1]];
        *low = CG_MIN(*low, search->low[vertex]);
    }
    if (search->low[vertex] != search->visit[vertex])
        return;
    for (cg_id member = CG_NONE; member != vertex;) {
        member = search->open[--search->open_count];
        search->found.of[member] = (cg_id)search->found.count;
    }
    search->found.count++;
}

static void search_from(component_search *search, cg_id start)
{
    for (enter_vertex(search, start); search->path_length;) {
        cg_id vertex = search->path[search->path_length - 1];
        if (search->next_link[vertex] == search->links->first[vertex + 1]) {
            leave_vertex(search, vertex);
            continue;
        }
        cg_id target = search->links->target[search->next_link[vertex]++];
        if (!search->visit[target])
            enter_vertex(search, target);
        else if (search->found.of[target] == CG_NONE)
            search->low[vertex] = CG_MIN(search->low[vertex], search->visit[target]);
    }
}

cg_components cg_components_of(const cg_links *links)
{
    size_t count = links->count;
    cg_id *work = CG_NEW(cg_id, 5 * count);
    component_search search = {.links = links,
                               .found = {0, cg_ids_new(count), CG_NEW(bool, count)},
                               .visit = work,
                               .low = work + count,
                               .next_link = work + 2 * count,
                               .path = work + 3 * count,
                               .open = work + 4 * count};
    for (cg_id vertex = 0; vertex < count; vertex++) {
        if (!search.visit[vertex])
            search_from(&search, vertex);
    }
    free(work);
    for (cg_id vertex = 0; vertex < count; vertex++) {
        cg_id component = search.found.of[vertex];
        for (cg_id link = links->first[vertex]; link < links->first[vertex + 1]; link++)
            search.found.is_cycle[component] |= search.found.of[links->target[link]] == component;
    }
    return search.found;
}

void cg_components_free(cg_components *components)
{
    free(components->of);
    free(components->is_cycle);
    *components = (cg_components){0};
}
