#include "formats/dump/dump.h"

#include "formats/dump/frames.h"
#include "formats/names/allocator.h"

cg_dump cg_dump_new(cg_reading *reading)
{
    return (cg_dump){.samples.reading = reading, .maps.reading = reading};
}

void cg_dump_free(cg_dump *dump)
{
    cg_samples_free(&dump->samples);
    cg_maps_free(&dump->maps);
    cg_numbering_free(&dump->known_addresses);
    free(dump->addresses.items);
    free(dump->stacks.items);
    free(dump->rows.items);
}

bool cg_dump_add_address(cg_dump *dump, uint64_t address, bool is_return)
{
    cg_id id = cg_numbering_add(&dump->known_addresses, address - is_return);
    if (id == dump->addresses.count)
        CG_PUSH(dump->addresses, (cg_code_address){address - is_return, is_return});
    CG_PUSH(dump->stacks, id);
    return cg_samples_allow_depth(&dump->samples, dump->stacks.count - dump->stack_start);
}

/* The totals are added up here, so that an overflow is reported at its place in the file. */
bool cg_dump_charge(cg_dump *dump, cg_span thread, cg_dump_costs costs)
{
    cg_profile *profile = dump->samples.reading->profile;
    bool has_cost = false;
    for (cg_id metric = 0; metric < profile->metrics.count; metric++) {
        if (!cg_samples_charge(&dump->samples, metric, costs.of[metric]))
            return false;
        has_cost |= costs.of[metric] > 0;
    }
    if (has_cost)
        CG_PUSH(dump->rows, (cg_dump_row){dump->stack_start, dump->stacks.count,
                                          cg_profile_text(profile, thread), costs});
    return true;
}

static bool place_row(cg_dump *dump, const cg_dump_frames *table, const cg_dump_row *row)
{
    cg_samples *samples = &dump->samples;
    cg_profile *profile = samples->reading->profile;
    cg_samples_task(samples, (cg_task){.thread = cg_span_of(row->thread)});
    cg_samples_start(samples, 0);
    for (size_t at = row->end; at-- > row->first;) {
        cg_id address = dump->stacks.items[at];
        for (size_t i = table->starts[address]; i < table->starts[address + 1]; i++) {
            if (!cg_samples_enter(samples, table->frames.items[i]))
                return false;
        }
    }
    cg_id leaf = cg_samples_leaf(samples);
    for (cg_id metric = 0; leaf != CG_NONE && metric < profile->metrics.count; metric++)
        cg_column_add(&profile->metrics.items[metric].self, leaf, row->costs.of[metric]);
    return true;
}

static void report_unmapped(const cg_dump *dump)
{
    cg_reading *reading = dump->samples.reading;
    size_t unmapped = 0, count = dump->addresses.count;
    for (size_t id = 0; id < count; id++)
        unmapped += !cg_address_space_find(&dump->maps.space, dump->addresses.items[id].value);
    if (count && unmapped == count)
        cg_reading_warn_cut(reading, 0,
                            "no function can be named, because the list of mapped files that "
                            "should end the profile is missing or cut short");
    else if (unmapped)
        cg_note(reading->notes,
                "no function names for addresses outside the mapped files, such as those of a "
                "JIT's code or of a library that was unloaded");
}

bool cg_dump_finish(cg_dump *dump, bool is_heap)
{
    if (!cg_maps_read(&dump->maps))
        return false;
    report_unmapped(dump);
    cg_maps_choose_builds(&dump->maps, dump->addresses.items, dump->addresses.count);
    cg_dump_frames table =
        cg_dump_frames_new(&dump->maps, dump->addresses.items, dump->addresses.count);
    bool ok = true;
    for (size_t i = 0; ok && i < dump->rows.count; i++)
        ok = place_row(dump, &table, &dump->rows.items[i]);
    cg_dump_frames_free(&table);
    if (ok && is_heap)
        cg_fold_allocator_frames(dump->samples.reading);
    if (ok)
        cg_maps_note_unnamed(&dump->maps);
    return ok;
}
