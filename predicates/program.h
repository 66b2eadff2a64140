/* predicates/program.h: a parsed expression, as steps in postfix order over a stack of sets. */
#ifndef CG_PROGRAM_H
#define CG_PROGRAM_H

#include "cg/compare/compare.h"
#include "cg/profile/links.h"
#include "predicates/lookup.h"
#include "predicates/predicate.h"

typedef struct cg_step cg_step;

typedef struct {
    const cg_graph *graph;
    const cg_profile *profile;
    CG_ARRAY(bool *) sets; /* the stack; each set has one flag for each copy */
    cg_links links[2];     /* by cg_direction; built on first use */
    cg_notes *notes;
    const char *option; /* if not NULL, a note under this name says what each pattern selected */
    const cg_error *failure; /* set by a step that cannot be carried out */
} cg_evaluation;

/* Which of a node's figures an operator tests. */
typedef enum { CG_OF_NOTHING, CG_OF_SELF, CG_OF_STACK, CG_OF_GC } cg_tested_figure;

typedef struct {
    const char *name;
    /* One letter for each argument: E an expression, * any number of them, P a pattern, T a text,
     * K a key, X a percentage, C a change in percent, N a count, n an optional count. */
    const char *arguments;
    /* Replaces the operands on top of the stack by the result. An operator that takes any number of
     * arguments is applied to two at a time. */
    void (*apply)(cg_evaluation *evaluation, const cg_step *step);
    cg_tested_figure figure;
    bool compares; /* needs a base */
    /* Pairs of operators share an `apply` function, and this marks the second of each pair: none,
     * or, module and package, to, pred, shrank and removed. */
    bool reversed;
} cg_operator;

struct cg_step {
    const cg_operator *op;
    double percent, shift;
    uint64_t count; /* UINT64_MAX if an optional one is absent */
    char *text;
    cg_pattern *pattern;
    bool is_word; /* the text had no quotes */
    /* Set if the text is not a valid pattern but might be a name, such as pkg.(*T).Method. */
    cg_error *syntax_error;
};

/* Returns how many sets the step takes from the stack. */
static inline size_t cg_step_operands(const cg_step *step)
{
    return step->op->arguments[0] == '*' ? 2 : strspn(step->op->arguments, "E");
}

struct cg_predicate {
    CG_ARRAY(cg_step) steps;
};

/* The operators that stand in parentheses; ends with a row that has no name. */
extern const cg_operator cg_operators[];

/* A bare pattern, and the sets of all copies and of none. */
extern const cg_operator cg_operator_pattern, cg_operator_all, cg_operator_none;

/* Pushes an empty set, and returns it. */
bool *cg_evaluation_push(cg_evaluation *evaluation);
bool *cg_evaluation_top(const cg_evaluation *evaluation);
/* Removes the top set and returns it. The caller frees it. */
bool *cg_evaluation_pop(cg_evaluation *evaluation);

/* By name and attribute: predicates/names.c. */
void cg_select_named(cg_evaluation *evaluation, const cg_step *step);
void cg_select_place(cg_evaluation *evaluation, const cg_step *step);
void cg_select_attribute(cg_evaluation *evaluation, const cg_step *step);
void cg_select_recursive(cg_evaluation *evaluation, const cg_step *step);
/* By master: whether its file, module or package matches. NULL if none does. The caller frees the
 * array. */
bool *cg_masters_in_place(const cg_profile *profile, const cg_step *step);
void cg_step_explain_no_match(cg_buffer *out, const cg_step *step, const cg_profile *profile);

static inline cg_name_query cg_step_query(const cg_step *step)
{
    return (cg_name_query){step->text, step->pattern, step->is_word};
}

/* Whether the step is the pattern `main`. If that matches nothing, it selects the program's
 * entries. */
static inline bool cg_step_means_main(const cg_step *step)
{
    return step->pattern && strcmp(step->text, "main") == 0;
}

/* predicates/library.c */
void cg_select_library(cg_evaluation *evaluation, const cg_step *step);

/* By figure: predicates/figures.c. */
void cg_select_threshold(cg_evaluation *evaluation, const cg_step *step);
void cg_select_top(cg_evaluation *evaluation, const cg_step *step);
void cg_select_calls(cg_evaluation *evaluation, const cg_step *step);
void cg_select_changed(cg_evaluation *evaluation, const cg_step *step);
void cg_select_one_sided(cg_evaluation *evaluation, const cg_step *step);

/* By edge: predicates/paths.c. */
void cg_select_reachable(cg_evaluation *evaluation, const cg_step *step);
void cg_select_between(cg_evaluation *evaluation, const cg_step *step);
/* Pushes the program's entries, which `main` stands for when no function has that name. */
void cg_select_entries(cg_evaluation *evaluation);

#endif
