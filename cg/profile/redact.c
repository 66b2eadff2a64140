#include "cg/profile/redact.h"

#include "cg/names/private.h"
#include "cg/profile/remap.h"

typedef void text_rule(cg_buffer *out, cg_span text);

typedef struct {
    cg_profile *profile;
    cg_buffer scratch;
    bool has_changed;
} redacting;

/* The result lasts until the next call. */
static cg_span apply(redacting *work, text_rule *rule, cg_span text)
{
    cg_buffer_truncate(&work->scratch, 0);
    rule(&work->scratch, text);
    work->has_changed |= !cg_span_equal(text, cg_buffer_span(&work->scratch));
    return cg_buffer_span(&work->scratch);
}

static bool has_private_text(redacting *work, const cg_pool *texts)
{
    work->has_changed = false;
    for (size_t i = 0; !work->has_changed && i < texts->strings.count; i++) {
        if (cg_may_be_private(texts->strings.items[i].data)) {
            apply(work, cg_add_public_name, texts->strings.items[i]);
            apply(work, cg_add_public_path, texts->strings.items[i]);
        }
    }
    return work->has_changed;
}

static void redact(redacting *work, text_rule *rule, const char **text)
{
    if (*text && cg_may_be_private(*text))
        *text = cg_pool_intern(&work->profile->texts, apply(work, rule, cg_span_of(*text)));
}

static void redact_values(redacting *work, cg_id_list *values)
{
    for (size_t i = 0; i < values->count; i++) {
        const char *text = cg_pool_text(&work->profile->texts, values->items[i]);
        if (text && cg_may_be_private(text))
            values->items[i] = cg_profile_text_id(
                work->profile, apply(work, cg_add_public_name, cg_span_of(text)));
    }
}

/* This invalidates the profile's indexes, so the profile must be rebuilt afterwards. */
static void redact_fields(redacting *work)
{
    cg_profile *profile = work->profile;
    redact(work, cg_add_public_name, &profile->title);
    for (size_t i = 0; i < profile->masters.count; i++) {
        cg_master *master = &profile->masters.items[i];
        redact(work, cg_add_public_name, &master->name);
        redact(work, cg_add_public_name, &master->stem);
        redact(work, cg_add_public_path, &master->file);
        redact(work, cg_add_public_path, &master->found_file);
        redact(work, cg_add_public_path, &master->module);
    }
    for (size_t i = 0; i < profile->contexts.count; i++) {
        redact(work, cg_add_public_name, &profile->contexts.items[i].description);
        redact(work, cg_add_public_path, &profile->contexts.items[i].file);
    }
    for (size_t i = 0; i < profile->sites.count; i++)
        redact(work, cg_add_public_path, &profile->sites.items[i].file);
    for (size_t i = 0; i < profile->attributes.count; i++) {
        redact_values(work, &profile->attributes.items[i].of_master);
        redact_values(work, &profile->attributes.items[i].of_copy);
    }
}

/* Returns a summary with public keys in place of the given one, which it releases. */
static cg_summary *redact_summary(redacting *work, cg_summary *summary)
{
    cg_summary *redacted = cg_summary_new(summary->layout);
    for (cg_id from = 0; from < summary->keys.strings.count; from++) {
        cg_span key = apply(work, cg_add_public_path, summary->keys.strings.items[from]);
        cg_id row = cg_summary_row(redacted, key);
        for (size_t column = 0; column < summary->column_count; column++) {
            cg_figure cell = cg_summary_cell(summary, from, column);
            if (cell.known)
                cg_summary_add(redacted, row, column, cell.value);
        }
    }
    cg_summary_free(summary);
    return redacted;
}

void cg_profile_redact(cg_profile *profile)
{
    redacting work = {.profile = profile};
    for (size_t i = 0; i < profile->summaries.count; i++) {
        if (has_private_text(&work, &profile->summaries.items[i]->keys))
            profile->summaries.items[i] = redact_summary(&work, profile->summaries.items[i]);
    }
    if (has_private_text(&work, &profile->texts)) {
        redact_fields(&work);
        cg_profile_rebuild(profile);
    }
    cg_buffer_free(&work.scratch);
}
