#include "formats/pprof/labels.h"

static const char *key_at(const cg_pprof_labels *labels, const cg_profile *profile, size_t at)
{
    return profile->attributes.items[labels->items[at].attribute].key;
}

bool cg_pprof_labels_add(cg_pprof_labels *labels, cg_pprof_file *file, cg_span message)
{
    cg_profile *profile = file->reading->profile;
    cg_pprof_record record;
    cg_span key_bytes, text;
    if (!cg_pprof_decode(file, message, &record) ||
        !cg_pprof_string(file, &record, CG_PPROF_LABEL_KEY, &key_bytes) ||
        !cg_pprof_string(file, &record, CG_PPROF_LABEL_TEXT, &text))
        return false;
    if (!key_bytes.length || !text.length)
        return true;
    if (!cg_reading_afford_text(file->reading, key_bytes.length + text.length))
        return false;
    const char *key = cg_profile_text(profile, key_bytes);
    if (profile->attributes.count >= CG_PPROF_MAX_LABEL_KEYS &&
        cg_profile_find_attribute(profile, key) == CG_NONE) {
        cg_reading_warn(file->reading, 0, "only the first %d label keys are kept",
                        CG_PPROF_MAX_LABEL_KEYS);
        return true;
    }
    cg_id attribute = cg_profile_attribute(profile, key);
    size_t at = 0;
    while (at < labels->count && strcmp(key_at(labels, profile, at), key) < 0)
        at++;
    if (at == labels->count || labels->items[at].attribute != attribute) {
        for (size_t i = labels->count++; i > at; i--)
            labels->items[i] = labels->items[i - 1];
    }
    labels->items[at].attribute = attribute;
    labels->items[at].text = text;
    return true;
}

cg_span cg_pprof_labels_context(cg_pprof_labels *labels, const cg_profile *profile)
{
    cg_buffer *out = &labels->context;
    cg_buffer_truncate(out, 0);
    for (size_t i = 0; i < labels->count; i++) {
        cg_buffer_format(out, "%s%s=", i ? ", " : "", key_at(labels, profile, i));
        cg_span text = labels->items[i].text, before;
        /* Doubled, a comma in a text cannot make two sets look alike. */
        while (cg_span_cut(text, ",", &before, &text)) {
            cg_buffer_add(out, before);
            cg_buffer_add_text(out, ",,");
        }
        cg_buffer_add(out, text);
    }
    return cg_buffer_span(out);
}

void cg_pprof_labels_apply(const cg_pprof_labels *labels, cg_profile *profile, size_t first)
{
    for (size_t i = 0; i < labels->count; i++) {
        for (size_t copy = first; copy < profile->copies.count; copy++)
            cg_profile_set_copy_attribute(profile, labels->items[i].attribute, (cg_id)copy,
                                          labels->items[i].text);
    }
}
