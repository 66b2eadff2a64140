/* cg/profile/profile.h: what a profiler recorded, in one shape for every format.
 *
 * A master is a function. A copy is one instance of it: a node of the calling-context tree, a
 * context that the file names, a compilation. Costs belong to copies, and edges join copies: by
 * `parent` in the two tree families, by arcs in the others.
 *
 * Fields are for reading anywhere; arrays change only through the functions below. All texts are
 * interned in the profile and live as long as it does. They are bytes as the file had them, not yet
 * clean (cg/base/text.h), except that NUL is stored as the invalid byte 0xC0. */
#ifndef CG_PROFILE_H
#define CG_PROFILE_H

#include "cg/base/amount.h"
#include "cg/base/buffer.h"
#include "cg/base/cost.h"
#include "cg/base/pool.h"
#include "cg/profile/health.h"
#include "cg/profile/side.h"
#include "cg/profile/summary.h"
#include "cg/profile/times.h"

typedef enum {
    CG_FAMILY_STACKS,      /* a tree of calling contexts */
    CG_FAMILY_CONTAINMENT, /* a tree of things that hold one another; nothing is a call */
    CG_FAMILY_ARCS,        /* caller and callee pairs */
    CG_FAMILY_STATIC       /* a compiler's call graph: arcs without costs or counts */
} cg_family;

/* Where stack cost comes from outside the tree families, which add up their subtrees. */
typedef enum {
    CG_STACK_NONE,      /* there is none */
    CG_STACK_RECORDED,  /* the `stack` column; for a whole master `master_stack`, if filled */
    CG_STACK_OUTERMOST, /* self plus outgoing arcs, over the copies that are not `nested` */
    CG_STACK_ARCS,      /* self plus outgoing arcs; on a cycle capped, and an estimate */
    CG_STACK_GUESSED    /* the same, where the arcs' costs are themselves estimates */
} cg_stack_rule;

/* Where several apply, the first wins. */
typedef enum { CG_EDGE_CALL, CG_EDGE_INLINE, CG_EDGE_CONTAINS } cg_edge_kind;

typedef struct cg_profile cg_profile;

/* What sets one profiler's data apart, for code that must not ask which format it has. */
typedef struct {
    /* The edges are a compiler's: each can be taken, and nothing says that it was. One copy may
     * then call another of its master without any recursion. */
    bool edges_are_possible;
    /* A function's name is a dotted path of modules, such as List.map, which identifies it without
     * the help of its file. */
    bool has_dotted_names;
    /* A pattern is matched against the name followed by the source position, and nothing else. */
    bool patterns_match_position;
    /* A stack cost is shown as it was recorded, even where it is more than the total. */
    bool stack_may_exceed_total;
    /* If no stacks were recorded, predicates take the stack and GC costs as 0, not as unknown. */
    bool missing_costs_are_zero;
    /* The table and the call graph are written as mlprof writes them, since scripts parse those.
     * Only the writers look at this. */
    bool reports_like_mlprof;
    /* Only the structure is known. Its one metric has the total 0, and no figure of it is shown. */
    bool has_no_costs;
    /* Threads and processes are ordinary labels in this format, and are read with the others. */
    bool threads_are_labels;
    /* Most of what it records is the runtime's own start-up, so a picture keeps to the user's code
     * and what that calls. */
    bool is_mostly_start_up;
    /* Costs are numbers of events, which say more than their shares of the total do. */
    bool counts_events;
    /* A file need not say what its weights are, so -unit may. */
    bool has_bare_weights;
    /* The name that the compiler gives to every anonymous function, or NULL. */
    const char *anonymous_name;
    /* A name with this prefix stands for many functions that the profiler did not tell apart; or
     * NULL. */
    const char *pooled_prefix;
    const char *usual_title;  /* for a picture, where nothing names the program; or NULL */
    const char *stack_advice; /* how to record stack costs, should there be none; or NULL */
    const char *call_noun;    /* what the counts of calls really count, as in "hit"; or NULL */
    /* The attributes that say what a JIT made of a function, and what stopped it; or NULL. */
    const char *jit_key, *jit_obstacle_key;
    /* Appends a one-sentence conclusion, such as how much of the code a JIT compiled; or NULL. */
    void (*add_verdict)(cg_buffer *out, const cg_profile *profile);
} cg_traits;

