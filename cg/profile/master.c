#include "cg/profile/master.h"

#include "cg/base/text.h"
#include "cg/names/parts.h"

/* As mlprof does it: the last piece between dots that is not empty, wherever the dots are. */
static cg_span last_dotted_piece(cg_span name)
{
    cg_span piece = name, before;
    while (cg_span_take_suffix(&piece, "."))
        continue;
    cg_span_cut_last(piece, ".", &before, &piece);
    return piece.length ? piece : name;
}

void cg_profile_shorten_names(cg_profile *profile)
{
    for (size_t i = 0; i < profile->masters.count; i++) {
        cg_master *master = &profile->masters.items[i];
        cg_span name = cg_span_of(master->name), scope;
        if (profile->traits.has_dotted_names)
            name = master->file ? last_dotted_piece(name) : name;
        else if (!master->stem) /* else the dots are those of a path */
            cg_name_cut_scope(name, &scope, &name);
        if (!master->long_name)
            master->long_name = master->name;
        if (name.length)
            master->name = cg_profile_text(profile, name);
    }
}

void cg_profile_set_own_code(cg_profile *profile, const bool *copies)
{
    for (size_t i = 0; i < profile->masters.count; i++)
        profile->masters.items[i].library = true;
    for (size_t copy = 0; copy < profile->copies.count; copy++)
        profile->masters.items[profile->copies.items[copy].master].library &= !copies[copy];
}

int cg_master_compare_position(const cg_master *a, const cg_master *b)
{
    int order = CG_COMPARE(a->line, b->line);
    order = order ? order : CG_COMPARE(a->variant, b->variant);
    order = order ? order : cg_text_compare(a->file, b->file);
    order = order ? order : cg_text_compare(a->module, b->module);
    return order ? order : strcmp(a->name, b->name);
}
