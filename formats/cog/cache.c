#include "formats/cog/cache.h"

#include "cg/base/amount.h"

/* The profile's metrics and attributes, in the order of their ids. */
enum { COMPILATIONS, CALLS, COLLECTIONS, RESIDENT_TIME };
enum { CLASS, BASE_CLASS, SIDE, SELECTOR, BLOCK, RESIDENT, COMPACTION, DEMANDED, FIRST, LAST };

/* The first rows of the verdict. */
enum { RECOMPILED_ROW, RECOMPILED_BLOCKS_ROW, COMPILED_ROW, COMPACTIONS_ROW };

static const cg_summary_layout verdict = {.name = "verdict",
                                          .title = "Code cache",
                                          .key = "item",
                                          .order = CG_ROWS_AS_ADDED,
                                          .headline = true,
                                          .columns = {{.name = "count"}}};

void cg_cog_cache_start(cg_cog_cache *cache, cg_reading *reading)
{
    static const char *const keys[] = {
        [CLASS] = "class",           [BASE_CLASS] = "base_class", [SIDE] = "side",
        [SELECTOR] = "selector",     [BLOCK] = "block",           [RESIDENT] = "resident",
        [COMPACTION] = "compaction", [DEMANDED] = "demanded",     [FIRST] = "first_us",
        [LAST] = "last_us"};
    cg_profile *profile = reading->profile;
    *cache = (cg_cog_cache){.reading = reading, .clock.reading = reading, .vacant = CG_NONE};
    profile->noun = "method";
    cg_profile_metric(profile, cg_span_of("compilations"), cg_span_of("count"));
    cg_profile_metric(profile, cg_span_of("calls"), cg_span_of("count"));
    cg_profile_metric(profile, cg_span_of("collections"), cg_span_of("count"));
    cg_profile_metric(profile, cg_span_of("resident_time"), cg_span_of("us"));
    for (size_t i = 0; i < CG_COUNT(keys); i++)
        cg_profile_attribute(profile, keys[i]);
    cg_profile_summary(profile, &verdict);
    cg_profile_caveat(profile, "The log has no callers and no running time. Calls are known only "
                               "for code that was evicted.");
}

void cg_cog_cache_free(cg_cog_cache *cache)
{
    cg_samples_free(&cache->clock);
    cg_pool_free(&cache->names);
    free(cache->methods.items);
    free(cache->residents.items);
    cg_buffer_free(&cache->scratch);
}

/* The log uses the wall clock, which may have been set back. */
static uint64_t interval_us(uint64_t from_us, uint64_t to_us)
{
    return to_us > from_us ? to_us - from_us : 0;
}

void cg_cog_cache_advance(cg_cog_cache *cache, uint64_t time_us)
{
    cache->now_us = time_us;
    uint64_t elapsed_us = interval_us(cache->start_us, time_us);
    cg_samples_time(&cache->clock, CG_MIN(elapsed_us, UINT64_MAX / 1000) * 1000);
}

void cg_cog_cache_compact(cg_cog_cache *cache)
{
    cache->compactions++;
    cache->selected_compactions += !cache->clock.is_out_of_time;
}

/* How much of the time from `since_us` until now lies in the span that -time selects. */
static uint64_t selected_us(const cg_cog_cache *cache, uint64_t since_us)
{
    const cg_read_options *options = cache->reading->options;
    if (!options->until_ns)
        return interval_us(since_us, cache->now_us);
    return interval_us(
        CG_MAX(interval_us(cache->start_us, since_us), options->from_ns / 1000),
        CG_MIN(interval_us(cache->start_us, cache->now_us), options->until_ns / 1000));
}

static bool charge_event(cg_cog_cache *cache, cg_id metric, cg_id copy, cg_cost cost)
{
    return cg_reading_charge(cache->reading, metric, cache->clock.is_out_of_time ? CG_NONE : copy,
                             cost);
}

/* Writes a prefix and a number to `scratch`. This runs for every copy, and printf is too slow. */
static cg_span numbered(cg_cog_cache *cache, const char *prefix, uint64_t number)
{
    char digits[20], *first = digits + sizeof digits;
    do
        *--first = (char)('0' + number % 10);
    while (number /= 10);
    cg_buffer_truncate(&cache->scratch, 0);
    cg_buffer_add_text(&cache->scratch, prefix);
    cg_buffer_add(&cache->scratch, cg_span_between(first, digits + sizeof digits));
    return cg_buffer_span(&cache->scratch);
}

static void describe_class(cg_profile *profile, cg_id master, cg_span class_name)
{
    cg_span base = class_name;
    bool nameless = cg_span_is(base, "(nil)") || cg_span_is(base, "bad class");
    bool meta = !nameless && cg_span_take_suffix(&base, " class");
    cg_profile_set_master_attribute(profile, CLASS, master, class_name);
    cg_profile_set_master_attribute(profile, BASE_CLASS, master, base);
    if (!nameless)
        cg_profile_set_master_attribute(profile, SIDE, master,
                                        cg_span_of(meta ? "class" : "instance"));
    cg_profile_set_master_attribute(profile, BLOCK, master,
                                    cg_span_of(cg_span_is(base, "(nil)") ? "pooled" : "no"));
}

