#include "render/text/json_text.h"

#include "render/text/escape.h"

void cg_json_add_key(cg_buffer *out, const char *key)
{
    cg_span text = cg_buffer_span(out);
    if (!cg_span_ends(text, "{") && !cg_span_ends(text, " "))
        cg_buffer_add_text(out, ", ");
    cg_escape_json(out, key);
    cg_buffer_add_text(out, ": ");
}

void cg_json_add_text(cg_buffer *out, const char *key, const char *text)
{
    cg_json_add_key(out, key);
    cg_escape_json(out, text);
}

void cg_json_add_figure(cg_buffer *out, const char *key, cg_figure figure, cg_scale scale)
{
    cg_json_add_key(out, key);
    cg_buffer_add_text(out, figure.known ? cg_amount_exact(figure.value, scale).text : "null");
}

void cg_json_add_count(cg_buffer *out, const char *key, uint64_t count)
{
    cg_json_add_figure(out, key, cg_exact(count), CG_SCALE_WHOLE);
}

void cg_json_add_real(cg_buffer *out, const char *key, double value)
{
    cg_json_add_key(out, key);
    cg_buffer_format(out, "%.9g", value);
}

void cg_json_add_flag(cg_buffer *out, const char *key, bool flag)
{
    cg_json_add_key(out, key);
    cg_buffer_add_text(out, flag ? "true" : "false");
}

void cg_json_add_texts(cg_buffer *out, const char *key, const char *const *texts, size_t count)
{
    cg_json_add_key(out, key);
    cg_buffer_add_char(out, '[');
    for (size_t i = 0; i < count; i++) {
        cg_buffer_add_text(out, i ? ", " : "");
        cg_escape_json(out, texts[i]);
    }
    cg_buffer_add_char(out, ']');
}

static int compare_metrics(const void *context, cg_id a, cg_id b)
{
    const cg_metric *metrics = context;
    return strcmp(metrics[a].name, metrics[b].name);
}

cg_id_list cg_metrics_in_order(const cg_profile *profile)
{
    cg_id_list visible = {0};
    for (cg_id id = 0; id < profile->metrics.count; id++) {
        if (!profile->metrics.items[id].hidden)
            CG_PUSH(visible, id);
    }
    cg_ids_sort(visible.items, visible.count, compare_metrics, profile->metrics.items);
    return visible;
}

static int compare_attributes(const void *context, cg_id a, cg_id b)
{
    const cg_attribute *attributes = context;
    return strcmp(attributes[a].key, attributes[b].key);
}

cg_id *cg_attributes_in_order(const cg_profile *profile)
{
    return cg_ids_in_order(profile->attributes.count, compare_attributes,
                           profile->attributes.items);
}
