/* The (library) operator. It adds a note if it selects nearly everything, which happens when the
 * profiled program is itself an installed package. */
#include "predicates/program.h"

#include "cg/graph/keys.h"
#include "cg/names/package_path.h"

static const double NEARLY_ALL_PERCENT = 95;
enum { MOST_NAMED = 3 };

typedef struct {
    cg_pool names;
    cg_column costs;
} packages;

static int costliest_first(const void *context, cg_id a, cg_id b)
{
    const packages *all = context;
    int order = CG_COMPARE(cg_column_value(&all->costs, b), cg_column_value(&all->costs, a));
    return order ? order : strcmp(cg_pool_text(&all->names, a), cg_pool_text(&all->names, b));
}

/* Appends the text, escaped so that a pattern matches it literally. An apostrophe becomes a dot,
 * since it would end the quotes around the expression when that is pasted into a shell. */
static void add_literally(cg_buffer *out, const char *text)
{
    for (; *text; text++)
        cg_buffer_format(out, "%s%c", cg_is_one_of(*text, "\\^$|?*+()[]{}\"") ? "\\" : "",
                         *text == '\'' ? '.' : *text);
}

static void name_packages(cg_buffer *out, const cg_graph *graph, const packages *all)
{
    size_t count = all->names.strings.count;
    cg_id *order = cg_ids_in_order(count, costliest_first, all);
    for (size_t i = 0; i < CG_MIN(count, MOST_NAMED); i++) {
        cg_cost cost = cg_column_value(&all->costs, order[i]);
        if (!i || cg_percent(cost, graph->total) >= 1)
            cg_buffer_format(out, "%s%.80s (%.0f%%)", i ? ", " : ": ",
                             cg_pool_text(&all->names, order[i]), cg_percent(cost, graph->total));
    }
    if (count) {
        cg_buffer_add_text(out, "; to count the first as your own code, add -own '(package \"^");
        add_literally(out, cg_pool_text(&all->names, order[0]));
        cg_buffer_add_text(out, "$\")'");
    }
    free(order);
}

static void note_if_nearly_all(const cg_graph *graph, cg_notes *notes)
{
    const cg_profile *profile = graph->profile;
    const cg_column *self = &profile->metrics.items[graph->metric].self;
    packages installed = {0}, modules = {0};
    cg_column by_master = {0};
    for (cg_id copy = 0; copy < profile->copies.count; copy++)
        cg_column_add_product(&by_master, profile->copies.items[copy].master,
                              cg_column_value(self, copy), 1);
    cg_pool texts = {0};
    const char **package_of =
        cg_key_values_of_masters((cg_key){.kind = CG_KEY_PACKAGE}, profile, &texts);
    cg_cost all = 0, in_libraries = 0;
    size_t libraries = 0;
    /* Library code is also inlined into a native program's own executable, which must not be
     * reported as a package. */
    bool has_own_object = false;
    for (cg_id id = 0; id < profile->masters.count; id++) {
        const cg_master *master = &profile->masters.items[id];
        cg_cost cost = cg_column_value(&by_master, id);
        all = cg_cost_saturating_add(all, cost);
        has_own_object |= !master->library && master->module;
        if (!master->library)
            continue;
        libraries++;
        in_libraries = cg_cost_saturating_add(in_libraries, cost);
        bool is_installed = cg_origin_of_file(cg_span_of(master->file)) == CG_ORIGIN_INSTALLED;
        packages *list = is_installed ? &installed : &modules;
        if (is_installed || master->module)
            cg_column_add_product(&list->costs,
                                  cg_pool_add(&list->names, cg_span_of(package_of[id])), cost, 1);
    }
    if (!has_own_object && cg_percent(in_libraries, all) >= NEARLY_ALL_PERCENT &&
        cg_percent(libraries, profile->masters.count) >= NEARLY_ALL_PERCENT) {
        cg_buffer names = {0};
        name_packages(&names, graph, installed.names.strings.count ? &installed : &modules);
        cg_note(notes, "(library) selects nearly everything, %zu of %zu %ss%s", libraries,
                profile->masters.count, profile->noun, cg_buffer_text(&names));
        cg_buffer_free(&names);
    }
    free(package_of);
    cg_pool_free(&texts);
    cg_pool_free(&installed.names);
    cg_pool_free(&modules.names);
    cg_column_free(&installed.costs);
    cg_column_free(&modules.costs);
    cg_column_free(&by_master);
}

void cg_select_library(cg_evaluation *evaluation, const cg_step *step)
{
    (void)step;
    const cg_profile *profile = evaluation->profile;
    bool *set = cg_evaluation_push(evaluation);
    for (size_t copy = 0; copy < profile->copies.count; copy++)
        set[copy] = profile->masters.items[profile->copies.items[copy].master].library;
    if (!evaluation->graph->has_stated_owner)
        note_if_nearly_all(evaluation->graph, evaluation->notes);
}
