/* The calls that MLton's table lacks.
 *
 * The compiler lists at most one call from a copy to the copies of any one function (InfoNode.call
 * in implement-profiling.fun, up to 20241230 at least). So each missing call starts at a copy that
 * the table shows calling a sibling of the callee, and the numbering tells which: copies are
 * numbered as the compiler meets them, one compiled function after another. (Siblings are copies
 * of the same function.) There are two cases.
 *
 * - A copy was inlined into its caller. The caller comes before it, and the table has the call to
 *   an earlier sibling that was inlined there too.
 * - A compiled function starts with several copies, as after a loop is unrolled. They have the same
 *   callers, and the table gives those to the last one.
 *
 * Stack costs, where there are any, rule out callers that cost too little. */
#include "formats/mlton/mlton.h"

#include "cg/profile/links.h"

enum {
    MAIN_COPY = 2,
    MOST_SIBLINGS_TRIED = 64,
    MOST_PASSES = 8,
    MOST_STEPS = CG_MAX_VIEW_EDGES /* bounds the time and memory that a crafted table can take */
};
/* A caller can account for a callee if it has this share of its cost. The share is below 1 because
 * a sample can arrive after a function is entered but before the profiler records that. */
static const double ENOUGH_SHARE = 0.9;

typedef struct {
    double cost;       /* stack cost with GC; 0 without stacks */
    double in_callees; /* `cost` minus its self cost */
    double unclaimed;  /* `in_callees` minus the cost of the copies known to be inlined in it */
    cg_id previous_sibling, next_sibling;
    cg_id next_entry;     /* the next sibling that the table shows to start a compiled function */
    bool has_caller;      /* other than itself */
    bool starts_function; /* it has callers and was not inlined; see is_inlined */
} copy_facts;

typedef struct {
    cg_profile *profile;
    cg_links callers; /* in the table */
    copy_facts *copies;
    size_t steps;
} inference;

static size_t caller_count(const inference *work, cg_id copy)
{
    return work->callers.first[copy + 1] - work->callers.first[copy];
}

static const cg_id *callers_of(const inference *work, cg_id copy)
{
    return &work->callers.target[work->callers.first[copy]];
}

static bool is_inlined(const inference *work, cg_id copy)
{
    return caller_count(work, copy) == 1 && callers_of(work, copy)[0] < copy;
}

static void gather_costs_and_callers(inference *work)
{
    const cg_metric *metric = &work->profile->metrics.items[0];
    for (cg_id id = 0; id < work->profile->copies.count; id++) {
        copy_facts *copy = &work->copies[id];
        copy->cost =
            (double)cg_column_value(&metric->stack, id) + (double)cg_column_value(&metric->gc, id);
        double self = (double)cg_column_value(&metric->self, id);
        copy->in_callees = copy->unclaimed = copy->cost > self ? copy->cost - self : 0;
        for (size_t i = 0; i < caller_count(work, id); i++)
            copy->has_caller |= callers_of(work, id)[i] != id;
        copy->starts_function = caller_count(work, id) && !is_inlined(work, id);
        if (is_inlined(work, id))
            work->copies[callers_of(work, id)[0]].unclaimed -= copy->cost;
    }
}

static void link_siblings(inference *work)
{
    const cg_profile *profile = work->profile;
    cg_id *latest = cg_ids_new(profile->masters.count);
    for (cg_id id = (cg_id)profile->copies.count; id-- > 0;) {
        copy_facts *copy = &work->copies[id];
        cg_id next = latest[profile->copies.items[id].master];
        latest[profile->copies.items[id].master] = id;
        copy->previous_sibling = copy->next_entry = CG_NONE;
        copy->next_sibling = next;
        if (next == CG_NONE)
            continue;
        work->copies[next].previous_sibling = id;
        copy->next_entry =
            work->copies[next].starts_function ? next : work->copies[next].next_entry;
    }
    free(latest);
}

static bool can_account_for(double cost, const copy_facts *callee)
{
    return cost >= ENOUGH_SHARE * callee->cost;
}

static void add_call(inference *work, cg_id caller, cg_id callee)
{
    if (work->steps++ < MOST_STEPS)
        cg_profile_arc(work->profile, caller, callee, CG_EDGE_CALL);
}

