/* Places the label of each cluster. dot keeps a band free of boxes at the top of a frame, but it
 * runs edges through that band. So a label goes wherever along it no edge passes, and otherwise the
 * frame grows into free space to make a place. */
#include "render/picture/geometry/steps.h"

static const double INSET_PT = 6, TOP_INSET_PT = 4, STEP_PT = 3, CLEARANCE_PT = 3;
static const double NEIGHBOUR_GAP_PT = 4;

typedef struct {
    const cg_scene *scene;
    cg_scene_cluster *cluster;
    CG_ARRAY(cg_box) ink; /* covers the edges that come near the cluster */
} labeller;

static void trace_edges(labeller *l, cg_box near)
{
    const cg_scene *scene = l->scene;
    for (const cg_scene_edge *edge = scene->edges; edge < scene->edges + scene->edge_count;
         edge++) {
        if (scene->nodes[edge->tail].part != l->cluster->part)
            continue;
        size_t steps = cg_path_steps(edge);
        for (size_t step = 0; step <= steps; step++) {
            cg_box dot = cg_box_grown(cg_box_at(cg_path_point(edge, (double)step / (double)steps)),
                                      edge->pen / 2 + CLEARANCE_PT);
            if (cg_boxes_overlap(dot, near))
                CG_PUSH(l->ink, dot);
        }
        cg_box head = cg_box_union(cg_box_at(edge->tip), cg_box_at(cg_path_point(edge, 1)));
        CG_PUSH(l->ink, cg_box_grown(head, 0.42 * cg_arrow_length(edge) + 1));
    }
}

static bool can_grow_to(const labeller *l, cg_box frame)
{
    const cg_scene *scene = l->scene;
    cg_box wanted = cg_box_grown(frame, NEIGHBOUR_GAP_PT);
    for (size_t i = 0; i < scene->cluster_count; i++) {
        const cg_scene_cluster *other = &scene->clusters[i];
        if (other != l->cluster && other->part == l->cluster->part &&
            cg_boxes_overlap(wanted, other->frame))
            return false;
    }
    for (const cg_scene_node *node = scene->nodes; node < scene->nodes + scene->node_count;
         node++) {
        if (node->cluster == CG_NONE && node->part == l->cluster->part &&
            cg_boxes_overlap(wanted, cg_scene_box(node)))
            return false;
    }
    return true;
}

static cg_box label_at(const cg_scene_cluster *cluster, double left, double top)
{
    return (cg_box){left, top, left + cluster->label_size.x, top + cluster->label_size.y};
}

static bool try_label(labeller *l, double left, double top)
{
    cg_box label = label_at(l->cluster, left, top), old = l->cluster->frame;
    for (size_t i = 0; i < l->ink.count; i++) {
        if (cg_boxes_overlap(label, l->ink.items[i]))
            return false;
    }
    cg_box frame = cg_box_union(old, (cg_box){label.left - INSET_PT, label.top,
                                              label.right + INSET_PT, label.bottom + TOP_INSET_PT});
    bool grows =
        frame.left < old.left - 1 || frame.right > old.right + 1 || frame.bottom > old.bottom;
    if (grows && !can_grow_to(l, frame))
        return false;
    l->cluster->frame = frame;
    l->cluster->label_box = label;
    return true;
}

/* Tries the two ends of a band, then the places between them, and then up to `overhang` beyond
 * either end. */
static bool try_band(labeller *l, double top, double overhang)
{
    double first = l->cluster->frame.left + INSET_PT;
    double last = fmax(l->cluster->frame.right - INSET_PT - l->cluster->label_size.x, first);
    if (try_label(l, first, top) || try_label(l, last, top))
        return true;
    for (int step = 1; first + step * STEP_PT < last; step++) {
        if (try_label(l, first + step * STEP_PT, top))
            return true;
    }
    for (int step = 1; step * STEP_PT <= overhang; step++) {
        if (try_label(l, first - step * STEP_PT, top) || try_label(l, last + step * STEP_PT, top))
            return true;
    }
    return false;
}

static void place_label(const cg_scene *scene, cg_scene_cluster *cluster)
{
    labeller l = {.scene = scene, .cluster = cluster};
    double width = cluster->label_size.x;
    double top = cluster->frame.top + TOP_INSET_PT, bottom = cluster->frame.bottom - 1;
    trace_edges(&l, cg_box_grown(cluster->frame, width + cluster->label_size.y));
    cluster->label_box = label_at(cluster, cluster->frame.left + INSET_PT, top);
    cluster->label_covers = !try_band(&l, top, width) && !try_band(&l, bottom, width);
    free(l.ink.items);
}

size_t cg_clusters_place_labels(cg_scene *scene)
{
    size_t covering = 0;
    for (size_t i = 0; i < scene->cluster_count; i++) {
        place_label(scene, &scene->clusters[i]);
        covering += scene->clusters[i].label_covers;
    }
    return covering;
}
