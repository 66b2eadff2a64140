#include "render/picture/words/parts.h"

const char *cg_words_keep(cg_words *words, cg_buffer *text)
{
    const char *kept = cg_pool_intern(&words->texts, cg_buffer_span(text));
    cg_buffer_free(text);
    return kept;
}

const char *cg_words_format(cg_words *words, const char *format, ...)
{
    cg_buffer text = {0};
    va_list arguments;
    va_start(arguments, format);
    cg_buffer_vformat(&text, format, arguments);
    va_end(arguments);
    return cg_words_keep(words, &text);
}

void cg_words_add_line(cg_words *words, cg_id node, cg_line_role role, const char *text,
                       const char *bold_text)
{
    if (*text || *bold_text)
        CG_PUSH(words->nodes[node].lines, (cg_label_line){role, cg_words_format(words, "%s", text),
                                                          cg_words_format(words, "%s", bold_text)});
}

cg_stroke cg_words_unseen_stroke(const cg_words *words, bool direct)
{
    if (words->is_thinned)
        return (cg_stroke){words->palette->line, 1.3, CG_DOTTED};
    return (cg_stroke){cg_rgb_blend(words->palette->line, words->palette->page, 0.45), 0.6,
                       direct ? CG_SOLID : CG_DASHED};
}