static void add_method(cg_cog_cache *cache, cg_span name, cg_span class_name)
{
    cg_profile *profile = cache->reading->profile;
    size_t old_masters = profile->masters.count;
    /* The variant keeps a class apart from a method with the same name. The rules that recognise
     * library code are skipped, because none of them is about Smalltalk. */
    cg_id class_master =
        cg_profile_master(profile, &(cg_function){.name = class_name, .variant = 1});
    cg_cog_method method = {.master = cg_profile_master(profile, &(cg_function){.name = name}),
                            .class_copy =
                                cg_profile_copy(profile, CG_NONE, class_master, (cg_span){0}),
                            .shared_copy = CG_NONE,
                            .oldest = CG_NONE,
                            .block = cg_span_is(class_name, "(nil)"),
                            .first_us = cache->now_us};
    if (class_master >= old_masters)
        describe_class(profile, class_master, class_name);
    describe_class(profile, method.master, class_name);
    cg_profile_set_master_attribute(profile, SELECTOR, method.master,
                                    cg_span_from(name, class_name.length + strlen(">>")));
    if (method.block)
        cg_profile_caveat(profile, "(nil)>>name pools the blocks of every method called name.");
    CG_PUSH(cache->methods, method);
}

cg_id cg_cog_cache_method(cg_cog_cache *cache, cg_span class_name, cg_span selector)
{
    cg_buffer *name = &cache->scratch;
    cg_buffer_truncate(name, 0);
    cg_cog_name_add(name, class_name);
    size_t class_length = name->length;
    cg_buffer_add_text(name, ">>");
    cg_cog_name_add(name, selector);
    cg_id method = cg_pool_add(&cache->names, cg_buffer_span(name));
    if (method == cache->methods.count)
        add_method(cache, cg_buffer_span(name), (cg_span){name->data, class_length});
    return method;
}

static cg_id add_copy(cg_cog_cache *cache, const cg_cog_method *method, cg_span context)
{
    return cg_profile_copy(cache->reading->profile, method->class_copy, method->master, context);
}

static cg_id numbered_copy(cg_cog_cache *cache, cg_cog_method *method, const char *prefix,
                           uint64_t number)
{
    if (cache->copies++ < COG_MOST_COPIES)
        return add_copy(cache, method, numbered(cache, prefix, number));
    if (method->shared_copy == CG_NONE)
        method->shared_copy = add_copy(cache, method, cg_span_of("later compilations"));
    return method->shared_copy;
}

static void mark_unknown(cg_cog_cache *cache, cg_id metric, cg_id copy)
{
    cg_column_mark(&cache->reading->profile->metrics.items[metric].self, copy, CG_MARK_UNKNOWN);
}

static bool compile(cg_cog_cache *cache, cg_cog_method *compiled)
{
    cg_id copy = numbered_copy(cache, compiled, "compilation ", ++compiled->compilations);
    if (copy != compiled->shared_copy)
        cg_profile_set_copy_attribute(cache->reading->profile, COMPACTION, copy,
                                      numbered(cache, "", cache->compactions));
    cg_cog_resident resident = {cache->now_us, copy, CG_NONE};
    cg_id slot = cache->vacant;
    if (slot == CG_NONE) {
        slot = (cg_id)cache->residents.count;
        CG_PUSH(cache->residents, resident);
    } else {
        cache->vacant = cache->residents.items[slot].next;
        cache->residents.items[slot] = resident;
    }
    if (compiled->oldest == CG_NONE)
        compiled->oldest = slot;
    else
        cache->residents.items[compiled->newest].next = slot;
    compiled->newest = slot;
    if (!cache->clock.is_out_of_time) {
        compiled->was_compiled = true;
        compiled->was_recompiled = compiled->compilations > 1;
    }
    return charge_event(cache, COMPILATIONS, copy, 1);
}

static bool evict_oldest(cg_cog_cache *cache, cg_cog_method *method, cg_id *copy)
{
    cg_id slot = method->oldest;
    cg_cog_resident *resident = &cache->residents.items[slot];
    method->oldest = resident->next;
    resident->next = cache->vacant;
    cache->vacant = slot;
    *copy = resident->copy;
    uint64_t selected = selected_us(cache, resident->since_us);
    return cg_reading_charge(cache->reading, RESIDENT_TIME, *copy, selected) &&
           cg_reading_charge(cache->reading, RESIDENT_TIME, CG_NONE,
                             interval_us(resident->since_us, cache->now_us) - selected);
}

