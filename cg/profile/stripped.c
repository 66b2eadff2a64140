#include "cg/profile/stripped.h"

#include "cg/names/kind.h"
#include "cg/profile/remap.h"

void cg_stripped_name_add(cg_buffer *out, cg_span file, uint64_t start)
{
    cg_buffer_format(out, "[%.*s+0x%llx]", (int)file.length, file.data, (unsigned long long)start);
}

cg_span cg_stripped_file_of(const char *name)
{
    cg_span inside = cg_span_of(name), file, address;
    bool is_stripped = cg_span_take(&inside, "[") && cg_span_take_suffix(&inside, "]") &&
                       cg_span_cut_last(inside, "+0x", &file, &address);
    return is_stripped ? file : (cg_span){0};
}

void cg_profile_join_stripped(cg_profile *profile)
{
    cg_buffer joined = {0};
    for (size_t i = 0; i < profile->masters.count; i++) {
        cg_master *master = &profile->masters.items[i];
        cg_span file = cg_stripped_file_of(master->name);
        if (!file.length)
            continue;
        cg_buffer_truncate(&joined, 0);
        cg_add_unknown_name(&joined, file);
        master->name = cg_profile_text(profile, cg_buffer_span(&joined));
    }
    if (joined.length)
        cg_profile_rebuild(profile);
    cg_buffer_free(&joined);
}