typedef struct {
    const char *name;
    const char *file, *module;     /* NULL if unknown */
    const char *stem, *found_file; /* see cg_function */
    const char *long_name;         /* the name before -long-name false shortened it; else NULL */
    uint64_t variant;
    uint32_t line;     /* 0 if unknown */
    bool library;      /* not the user's code */
    cg_side_set sides; /* in a comparison, the sides that have it */
} cg_master;

typedef struct {
    const char *file; /* NULL if unknown */
    uint32_t line;    /* 0 if unknown */
} cg_position;

/* The source file to show and select by; NULL if unknown. */
static inline const char *cg_master_file(const cg_master *master)
{
    return master->file ? master->file : master->found_file;
}

/* A function as a reader describes it. Name, file, module and variant are its identity. */
typedef struct {
    cg_span name;
    cg_span file, module; /* empty if unknown */
    /* For a name that embeds a path, line or address: the name without it. Runs of different builds
     * are paired by this instead. Else empty. */
    cg_span stem;
    /* A source file that the profile does not name, but that was looked up in the program. Only
     * some commands look it up, and that can fail, so it is not part of the identity. Of several,
     * the first in byte order is kept. */
    cg_span found_file;
    /* Tells apart functions that are otherwise alike: line and column, an index. It must not depend
     * on the order of samples, since it identifies the function across merged files. */
    uint64_t variant;
    uint32_t line; /* of several, the smallest is kept */
    bool library;
} cg_function;

cg_function cg_master_as_function(const cg_master *master);

/* What distinguishes a copy from the others that have its master and parent.
 *
 * A tree keeps samples apart by line and by labels only if the command needs that. A frame is then
 * one copy for each line that it was running, and each set of labels has a tree of its own: its
 * roots have the labels as their description, and all its copies have them as attributes. Code that
 * depends on the shape of the tree must allow for this (cg/profile/same_stacks.h). */
typedef struct {
    const char *description; /* which copy this is, for its label; or NULL */
    const char *file;        /* of the line; NULL for the master's own */
    uint32_t line;           /* the one that was running, or making the call; 0 if unknown */
} cg_context;

enum { CG_DEPTH_MASK = (1 << 29) - 1 };

/* The bit-fields fill their word exactly, so the compiler can store them without reading it first.
 */
typedef struct {
    cg_id master;
    cg_id parent;        /* tree families: a smaller id, or CG_NONE for a root. Otherwise CG_NONE */
    cg_id context;       /* in `contexts`, or CG_NONE */
    unsigned depth : 29; /* 1 for a root */
    unsigned kind : 2;   /* the cg_edge_kind by which the parent reaches it */
    unsigned nested : 1; /* arcs: it runs inside another activation of its master */
} cg_copy;

typedef struct {
    cg_id from, to; /* copies */
    cg_edge_kind kind;
    bool elided;       /* it stands for a path through functions that the file left out */
    cg_side_set sides; /* in a comparison, the sides that have it */
} cg_arc;

/* Outside a tree, a source line in a copy: its own work there, or its calls to one callee. */
typedef struct {
    cg_id copy, callee; /* the callee is a copy, or CG_NONE */
    const char *file;   /* NULL for the master's own */
    uint32_t line;
} cg_site;

/* Whether a second run of the same program would give a metric the same figures. A comparison
 * allows for noise unless it would. Where runs disagree, the later value here wins. */
typedef enum {
    /* Measured if it has `samples` or a `sample_size`, or its unit is a time or cycles; otherwise
     * exact. Most readers need say no more. */
    CG_NOISE_BY_UNIT,
    CG_NOISE_EXACT,   /* counted, whatever the unit: a simulator's cycles */
    CG_NOISE_MEASURED /* varies, whatever the unit: hardware events, weights of unknown meaning */
} cg_noise_kind;

