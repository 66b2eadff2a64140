#include "render/picture/words/parts.h"

#include "cg/names/parts.h"

static const double WHOLE_NUMBERS_FROM_PERCENT = 9.95;

int cg_figures_decimals(const cg_style *style, double percent)
{
    return style->has_precision || fabs(percent) < WHOLE_NUMBERS_FROM_PERCENT ? style->precision
                                                                              : 0;
}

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

const char *cg_words_plural(cg_words *words, const char *noun)
{
    cg_span stem = cg_span_of(noun);
    if (!cg_span_ends(stem, "ey") && cg_span_take_suffix(&stem, "y"))
        return cg_words_format(words, "%.*sies", (int)stem.length, noun);
    return cg_words_format(words, "%s%s", noun, cg_span_ends(stem, "s") ? "es" : "s");
}

const cg_cause *cg_words_first_cause(const cg_graph *graph, const bool *shown)
{
    const cg_comparison *comparison = graph->comparison;
    for (size_t i = 0; comparison && i < comparison->causes.count; i++) {
        if (shown[comparison->causes.items[i].node])
            return &comparison->causes.items[i];
    }
    return NULL;
}

const cg_cause *cg_words_cause_at(const cg_words *words, cg_id box)
{
    const cg_comparison *comparison = words->graph->comparison;
    for (size_t i = 0; comparison && i < comparison->causes.count; i++) {
        if (comparison->causes.items[i].node == cg_words_box(words, box)->node)
            return &comparison->causes.items[i];
    }
    return NULL;
}

bool cg_words_is_idle(const cg_words *words, cg_id box)
{
    return words->style->numbers && words->graph->total && cg_words_box(words, box)->stack == 0;
}

bool cg_words_is_unseen(const cg_words *words, const cg_arrow *arrow)
{
    if (!words->graph->flows || !words->graph->has_stack || !words->style->numbers)
        return false;
    return words->diagram->is_thinned ? cg_words_is_idle(words, arrow->to)
                                      : arrow->percent < CG_NEGLIGIBLE_PERCENT;
}

cg_stroke cg_words_unseen_stroke(const cg_words *words, bool direct)
{
    if (words->diagram->is_thinned)
        return (cg_stroke){words->palette->line, 1.3, CG_DOTTED};
    return (cg_stroke){cg_rgb_blend(words->palette->line, words->palette->page, 0.45), 0.6,
                       direct ? CG_SOLID : CG_DASHED};
}

cg_span cg_words_short_path(const char *path)
{
    cg_span whole = cg_span_of(path), base = cg_span_base_name(whole);
    if (cg_span_take(&base, "<frozen ") && cg_span_take_suffix(&base, ">"))
        return base;
    cg_span folder = cg_folder_of_entry_file(whole);
    if (!folder.length)
        return base;
    return cg_span_is(base, "__init__.py") ? folder
                                           : cg_span_between(folder.data, cg_span_end(whole));
}
