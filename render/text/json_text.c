#include "render/text/json_text.h"

#include "render/text/escape.h"

static void start_value(cg_json_text *json, const char *key)
{
    if (json->needs_comma)
        cg_buffer_add_text(json->out, json->compact ? "," : ", ");
    if (key) {
        cg_escape_json(json->out, key);
        cg_buffer_add_text(json->out, json->compact ? ":" : ": ");
    }
    json->needs_comma = true;
}

void cg_json_open(cg_json_text *json, const char *key, char bracket)
{
    start_value(json, key);
    cg_buffer_add_char(json->out, bracket);
    json->needs_comma = false;
}

void cg_json_open_line(cg_json_text *json, const char *indent, const char *key, char bracket)
{
    cg_buffer_add_text(json->out, json->needs_comma ? ",\n" : "\n");
    cg_buffer_add_text(json->out, indent);
    json->needs_comma = false;
    cg_json_open(json, key, bracket);
}

void cg_json_close(cg_json_text *json, char bracket)
{
    cg_buffer_add_char(json->out, bracket);
    json->needs_comma = true;
}

void cg_json_add_text(cg_json_text *json, const char *key, const char *text)
{
    if (json->compact && key && !text)
        return;
    start_value(json, key);
    cg_escape_json(json->out, text);
}

void cg_json_add_figure(cg_json_text *json, const char *key, cg_figure figure, cg_scale scale)
{
    if (json->compact && key && !figure.known)
        return;
    start_value(json, key);
    cg_buffer_add_text(json->out,
                       figure.known ? cg_amount_exact(figure.value, scale).text : "null");
}

void cg_json_add_count(cg_json_text *json, const char *key, uint64_t count)
{
    cg_json_add_figure(json, key, cg_exact(count), CG_SCALE_WHOLE);
}

void cg_json_add_real(cg_json_text *json, const char *key, double value)
{
    start_value(json, key);
    cg_buffer_format(json->out, "%.9g", value);
}

void cg_json_add_flag(cg_json_text *json, const char *key, bool flag)
{
    if (json->compact && key && !flag)
        return;
    start_value(json, key);
    cg_buffer_add_text(json->out, flag ? "true" : "false");
}

void cg_json_add_texts(cg_json_text *json, const char *key, const char *const *texts, size_t count)
{
    cg_json_open(json, key, '[');
    for (size_t i = 0; i < count; i++)
        cg_json_add_text(json, NULL, texts[i]);
    cg_json_close(json, ']');
}
