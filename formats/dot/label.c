#include "formats/dot/label.h"

#include "formats/names/frame.h"

typedef enum { PLAIN, RECORD, HTML } markup;

static bool take_entity(cg_span *rest, cg_buffer *out)
{
    static const struct {
        const char *entity;
        char character;
    } entities[] = {{"&amp;", '&'},  {"&lt;", '<'},  {"&gt;", '>'},  {"&quot;", '"'},
                    {"&#39;", '\''}, {"&#45;", '-'}, {"&nbsp;", ' '}};
    for (size_t i = 0; rest->data[0] == '&' && i < CG_COUNT(entities); i++) {
        if (cg_span_take(rest, entities[i].entity)) {
            cg_buffer_add_char(out, entities[i].character);
            return true;
        }
    }
    return false;
}

static void end_line(cg_buffer *out)
{
    while (out->length && out->data[out->length - 1] == ' ')
        cg_buffer_truncate(out, out->length - 1);
    if (out->length && out->data[out->length - 1] != '\n')
        cg_buffer_add_char(out, '\n');
}

/* An HTML tag, or a record's port. */
static void take_tag(cg_span *rest, markup kind, cg_buffer *out)
{
    cg_span tag = *rest;
    if (!cg_span_cut(*rest, ">", &tag, rest))
        rest->length = 0;
    if (kind == HTML && (cg_span_starts(tag, "<br") || cg_span_starts(tag, "<BR") ||
                         cg_span_is(tag, "</td") || cg_span_is(tag, "</TD")))
        end_line(out);
}

static void add_escaped(char c, cg_span id, cg_buffer *out)
{
    if (cg_is_one_of(c, "nlr"))
        end_line(out);
    else if (c == 'N' &&
             !out->length) /* only at the start, or a long id could be repeated without limit */
        cg_buffer_add(out, id);
    else
        cg_buffer_add_char(out, c);
}

static void add_text(cg_span rest, markup kind, cg_span id, cg_buffer *out)
{
    cg_buffer_truncate(out, 0);
    while (rest.length && !(kind == RECORD && rest.data[0] == '|' && out->length)) {
        char c = rest.data[0];
        if (take_entity(&rest, out))
            continue;
        if (c == '<' && kind != PLAIN) {
            take_tag(&rest, kind, out);
            continue;
        }
        rest = cg_span_from(rest, 1);
        bool starts_line = !out->length || out->data[out->length - 1] == '\n';
        if (c == '\\' && kind != HTML && rest.length) {
            add_escaped(rest.data[0], id, out);
            rest = cg_span_from(rest, 1);
        } else if (c == '\n') {
            end_line(out);
        } else if (!(starts_line && cg_is_space(c)) &&
                   !(kind == RECORD && cg_is_one_of(c, "{|}"))) {
            cg_buffer_add_char(out, c);
        }
    }
    end_line(out);
}

void cg_dot_node_text(const cg_dot_node *node, cg_buffer *out)
{
    markup kind = node->has_html_label                  ? HTML
                  : cg_span_ends(node->shape, "record") ? RECORD
                                                        : PLAIN;
    add_text(node->label, kind, node->id, out);
    if (!out->length) {
        cg_buffer_add(out, node->id);
        cg_buffer_add_char(out, '\n');
    }
}

void cg_dot_plain_text(cg_span label, cg_buffer *out)
{
    add_text(label, PLAIN, (cg_span){0}, out);
}

cg_dot_figure cg_dot_share_of(cg_span text)
{
    cg_dot_figure share = {0};
    if (cg_span_take(&text, "("))
        cg_span_take_suffix(&text, ")");
    share.is_estimate = cg_span_take(&text, "~");
    share.known = cg_span_take_suffix(&text, "%") && cg_decimal_parse(text, &share.number);
    return share;
}

bool cg_dot_is_numbered(cg_span id, const char *prefix)
{
    return cg_span_take(&id, prefix) && cg_span_take_digits(&id).length && !id.length;
}

bool cg_dot_take_position(cg_span line, const char *separator, cg_function *function)
{
    if (!cg_frame_take_number(&line, separator, &function->line))
        return false;
    function->file = line;
    return true;
}
