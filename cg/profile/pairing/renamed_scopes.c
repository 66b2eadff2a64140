#include "cg/profile/pairing/renamed_scopes.h"

#include "cg/names/parts.h"

/* Finding a scope reads the whole name, so a limit keeps the time linear in its length. */
enum { MOST_LEVELS = 8 };

void cg_renamed_scopes_free(cg_renamed_scopes *scopes)
{
    cg_pool_free(&scopes->surviving);
    cg_pool_free(&scopes->old_names);
    free(scopes->new_names.items);
}

static void list_surviving(cg_renamed_scopes *scopes)
{
    for (size_t i = 0; i < scopes->functions->masters.count; i++) {
        const cg_master *master = &scopes->functions->masters.items[i];
        cg_span scope = cg_span_of(master->name), leaf;
        for (int level = 0; level < MOST_LEVELS && master->sides != CG_ONLY_BASE; level++) {
            cg_pool_add(&scopes->surviving, scope);
            if (!cg_name_cut_scope(scope, &scope, &leaf))
                break;
        }
    }
}

static void record(cg_renamed_scopes *scopes, cg_span old, cg_span new)
{
    cg_id id = cg_pool_add(&scopes->old_names, old);
    if (id == scopes->new_names.count)
        CG_PUSH(scopes->new_names, new);
    else if (cg_name_compare(scopes->new_names.items[id], new) != 0)
        scopes->new_names.items[id] = (cg_span){0};
}

void cg_renamed_scopes_learn(cg_renamed_scopes *scopes, const char *old_name, const char *new_name)
{
    if (!scopes->surviving.strings.count)
        list_surviving(scopes);
    cg_span old = cg_span_of(old_name), new = cg_span_of(new_name), old_leaf, new_leaf;
    for (int level = 0; level < MOST_LEVELS && cg_pool_find(&scopes->surviving, old) == CG_NONE;
         level++) {
        record(scopes, old, new);
        if (!cg_name_cut_scope(old, &old, &old_leaf) || !cg_name_cut_scope(new, &new, &new_leaf) ||
            cg_name_compare(old_leaf, new_leaf) != 0)
            return;
    }
}

bool cg_renamed_scopes_predict(cg_renamed_scopes *scopes, const char *old_name, cg_buffer *out)
{
    cg_span name = cg_span_of(old_name), scope = name, leaf;
    for (int level = 0; level < MOST_LEVELS && scopes->new_names.count; level++) {
        if (!cg_name_cut_scope(scope, &scope, &leaf))
            break;
        cg_id id = cg_pool_find(&scopes->old_names, scope);
        if (id == CG_NONE || !scopes->new_names.items[id].length)
            continue;
        cg_buffer_truncate(out, 0);
        cg_buffer_add(out, scopes->new_names.items[id]);
        cg_buffer_add(out, cg_span_from(name, scope.length));
        return true;
    }
    return false;
}