typedef struct {
    const char *name;
    const char
        *alias; /* static text that -metric accepts too, if no metric has that name; or NULL */
    const char *unit; /* ns, us, ms, seconds, ticks, bytes, count, or what the file says */
    bool fractional;  /* costs are in billionths of the unit */
    bool hidden;      /* only there to be another metric's `samples` */
    cg_id samples;    /* the metric that counts this one's samples, perhaps itself; or CG_NONE */
    /* Where costs are sampled but no metric counts the samples: what one sample stands for, in the
     * unit (never billionths), such as 524288 for a heap sampled every 512 KiB. 0 if that is
     * unknown, or costs are not sampled. Of several runs the largest is kept. */
    double sample_size;
    /* For a count of samples: what caused one, such as "every 1000 us of cpu time"; or NULL. Counts
     * that differ in this cannot be added or compared. */
    const char *trigger;
    uint64_t tick_ns; /* the length of a tick, if the unit is ticks and the file says; else 0 */
    cg_noise_kind noise;
    cg_cost total;    /* what percentages divide by; may exceed the sum of `self` */
    cg_cost gc_total; /* the part of it spent collecting garbage, where that is kept apart */
    cg_column self, stack, gc;                      /* by copy */
    cg_column master_self, master_stack, master_gc; /* by master, if the file states them */
    cg_column arc;  /* by arc: the inclusive cost of its calls. No values: arcs have no weight */
    cg_column site; /* by site: self cost, or the inclusive cost of its calls */
    cg_times times; /* when `self` accrued; empty unless the command needs that and the file says */
} cg_metric;

static inline cg_scale cg_metric_scale(const cg_metric *metric)
{
    return (cg_scale){.fractional = metric->fractional, .factor = 1, .tick_ns = metric->tick_ns};
}

typedef struct {
    const char *key;
    cg_id_list of_master, of_copy; /* ids in `texts`, or CG_NONE; may stop short */
} cg_attribute;

/* Whether an attribute is one of the labels that readers supply only when a command names them. */
static inline bool cg_is_thread_key(cg_span key)
{
    return cg_span_is(key, "thread") || cg_span_is(key, "process");
}

struct cg_profile {
    const char *format; /* static text, as is the noun; caveats must also outlive the profile */
    const char *noun;   /* what a master is: "function" unless the reader says otherwise */
    const char *title;  /* the profiled program's name, if the file has it; else NULL */
    cg_family family;
    cg_traits traits;
    cg_stack_rule stack_rule;
    bool has_gc;       /* the `gc` columns are filled */
    bool filtered;     /* samples were dropped on request, so the total covers more than is left */
    bool is_cut;       /* some input is known to end before its recording did */
    size_t runs;       /* how many inputs were added up */
    uint32_t build_id; /* ties runs to the program, where those are separate inputs */
    uint64_t date_ns;  /* when the earliest recording began, since 1970; 0 if no input says */
    cg_id default_metric;
    cg_health health;

    CG_ARRAY(cg_master) masters;
    CG_ARRAY(cg_context) contexts;
    CG_ARRAY(cg_copy) copies;
    CG_ARRAY(cg_arc) arcs;
    CG_ARRAY(cg_site) sites;
    CG_ARRAY(cg_metric) metrics;
    /* Call counts. A column without values means that the format has none. In a tree, a copy's
     * calls are also those of the edge from its parent. */
    cg_column copy_calls, arc_calls, site_calls;
    CG_ARRAY(cg_attribute) attributes;
    CG_ARRAY(cg_summary *) summaries;
    CG_ARRAY(const char *) caveats; /* warnings about the figures, which reports print */
    const char *line_caveat; /* a caveat only for the outputs that show costs by line; or NULL */

    cg_pool texts;
    cg_index master_index, context_index, copy_index, arc_index, site_index;
};

/* An empty profile of one run. Release it with cg_profile_free, which accepts NULL. */
cg_profile *cg_profile_new(const char *format, cg_family family);
void cg_profile_free(cg_profile *profile);

/* Gives `profile` the contents of `successor`, and releases its own and the successor. */
void cg_profile_replace(cg_profile *profile, cg_profile *successor);

/* Keeps the earliest of the dates that it is given, and ignores 0. */
static inline void cg_profile_offer_date(cg_profile *profile, uint64_t date_ns)
{
    if (date_ns && (!profile->date_ns || date_ns < profile->date_ns))
        profile->date_ns = date_ns;
}

static inline bool cg_profile_is_tree(const cg_profile *profile)
{
    return profile->family == CG_FAMILY_STACKS || profile->family == CG_FAMILY_CONTAINMENT;
}

/* The profile's own copy of a text; NULL for an empty one. */
const char *cg_profile_text(cg_profile *profile, cg_span text);
/* The same as an id in `texts`, or CG_NONE. */
cg_id cg_profile_text_id(cg_profile *profile, cg_span text);

/* Each of these returns the id of what its arguments describe, and adds that if it is new. Expected
 * time O(1). */