static bool collect(cg_cog_cache *cache, cg_cog_method *collected, cg_figure calls)
{
    cg_id copy;
    if (collected->oldest == CG_NONE) { /* the log never saw it compiled */
        copy = numbered_copy(cache, collected, "unlogged ", ++collected->orphans);
        mark_unknown(cache, RESIDENT_TIME, copy);
    } else if (!evict_oldest(cache, collected, &copy)) {
        return false;
    }
    if (!calls.known) {
        mark_unknown(cache, CALLS, copy);
        cache->uncounted++;
    }
    return charge_event(cache, CALLS, copy, calls.value) &&
           charge_event(cache, COLLECTIONS, copy, 1);
}

bool cg_cog_cache_replay(cg_cog_cache *cache, cg_cog_event event, cg_id method, cg_figure calls)
{
    cg_cog_method *subject = &cache->methods.items[method];
    subject->last_us = cache->now_us;
    if (event == COG_DEMANDED) {
        subject->demands++;
        return true;
    }
    return event == COG_JITTED ? compile(cache, subject) : collect(cache, subject, calls);
}

static void set_number(cg_cog_cache *cache, cg_id key, const cg_cog_method *method, uint64_t number)
{
    cg_profile_set_master_attribute(cache->reading->profile, key, method->master,
                                    numbered(cache, "", number));
}

static bool finish_method(cg_cog_cache *cache, cg_cog_method *method, uint64_t *residents)
{
    cg_profile *profile = cache->reading->profile;
    if (!method->compilations && !method->orphans) /* only demanded; a copy makes it show up */
        mark_unknown(cache, CALLS, add_copy(cache, method, cg_span_of("unlogged")));
    cg_profile_set_master_attribute(profile, RESIDENT, method->master, cg_span_of("no"));
    set_number(cache, DEMANDED, method, method->demands);
    set_number(cache, FIRST, method, interval_us(cache->start_us, method->first_us));
    set_number(cache, LAST, method, interval_us(cache->start_us, method->last_us));
    for (cg_id copy; method->oldest != CG_NONE; ++*residents) {
        if (!evict_oldest(cache, method, &copy))
            return false;
        mark_unknown(cache, CALLS, copy);
        cg_profile_set_copy_attribute(profile, RESIDENT, copy, cg_span_of("yes"));
    }
    return true;
}

static void report(cg_cog_cache *cache, const char *item, uint64_t value)
{
    cg_reading_add_row(cache->reading, &verdict, cg_span_of(item), &value, 1);
}

bool cg_cog_cache_finish(cg_cog_cache *cache)
{
    uint64_t compiled = 0, recompiled = 0, recompiled_blocks = 0, residents = 0, orphans = 0;
    for (size_t i = 0; i < cache->methods.count; i++) {
        cg_cog_method *method = &cache->methods.items[i];
        compiled += method->was_compiled;
        recompiled += method->was_recompiled;
        recompiled_blocks += method->was_recompiled && method->block;
        orphans += method->orphans;
        if (!finish_method(cache, method, &residents))
            return false;
    }
    report(cache, "methods recompiled", recompiled);
    report(cache, "of those, pooled blocks", recompiled_blocks);
    report(cache, "methods compiled", compiled);
    report(cache, "compactions", cache->selected_compactions);
    report(cache, "time span in us", selected_us(cache, cache->start_us));
    report(cache, "copies still resident", residents);
    report(cache, "copies with unknown calls", residents + cache->uncounted);
    report(cache, "copies with unknown start", orphans);
    if (cache->copies > COG_MOST_COPIES)
        cg_profile_caveat(cache->reading->profile,
                          "After the log's first 50,000 compilations, a method's later ones share "
                          "one copy.");
    return true;
}

static cg_cost verdict_row(const cg_profile *profile, cg_id row)
{
    for (size_t i = 0; i < profile->summaries.count; i++) {
        const cg_summary *summary = profile->summaries.items[i];
        if (summary->layout == &verdict && row < summary->keys.strings.count)
            return cg_summary_cell(summary, row, 0).value;
    }
    return 0;
}

/* A method is also compiled again when it is redefined, so a few such methods prove nothing. Blocks
 * do not count, since many share one name. */
void cg_cog_add_verdict(cg_buffer *out, const cg_profile *profile)
{
    enum { THRASHING_ONE_IN = 10 };
    cg_cost compactions = verdict_row(profile, COMPACTIONS_ROW);
    cg_cost again =
        verdict_row(profile, RECOMPILED_ROW) - verdict_row(profile, RECOMPILED_BLOCKS_ROW);
    if (!compactions) {
        cg_buffer_add_text(out, "The code cache is not thrashing: it never filled up.");
        return;
    }
    bool is_thrashing = compactions > profile->runs &&
                        again > verdict_row(profile, COMPILED_ROW) / THRASHING_ONE_IN;
    cg_buffer_format(out, "The code cache is %sthrashing: it filled up %s time%s, and ",
                     is_thrashing ? "" : "not ",
                     cg_amount_grouped(compactions, CG_SCALE_WHOLE).text,
                     compactions == 1 ? "" : "s");
    cg_buffer_format(out, "%s method%s compiled more than once.",
                     cg_amount_grouped(again, CG_SCALE_WHOLE).text, again == 1 ? " was" : "s were");
}
