#include "render/picture/flame/label.h"

#include "cg/names/abridge.h"
#include "cg/names/parts.h"

/* A name shorter than LEAST_CLEAR_NAME_BYTES, such as "new" or "clone", says little without its
 * scope, so its label gives up the figure before the scope. */
enum { LEAST_CLEAR_NAME_BYTES = 10, FEWEST_BYTES_SHOWN = 3 };

typedef struct {
    cg_buffer *label;
    const char *sign;
    cg_font font;
    double width;
} fitting;

static bool try_label(const fitting *f, cg_span name, const char *gap, const char *ending)
{
    cg_buffer_add_text(f->label, f->sign);
    cg_buffer_add(f->label, name);
    cg_buffer_format(f->label, "%s%s", *ending ? gap : "", ending);
    if (cg_font_width(f->font, cg_buffer_span(f->label)) <= f->width)
        return true;
    cg_buffer_truncate(f->label, 0);
    return false;
}

/* The last `count` parts of a qualified name. A name such as "(anonymous app.js:3)" is returned
 * whole, since its dot belongs to a file name. */
static cg_span inner_parts(cg_span name, size_t count)
{
    cg_span scope = name, part, kept = name;
    for (size_t i = 0; i < count; i++) {
        if (!cg_name_cut_scope(scope, &scope, &part) || !part.length || cg_is_digit(part.data[0]))
            return name;
        kept = cg_span_between(part.data, cg_span_end(name));
    }
    return cg_span_has(kept, ':') && !cg_span_find(kept, "::") ? name : kept;
}

static bool try_start(const fitting *f, cg_span name)
{
    double taken = cg_font_width(f->font, cg_span_of(f->sign)) +
                   cg_font_width(f->font, cg_span_of(CG_ELLIPSIS));
    cg_span start = cg_font_head(f->font, name, f->width - taken);
    return start.length >= FEWEST_BYTES_SHOWN && try_label(f, start, "", CG_ELLIPSIS);
}

void cg_flame_add_label(cg_buffer *label, cg_flame_caption caption, cg_font font, double width_pt)
{
    const fitting f = {label, caption.sign, font, width_pt};
    cg_buffer abridged = {0};
    cg_name_abridge(&abridged, cg_span_of(caption.name), false);
    cg_span whole = cg_buffer_span(&abridged);
    cg_span scoped = inner_parts(whole, 2), leaf = inner_parts(whole, 1);
    bool has_name =
        try_label(&f, whole, " ", caption.figure) || try_label(&f, scoped, " ", caption.figure) ||
        (leaf.length >= LEAST_CLEAR_NAME_BYTES && try_label(&f, leaf, " ", caption.figure)) ||
        try_label(&f, scoped, "", "") || try_label(&f, leaf, "", "") || try_start(&f, leaf);
    cg_span sign = cg_span_trim(cg_span_of(caption.sign));
    if (!has_name && cg_font_width(font, sign) <= width_pt)
        cg_buffer_add(label, sign);
    cg_buffer_free(&abridged);
}