cg_id cg_profile_metric(cg_profile *profile, cg_span name, cg_span unit);
cg_id cg_profile_master(cg_profile *profile, const cg_function *function);
/* The texts are copied. Returns CG_NONE if all the arguments are empty. */
cg_id cg_profile_context(cg_profile *profile, cg_span description, cg_span file, uint32_t line);
/* A frame in the stacks family; `parent` is CG_NONE for the outermost. */
cg_id cg_profile_frame(cg_profile *profile, cg_id parent, cg_id master, cg_id context,
                       cg_edge_kind kind);
/* A copy outside the stacks family; `description` may be empty, and `parent` is for containment. */
cg_id cg_profile_copy(cg_profile *profile, cg_id parent, cg_id master, cg_span description);
/* A copy of any family, from its fields. */
cg_id cg_profile_copy_like(cg_profile *profile, const cg_copy *copy);
cg_id cg_profile_arc(cg_profile *profile, cg_id from, cg_id to, cg_edge_kind kind);
/* An arc from its ends, its kind and `elided`. */
cg_id cg_profile_arc_like(cg_profile *profile, cg_arc arc);
cg_id cg_profile_site(cg_profile *profile, cg_site site);
cg_id cg_profile_attribute(cg_profile *profile, const char *key);
cg_summary *cg_profile_summary(cg_profile *profile, const cg_summary_layout *layout);
void cg_profile_caveat(cg_profile *profile, const char *sentence);

/* Updates the fields of a master that are not part of its identity: the found file, the line and
 * `library`. */
void cg_profile_amend_master(cg_profile *profile, cg_id master, const cg_function *function);

/* Adds a master equal to one of another profile, even if this profile has one with that identity.
 */
cg_id cg_profile_append_master(cg_profile *profile, const cg_master *master);

static inline cg_context cg_context_of(const cg_profile *profile, const cg_copy *copy)
{
    return copy->context == CG_NONE ? (cg_context){0} : profile->contexts.items[copy->context];
}

/* CG_NONE if there is none of that name. */
cg_id cg_profile_find_metric(const cg_profile *profile, const char *name);
cg_id cg_profile_find_attribute(const cg_profile *profile, const char *key);

/* Adds self cost to a copy, and to the total; with CG_NONE, to the total alone. False if the total
 * passes 2^64 - 1. */
static inline bool cg_profile_charge(cg_profile *profile, cg_id metric, cg_id copy, cg_cost cost)
{
    cg_metric *charged = &profile->metrics.items[metric];
    /* A reader that has made all its copies first gets its column in one step. */
    if (copy != CG_NONE && copy >= charged->self.value_count)
        cg_column_extend(&charged->self, (cg_id)profile->copies.count - 1);
    return !__builtin_add_overflow(charged->total, cost, &charged->total) &&
           (copy == CG_NONE || cg_column_add(&charged->self, copy, cost));
}

/* Where a profile keeps garbage collection apart, the collector is a copy of its own. It is on no
 * stack, and has the collection both as its self cost and as its `gc`. */
static inline bool cg_copy_is_collector(const cg_metric *metric, cg_id copy)
{
    cg_cost gc = cg_column_value(&metric->gc, copy);
    return gc && gc == cg_column_value(&metric->self, copy) &&
           !cg_column_value(&metric->stack, copy);
}

enum { CG_METRIC_COLUMNS = 8 };

/* A metric's columns, by a number below CG_METRIC_COLUMNS. */
cg_column *cg_metric_column(cg_metric *metric, size_t which);

void cg_metric_free(cg_metric *metric);

/* Turns whole units into billionths, unless that is done. False on overflow. */
bool cg_metric_make_fractional(cg_metric *metric);

/* Setting replaces an earlier value; an empty value is none. */
void cg_profile_set_master_attribute(cg_profile *profile, cg_id attribute, cg_id master,
                                     cg_span value);
void cg_profile_set_copy_attribute(cg_profile *profile, cg_id attribute, cg_id copy, cg_span value);

/* For merging copies or masters: keeps the value that is first in byte order, so that the order of
 * merging does not matter. */
void cg_profile_offer_value(const cg_profile *profile, cg_id_list *values, cg_id at, cg_id value);

/* The copy's own value, else its master's, as an id in `texts`; CG_NONE if neither has one. */
cg_id cg_profile_attribute_of(const cg_profile *profile, cg_id attribute, cg_id copy);

/* Appends "file: line", or the file alone; nothing without a file. */
void cg_position_add(cg_buffer *out, const char *file, uint32_t line);

#endif
