/* formats/massif/read.c: the heap at its peak, from Valgrind's Massif.
 *
 * Each snapshot shows the whole heap at one moment, so they cannot be added up, and only one is
 * used. Its tree is upside down: the root is the allocator, and a line's children are its
 * callers. */
#include "cg/base/amount.h"
#include "formats/names/allocator.h"
#include "formats/names/valgrind.h"

enum { BYTES }; /* the only metric */

typedef struct {
    cg_id text;    /* of its frame; CG_NONE for the root, and for what is below the threshold */
    cg_id callee;  /* the entry that it is listed under, or CG_NONE */
    size_t level;  /* 0 for the root */
    cg_cost bytes; /* minus the bytes of its named callers */
} entry;

typedef struct {
    cg_cost heap_bytes;
    bool is_peak;
    uint64_t lines_due; /* how many lines of its tree are still to come */
    CG_ARRAY(entry) entries;
} snapshot;

typedef struct {
    cg_reading *reading;
    snapshot current, chosen;
    cg_cost most_heap_bytes;
    uint64_t understood;
    cg_pool texts;
} massif;

static bool is_better(const snapshot *candidate, const snapshot *chosen)
{
    if (!chosen->entries.count || candidate->is_peak != chosen->is_peak)
        return !chosen->is_peak;
    return candidate->heap_bytes > chosen->heap_bytes;
}

static void end_tree(massif *reader)
{
    if (is_better(&reader->current, &reader->chosen)) {
        snapshot earlier = reader->chosen;
        reader->chosen = reader->current;
        reader->current = earlier;
    }
    reader->current.entries.count = 0;
}

/* "  n2: 4096 0x1091F0: grow (a.c:10)", with a space for each level. */
static bool take_entry(massif *reader, cg_span line)
{
    snapshot *tree = &reader->current;
    entry found = {CG_NONE, .callee = (cg_id)tree->entries.count - 1};
    cg_span rest = line;
    while (cg_span_take(&rest, " "))
        found.level++;
    uint64_t callers;
    if (!cg_span_take(&rest, "n") || !cg_span_take_u64(&rest, &callers) ||
        !cg_span_take(&rest, ": ") || !cg_span_take_u64(&rest, &found.bytes))
        return false;
    const entry *entries = tree->entries.items;
    if (tree->entries.count ? !found.level || found.level > entries[found.callee].level + 1
                            : found.level > 0)
        return false;
    while (found.level && entries[found.callee].level >= found.level)
        found.callee = entries[found.callee].callee;
    rest = cg_span_trim(rest);
    if (found.level && !(cg_span_starts(rest, "in ") && cg_span_find(rest, " below "))) {
        found.text = cg_pool_add(&reader->texts, rest);
        cg_cost *left = &tree->entries.items[found.callee].bytes;
        *left -= CG_MIN(*left, found.bytes);
    } else {
        found.bytes = 0;
    }
    CG_PUSH(tree->entries, found);
    tree->lines_due = cg_cost_saturating_add(tree->lines_due - 1, callers);
    if (!tree->lines_due)
        end_tree(reader);
    return true;
}

static bool take_setting(massif *reader, cg_span line)
{
    static const char *const ignored[] = {
        "#", "desc:", "time_unit:", "snapshot=", "time=", "mem_heap_extra_B=", "mem_stacks_B="};
    cg_profile *profile = reader->reading->profile;
    snapshot *current = &reader->current;
    if (cg_span_take(&line, "cmd:")) {
        profile->title = cg_profile_text(profile, cg_span_base_name(cg_span_take_word(&line)));
        return true;
    }
    if (cg_span_take(&line, "mem_heap_B=") && cg_span_to_u64(line, &current->heap_bytes)) {
        reader->most_heap_bytes = CG_MAX(reader->most_heap_bytes, current->heap_bytes);
        return true;
    }
    if (cg_span_take(&line, "heap_tree=")) {
        current->is_peak = cg_span_is(line, "peak");
        current->lines_due = current->is_peak || cg_span_is(line, "detailed");
        return true;
    }
    for (size_t i = 0; i < CG_COUNT(ignored); i++) {
        if (cg_span_starts(line, ignored[i]))
            return true;
    }
    return false;
}