/* The nearest copy that has an earlier sibling inlined in it, and cost left over for this one; or
 * else the nearest that at least costs enough. CG_NONE if there is none. */
static cg_id find_inliner(const inference *work, cg_id id)
{
    const copy_facts *copy = &work->copies[id];
    cg_id possible = CG_NONE, sibling = copy->previous_sibling;
    for (size_t tried = 0; sibling != CG_NONE && tried < MOST_SIBLINGS_TRIED;) {
        if (is_inlined(work, sibling)) {
            cg_id caller = callers_of(work, sibling)[0];
            if (copy->cost == 0 || can_account_for(work->copies[caller].unclaimed, copy))
                return caller;
            if (possible == CG_NONE && can_account_for(work->copies[caller].in_callees, copy))
                possible = caller;
        }
        tried++;
        sibling = work->copies[sibling].previous_sibling;
    }
    return possible;
}

/* The later copy of the same function whose callers this copy could share; or CG_NONE. */
static cg_id find_last_entry(inference *work, cg_id id)
{
    cg_id entry = work->copies[id].next_entry;
    if (entry == CG_NONE || (work->steps += caller_count(work, entry)) > MOST_STEPS)
        return CG_NONE;
    double cost_of_callers = 0;
    for (size_t i = 0; i < caller_count(work, entry); i++) {
        cg_id caller = callers_of(work, entry)[i];
        cost_of_callers += caller == id ? 0 : work->copies[caller].cost;
    }
    return can_account_for(cost_of_callers, &work->copies[id]) ? entry : CG_NONE;
}

/* By copy: whether it stands for any code. Under -profile count, the table starts with a
 * placeholder copy of every function, which has no count and makes no calls. */
static bool *find_copies_with_code(const cg_profile *profile)
{
    bool *has_code = CG_NEW(bool, profile->copies.count);
    const cg_metric *metric = &profile->metrics.items[0];
    bool lists_every_function = strcmp(metric->name, "count") == 0;
    for (cg_id id = 0; id < profile->copies.count; id++)
        has_code[id] = !lists_every_function || cg_column_value(&metric->self, id);
    for (size_t i = 0; i < profile->arcs.count; i++)
        has_code[profile->arcs.items[i].from] = true;
    return has_code;
}

static void infer_from_numbering(inference *work)
{
    bool *has_code = find_copies_with_code(work->profile);
    cg_id function_start = 0;
    for (cg_id id = MAIN_COPY + 1; id < work->profile->copies.count; id++) {
        const copy_facts *copy = &work->copies[id];
        if (copy->has_caller && copy->starts_function)
            function_start = id;
        if (copy->has_caller || !has_code[id])
            continue;
        cg_id inliner = copy->starts_function ? CG_NONE : find_inliner(work, id);
        cg_id entry = find_last_entry(work, id);
        if (inliner != CG_NONE && (inliner >= function_start || entry == CG_NONE)) {
            add_call(work, inliner, id);
            work->copies[inliner].unclaimed -= copy->cost;
        } else if (entry != CG_NONE) {
            for (size_t i = 0; i < caller_count(work, entry); i++)
                add_call(work, callers_of(work, entry)[i], id);
            function_start = id;
        }
    }
    free(has_code);
}

/* Prefers the cheapest caller whose cost covers the callee's or, if there is none, the costliest.
 */
static bool is_likelier(const copy_facts *offered, const copy_facts *best, const copy_facts *callee)
{
    bool suffices = can_account_for(offered->in_callees, callee);
    if (suffices != can_account_for(best->in_callees, callee))
        return suffices;
    return suffices ? offered->cost < best->cost : offered->cost > best->cost;
}

static cg_id better_caller_of(inference *work, cg_id sibling, cg_id callee, const bool *is_reached,
                              cg_id best)
{
    work->steps += 1 + caller_count(work, sibling);
    for (size_t i = 0; i < caller_count(work, sibling); i++) {
        cg_id caller = callers_of(work, sibling)[i];
        if (is_reached[caller] &&
            (best == CG_NONE ||
             is_likelier(&work->copies[caller], &work->copies[best], &work->copies[callee])))
            best = caller;
    }
    return best;
}

