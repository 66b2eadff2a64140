#include "formats/completeness.h"

#include "cg/names/kind.h"
#include "cg/profile/stripped.h"
#include "formats/names/tracer.h"

/* Whether a function of this name is where a thread begins, or close to that. */
static bool is_entry(cg_span name)
{
    static const char *const entries[] = {"main",          "start",     "start_thread",
                                          "thread_start",  "clone",     "clone3",
                                          "start_context", "lwp_start", "start_wqthread"};
    cg_span_take(&name, "__GI_");
    while (cg_span_take(&name, "_"))
        continue;
    for (size_t i = 0; i < CG_COUNT(entries); i++) {
        if (cg_span_is(name, entries[i]))
            return true;
    }
    return cg_span_starts(name, "libc_start_") || cg_span_starts(name, "dl_start") ||
           cg_span_starts(name, "runtime.");
}

static bool is_nameless(const cg_master *master)
{
    return cg_name_is_unknown(master->name);
}

/* An address outside every object. Usually the unwinder took some other value for a frame pointer.
 */
static bool is_garbage(const cg_master *master)
{
    return !master->module && is_nameless(master);
}

static bool is_kernel(const cg_master *master)
{
    return master->module &&
           (strstr(master->module, "kernel.kallsyms") || strstr(master->module, "vmlinux") ||
            strcmp(master->module, CG_KERNEL_MODULE) == 0);
}

bool cg_master_is_jit_code(const cg_master *master)
{
    cg_span module = cg_span_base_name(cg_span_of(master->module));
    return cg_span_is(module, "[jit]") ||
           (cg_span_starts(module, "perf-") && cg_span_ends(module, ".map"));
}

/* By master: whether some stack shows a caller for it. A garbage frame does not count as a caller,
 * nor does a frame above `root_depth`. */
static bool *find_called(const cg_profile *profile, size_t root_depth)
{
    bool *is_called = CG_NEW(bool, profile->masters.count);
    const cg_copy *copies = profile->copies.items;
    for (size_t i = 0; i < profile->copies.count; i++) {
        if (copies[i].depth <= root_depth || is_called[copies[i].master])
            continue;
        cg_id caller = copies[copies[i].parent].master;
        is_called[copies[i].master] =
            caller != copies[i].master && !is_garbage(&profile->masters.items[caller]);
    }
    return is_called;
}

/* A stack is whole if it has a known entry point such as main near its root. A few frames of the
 * runtime, or of garbage, may come before that. */
static cg_completeness completeness_at(const cg_profile *profile, const cg_copy *copy,
                                       const uint8_t *completeness_of, const bool *is_called)
{
    enum { DEEPEST_ENTRY = 4 };
    const cg_master *master = &profile->masters.items[copy->master];
    if (copy->parent != CG_NONE && completeness_of[copy->parent] == CG_STACK_WHOLE)
        return CG_STACK_WHOLE;
    if (copy->depth <= DEEPEST_ENTRY && copy->kind == CG_EDGE_CALL &&
        is_entry(cg_span_of(master->name)))
        return CG_STACK_WHOLE;
    if (copy->parent != CG_NONE && completeness_of[copy->parent] != CG_STACK_ONLY_ROOT)
        return completeness_of[copy->parent];
    if (copy->parent != CG_NONE)
        return is_kernel(master) || copy->kind != CG_EDGE_CALL ? CG_STACK_ONLY_ROOT
                                                               : CG_STACK_PLAUSIBLE;
    if (is_kernel(master))
        return CG_STACK_WHOLE;
    if (cg_master_is_jit_code(master)) /* it was called by the runtime that compiled it */
        return CG_STACK_SUSPECT;
    if (is_nameless(master))
        return is_garbage(master) ? CG_STACK_SUSPECT : CG_STACK_ONLY_ROOT;
    return is_called[copy->master] ? CG_STACK_SUSPECT : CG_STACK_ONLY_ROOT;
}

uint8_t *cg_completeness_by_copy(const cg_profile *profile)
{
    bool *is_called = find_called(profile, 1);
    uint8_t *completeness_of = CG_NEW(uint8_t, profile->copies.count);
    for (cg_id id = 0; id < profile->copies.count; id++)
        completeness_of[id] = (uint8_t)completeness_at(profile, &profile->copies.items[id],
                                                       completeness_of, is_called);
    free(is_called);
    return completeness_of;
}