static bool read_snapshots(massif *reader)
{
    cg_reading *reading = reader->reading;
    for (cg_span line; cg_input_line(reading->input, &line);) {
        bool is_in_tree = reader->current.lines_due > 0;
        if (is_in_tree && cg_span_starts(line, "snapshot="))
            return cg_reading_report_strays(reading, 0, "a line of the heap's tree") &&
                   cg_reading_expected(reading, "more of the heap's tree", line);
        if (is_in_tree ? take_entry(reader, line) : take_setting(reader, cg_span_trim(line)))
            reader->understood++;
        else if (cg_span_trim(line).length && !reading->input->unterminated)
            cg_reading_skip_stray(reading, line);
        else if (cg_span_trim(line).length)
            reader->current.lines_due = 1;
    }
    if (reader->current.lines_due)
        cg_reading_warn_cut(reading, reading->input->line,
                            "the last snapshot is cut off, and is left out");
    reading->input->line = 0;
    return cg_reading_report_strays(reading, reader->understood, "a line of a Massif profile") &&
           (reader->chosen.entries.count ||
            cg_reading_fail(reading, "no snapshot has a heap tree; record with --detailed-freq=1"));
}

static bool add_stacks(massif *reader)
{
    const snapshot *tree = &reader->chosen;
    cg_samples samples = {.reading = reader->reading};
    cg_frame_namer namer = {.reading = reader->reading};
    CG_ARRAY(cg_valgrind_frame) stack = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < tree->entries.count; i++) {
        const entry *line = &tree->entries.items[i];
        if (line->text == CG_NONE)
            continue;
        stack.count = CG_MIN(stack.count, line->level - 1);
        CG_PUSH(stack, cg_valgrind_frame_of(&namer, cg_pool_span(&reader->texts, line->text)));
        ok = !line->bytes || (cg_valgrind_enter_stack(&samples, stack.items, stack.count) &&
                              cg_samples_charge(&samples, BYTES, line->bytes));
    }
    cg_metric *bytes = &reader->reading->profile->metrics.items[BYTES];
    bytes->total = CG_MAX(bytes->total, tree->heap_bytes);
    cg_samples_free(&samples);
    cg_frame_namer_free(&namer);
    free(stack.items);
    return ok;
}

/* Massif notices a peak only when memory is freed after it, and by default within 1%. */
static void warn_of_missed_peak(const massif *reader)
{
    cg_cost used = reader->chosen.heap_bytes, most = reader->most_heap_bytes;
    if (most - CG_MIN(used, most) > most / 20)
        cg_reading_warn(reader->reading, 0,
                        "the heap reached %s, but the snapshot with a tree has %s; record with "
                        "--detailed-freq=1",
                        cg_amount_readable(most, CG_SCALE_WHOLE, "bytes").text,
                        cg_amount_readable(used, CG_SCALE_WHOLE, "bytes").text);
}

static bool read_massif(cg_reading *reading)
{
    massif reader = {.reading = reading};
    cg_profile_metric(reading->profile, cg_span_of("bytes"), cg_span_of("bytes"));
    bool ok = read_snapshots(&reader) && add_stacks(&reader);
    if (ok) {
        warn_of_missed_peak(&reader);
        cg_fold_allocator_frames(reading);
    }
    cg_profile_caveat(reading->profile, "Massif leaves out callers below its threshold, so outer "
                                        "functions may hold more than is shown.");
    free(reader.current.entries.items);
    free(reader.chosen.entries.items);
    cg_pool_free(&reader.texts);
    return ok;
}

static bool sniff_massif(cg_span head)
{
    enum { HEADER_BYTES = 16384 };
    head.length = CG_MIN(head.length, HEADER_BYTES);
    return cg_span_find(head, "time_unit: ") && cg_span_find(head, "desc: ") &&
           cg_span_find(head, "cmd: ");
}

const cg_format cg_massif_format = {.name = "massif",
                                    .description = "Valgrind's Massif: the heap at its peak",
                                    .family = CG_FAMILY_STACKS,
                                    .is_log = true,
                                    .sniff = sniff_massif,
                                    .read = read_massif};
