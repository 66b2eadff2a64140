#include "cli/margin.h"

static bool applies_to(const cg_destination *destination)
{
    return destination->writer->takes_margin && destination->path && !destination->is_stream;
}

bool cg_margin_prepare(cg_request *request, cg_error *err)
{
    const cg_options *options = request->options;
    if (!options->margin)
        return true;
    if (!cg_predicate_parse_percent(cg_span_of(options->margin), false, &request->margin_points))
        return cg_fail_usage(err, "-margin: expected points from 0 to 100, found '%.80s'",
                             options->margin);
    if (options->bases.count)
        return cg_fail_usage(err, "-margin compares with the earlier file, so it takes no -base");
    if (options->max_nodes && options->max_nodes != CG_MAX_NODES_UNSET)
        return cg_fail_usage(err, "-margin cannot steady what -max-nodes chooses; select with "
                                  "-keep '(thresh-stack X)'");
    for (size_t i = 0; i < request->destinations.count; i++) {
        if (applies_to(&request->destinations.items[i]))
            return true;
    }
    return cg_fail_usage(err, "-margin updates a DOT file: name it with -o FILE.dot");
}

/* By node: whether moving the thresholds of -keep by so many points changes its selection. NULL on
 * failure. */
static bool *find_borderline(const cg_request *request, const cg_writing *writing, double points)
{
    const cg_view *view = writing->view;
    bool *is_borderline = CG_NEW(bool, view->graph->nodes.count);
    for (int sign = -1; request->keep && sign <= 1; sign += 2) {
        cg_notes repeated = {0};
        cg_predicate_shift_thresholds(request->keep, sign * points);
        bool *kept = cg_predicate_select_nodes(request->keep, view->graph, &repeated, writing->err);
        cg_predicate_shift_thresholds(request->keep, 0);
        cg_notes_free(&repeated);
        if (!kept) {
            free(is_borderline);
            return NULL;
        }
        for (size_t node = 0; node < view->graph->nodes.count; node++)
            is_borderline[node] |= kept[node] != view->kept[node];
        free(kept);
    }
    return is_borderline;
}

bool cg_margin_write(const cg_request *request, cg_destination *destination,
                     const cg_writing *writing)
{
    if (!request->options->margin || !applies_to(destination))
        return cg_destination_write(destination, writing);
    cg_margin margin = {.points = request->margin_points, .path = destination->path};
    cg_input *earlier = NULL;
    if (destination->exists) {
        earlier = cg_input_open(destination->path, writing->host, writing->err);
        if (!earlier)
            return false;
        cg_input_whole(earlier, &margin.earlier);
    }
    bool *is_borderline = find_borderline(request, writing, margin.points);
    bool *is_selected_by_share = is_borderline ? find_borderline(request, writing, 100) : NULL;
    margin.is_borderline = is_borderline;
    margin.is_selected_by_share = is_selected_by_share;
    cg_writing with_margin = *writing;
    with_margin.margin = &margin;
    bool ok = is_selected_by_share && (!earlier || cg_input_check(earlier, writing->err)) &&
              cg_destination_write(destination, &with_margin);
    cg_input_close(earlier);
    free(is_borderline);
    free(is_selected_by_share);
    return ok;
}