/* ---- A limit on depth whose value is not known */

/* The stacks that have one function as their root. */
typedef struct {
    cg_cost cost;
    size_t count;
    bool has_shallow_stack;
} rooted_stacks;

static bool is_usual_limit(size_t depth)
{
    enum { LINUX_LIMIT = 127 };
    bool is_power_of_two = !(depth & (depth - 1));
    return is_power_of_two || depth == LINUX_LIMIT;
}

/* A limit keeps the innermost frames, so a stack that was cut starts at an arbitrary function. Such
 * a root has callers in other stacks, and all of its own stacks are about as deep as the deepest.
 * They are not exactly as deep, because profilers add inlined frames and remove their own. */
static cg_cost cost_of_cut_stacks(const cg_profile *profile, const cg_column *self, size_t deepest,
                                  size_t root_depth)
{
    rooted_stacks *by_master = CG_NEW(rooted_stacks, profile->masters.count);
    cg_id *root_of = cg_resize(NULL, profile->copies.count, sizeof *root_of);
    for (cg_id id = 0; id < profile->copies.count; id++) {
        const cg_copy *copy = &profile->copies.items[id];
        cg_cost cost = cg_column_value(self, id);
        root_of[id] = copy->depth <= root_depth ? copy->master : root_of[copy->parent];
        if (by_master[root_of[id]].has_shallow_stack)
            continue;
        by_master[root_of[id]].cost += cost;
        by_master[root_of[id]].count += cost > 0;
        by_master[root_of[id]].has_shallow_stack |= cost && copy->depth < deepest * 3 / 4;
    }
    bool *is_called = NULL; /* found only if some root is in doubt */
    cg_cost cut = 0;
    size_t count = 0;
    for (cg_id id = 0; id < profile->masters.count; id++) {
        const cg_master *master = &profile->masters.items[id];
        if (!by_master[id].cost || by_master[id].has_shallow_stack || is_nameless(master) ||
            is_entry(cg_span_of(master->name)))
            continue;
        if (!is_called)
            is_called = find_called(profile, root_depth);
        if (is_called[id]) {
            cut += by_master[id].cost;
            count += by_master[id].count;
        }
    }
    free(is_called);
    free(root_of);
    free(by_master);
    /* One such stack may be chance, unless its depth is a usual limit. */
    return count > 1 || is_usual_limit(deepest + 1 - root_depth) ? cut : 0;
}

void cg_completeness_find_cut_stacks(cg_profile *profile)
{
    /* Go's heap profiles have had the lowest limit, of 32 frames less those of the allocator. */
    enum { LOWEST_LIMIT = 28 };
    static const cg_remedies remedies = {.too_deep = "raise the profiler's limit on their depth"};
    cg_health *health = &profile->health;
    if (profile->family != CG_FAMILY_STACKS || health->stacks)
        return;
    const cg_column *self = &profile->metrics.items[profile->default_metric].self;
    size_t deepest = 0;
    for (cg_id id = 0; id < profile->copies.count; id++) {
        health->stacks += cg_column_value(self, id);
        deepest = CG_MAX(deepest, profile->copies.items[id].depth);
    }
    if (deepest >= LOWEST_LIMIT)
        health->too_deep = cost_of_cut_stacks(profile, self, deepest, 1);
    /* Folded stacks from perf and bcc start with the name of the command, which is never cut. */
    if (deepest >= LOWEST_LIMIT && !health->too_deep && is_usual_limit(deepest - 1))
        health->too_deep = cost_of_cut_stacks(profile, self, deepest, 2);
    if (!health->remedies)
        health->remedies = &remedies;
}

void cg_completeness_find_nameless_cost(cg_profile *profile)
{
    cg_health *health = &profile->health;
    if (!health->remedies || !health->remedies->nameless)
        return;
    const cg_column *self = &profile->metrics.items[profile->default_metric].self;
    for (cg_id id = 0; id < profile->copies.count; id++) {
        cg_cost cost = cg_column_value(self, id);
        const cg_master *master = &profile->masters.items[profile->copies.items[id].master];
        health->cost += cost;
        if (cost && (is_nameless(master) || cg_stripped_file_of(master->name).length))
            health->nameless_cost += cost;
    }
}
