/* render/text/tone.h: emphasis in a terminal's own colours, which suit its background. */
#ifndef CG_TONE_H
#define CG_TONE_H

#include "cg/base/buffer.h"

typedef enum {
    CG_TONE_PLAIN,
    CG_TONE_FAINT,
    CG_TONE_STRONG,
    CG_TONE_WARM,
    CG_TONE_HOT,
    CG_TONE_COOL
} cg_tone;

/* Returns the tone for a self cost, given in percent of the total. */
cg_tone cg_tone_of_cost(double percent);
cg_tone cg_tone_of_change(double percent, bool significant);

/* Appends clean text between the escape sequences of its tone. */
void cg_tone_add(cg_buffer *out, cg_tone tone, cg_span text);

#endif