/* Chooses among the reachable callers of the other copies of the same function, trying the nearest
 * copies first. */
static cg_id find_any_caller(inference *work, cg_id id, const bool *is_reached)
{
    cg_id best = CG_NONE;
    cg_id before = work->copies[id].previous_sibling, after = work->copies[id].next_sibling;
    while ((before != CG_NONE || after != CG_NONE) && work->steps < MOST_STEPS) {
        bool goes_back = after == CG_NONE || (before != CG_NONE && id - before < after - id);
        best = better_caller_of(work, goes_back ? before : after, id, is_reached, best);
        if (goes_back)
            before = work->copies[before].previous_sibling;
        else
            after = work->copies[after].next_sibling;
    }
    return best;
}

/* By copy: it was on the stack of some sample, as far as the profile can tell. */
static bool *find_copies_that_ran(const inference *work)
{
    const cg_profile *profile = work->profile;
    bool *ran = CG_NEW(bool, profile->copies.count);
    for (cg_id id = 0; id < profile->copies.count; id++)
        ran[id] = work->copies[id].cost > 0 || cg_column_value(&profile->metrics.items[0].self, id);
    if (profile->stack_rule == CG_STACK_NONE) {
        cg_links callers = cg_links_of_copies(profile, CG_TO_CALLERS);
        cg_links_spread(&callers, ran, UINT64_MAX);
        cg_links_free(&callers);
    }
    return ran;
}

static void reach_from(cg_id start, const cg_links *callees, const bool *ran, bool *is_reached)
{
    cg_id_list waiting = {0};
    is_reached[start] = true;
    CG_PUSH(waiting, start);
    while (waiting.count) {
        cg_id caller = waiting.items[--waiting.count];
        for (cg_id link = callees->first[caller]; link < callees->first[caller + 1]; link++) {
            cg_id callee = callees->target[link];
            if (ran[callee] && !is_reached[callee])
                CG_PUSH(waiting, callee);
            is_reached[callee] |= ran[callee];
        }
    }
    free(waiting.items);
}

static int costliest_first(const void *copies, cg_id a, cg_id b)
{
    const copy_facts *x = (const copy_facts *)copies + a, *y = (const copy_facts *)copies + b;
    int order = CG_COMPARE(y->cost, x->cost);
    return order ? order : CG_COMPARE(x->has_caller, y->has_caller);
}

/* Connects the copies that ran but still cannot be reached from main, as when a function was
 * compiled twice. Only their costs can guide this. */
static void connect_unreached_copies(inference *work)
{
    size_t count = work->profile->copies.count;
    bool *ran = find_copies_that_ran(work), *is_reached = CG_NEW(bool, count);
    cg_links callees = cg_links_of_copies(work->profile, CG_TO_CALLEES);
    cg_id *order = cg_ids_in_order(count, costliest_first, work->copies);
    reach_from(MAIN_COPY, &callees, ran, is_reached);
    bool has_grown = true;
    for (int pass = 0; has_grown && pass < MOST_PASSES; pass++) {
        has_grown = false;
        for (size_t i = 0; i < count; i++) {
            cg_id id = order[i];
            cg_id caller =
                ran[id] && !is_reached[id] ? find_any_caller(work, id, is_reached) : CG_NONE;
            /* A caller that costs too little is taken only once no better one can turn up. */
            if (caller == CG_NONE ||
                (pass == 0 && !can_account_for(work->copies[caller].in_callees, &work->copies[id])))
                continue;
            add_call(work, caller, id);
            reach_from(id, &callees, ran, is_reached);
            has_grown = true;
        }
        has_grown |= pass == 0;
    }
    cg_links_free(&callees);
    cg_free_all((void *[]){ran, is_reached, order}, 3);
}

void cg_mlton_infer_calls(cg_profile *profile)
{
    if (profile->copies.count <= MAIN_COPY)
        return;
    inference work = {profile, cg_links_of_copies(profile, CG_TO_CALLERS),
                      .copies = CG_NEW(copy_facts, profile->copies.count)};
    gather_costs_and_callers(&work);
    link_siblings(&work);
    infer_from_numbering(&work);
    connect_unreached_copies(&work);
    cg_links_free(&work.callers);
    free(work.copies);
}
