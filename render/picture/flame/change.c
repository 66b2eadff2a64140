/* Only functions are tested for noise, because there are too many frames to test. A frame's change
 * counts as significant if its function changed significantly in the same direction, and if the
 * change exceeds the frame's share of that function's margin of error. The HTML page applies the
 * same rule in render/html/script/frames.js. */
#include "render/picture/flame/change.h"

#include <math.h>

/* The result of testing a function's self or stack cost. */
typedef struct {
    cg_call_cost cost;
    double percent;
    cg_interval interval;
    bool significant;
} verdict;

static verdict verdict_on_self(const cg_graph *graph, cg_id node)
{
    const cg_change *change = &graph->comparison->changes[node];
    return (verdict){
        {.before = change->base_self.value, .after = graph->nodes.items[node].self.value},
        change->self_percent,
        change->self_interval,
        change->significant_self};
}

static verdict verdict_on_stack(const cg_graph *graph, cg_id node)
{
    const cg_change *change = &graph->comparison->changes[node];
    return (verdict){
        {.before = change->base_stack.value, .after = graph->nodes.items[node].stack.value},
        change->stack_percent,
        change->stack_interval,
        change->significant_stack};
}

double cg_flame_margin(double percent, cg_interval interval)
{
    return fabs(percent - (percent > 0 ? interval.low : interval.high));
}

static double significant_part(const cg_graph *graph, cg_call_cost part, verdict whole)
{
    double percent = cg_change_percent(graph, cg_exact(part.before), cg_exact(part.after));
    if (!graph->comparison->tested)
        return percent;
    if (!whole.significant || percent * whole.percent <= 0)
        return 0;
    double margin = cg_flame_margin(whole.percent, whole.interval);
    /* Sampling noise grows with the square root of a cost. Other noise shrinks faster as the cost
     * does, so this margin is on the safe side. */
    double share = cg_flame_weight(graph, part) / cg_flame_weight(graph, whole.cost);
    return fabs(percent) >= margin * sqrt(fmin(share, 1)) ? percent : 0;
}

static bool is_cause_with_callees(const cg_comparison *comparison, cg_id node)
{
    for (size_t i = 0; i < comparison->causes.count; i++) {
        if (comparison->causes.items[i].node == node)
            return comparison->causes.items[i].is_stack;
    }
    return false;
}

static cg_flame_change change_of_top_down(const cg_graph *graph, const cg_call_frame *frame)
{
    double total = significant_part(graph, frame->total, verdict_on_stack(graph, frame->node));
    if (is_cause_with_callees(graph->comparison, frame->node))
        return (cg_flame_change){total, .own = total};
    return (cg_flame_change){
        total, .own = significant_part(graph, frame->self, verdict_on_self(graph, frame->node))};
}

/* In an inverted graph, a bar is a part of the self cost of the function in the top row. */
static cg_flame_change change_of_inverted(const cg_graph *graph, const cg_flame_layout *layout,
                                          const cg_flame_bar *bar)
{
    const cg_flame_bar *top = bar;
    while (top->above != CG_NONE)
        top = &layout->bars.items[top->above];
    double total = significant_part(graph, bar->total, verdict_on_self(graph, top->frame->node));
    return (cg_flame_change){total, .own = top == bar ? total : 0};
}

static bool is_one_sided(const cg_flame_bar *bar)
{
    return !bar->total.before || !bar->total.after;
}

cg_flame_change *cg_flame_changes(const cg_graph *graph, const cg_flame_layout *layout,
                                  bool inverted)
{
    const cg_flame_bar *bars = layout->bars.items;
    cg_flame_change *changes = CG_NEW(cg_flame_change, layout->bars.count);
    for (size_t i = 0; graph->comparison && i < layout->bars.count; i++) {
        const cg_flame_bar *bar = &bars[i];
        if (!bar->frame)
            continue;
        changes[i] = inverted ? change_of_inverted(graph, layout, bar)
                              : change_of_top_down(graph, bar->frame);
        /* The frames under an added or removed frame were added or removed with it, so they need no
         * test of their own. */
        if (bar->above != CG_NONE && changes[bar->above].total != 0 &&
            is_one_sided(&bars[bar->above]))
            changes[i].total =
                cg_change_percent(graph, cg_exact(bar->total.before), cg_exact(bar->total.after));
        else
            changes[i].is_removed = changes[i].total < 0 && !bar->total.after;
    }
    return changes;
}
