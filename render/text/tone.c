#include "render/text/tone.h"

cg_tone cg_tone_of_cost(double percent)
{
    if (percent >= 10)
        return CG_TONE_HOT;
    if (percent >= 2)
        return CG_TONE_WARM;
    return percent > 0 ? CG_TONE_PLAIN : CG_TONE_FAINT;
}

cg_tone cg_tone_of_change(double percent, bool significant)
{
    if (!significant || percent == 0)
        return CG_TONE_FAINT;
    return percent > 0 ? CG_TONE_HOT : CG_TONE_COOL;
}

void cg_tone_add(cg_buffer *out, cg_tone tone, cg_span text)
{
    static const char *const codes[] = {[CG_TONE_FAINT] = "2",
                                        [CG_TONE_STRONG] = "1",
                                        [CG_TONE_WARM] = "33",
                                        [CG_TONE_HOT] = "1;31",
                                        [CG_TONE_COOL] = "36"};
    bool is_marked = codes[tone] && text.length;
    if (is_marked)
        cg_buffer_format(out, "\033[%sm", codes[tone]);
    cg_buffer_add(out, text);
    if (is_marked)
        cg_buffer_add_text(out, "\033[m");
}
