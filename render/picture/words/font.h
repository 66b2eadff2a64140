/* render/picture/words/font.h: how wide text is in Arial, whatever fonts this machine has. */
#ifndef CG_PICTURE_FONT_H
#define CG_PICTURE_FONT_H

#include "cg/base/buffer.h"

/* All these fonts except the generic sans-serif have the same character widths. */
#define CG_FONT_FAMILY "Arial,'Liberation Sans',Arimo,Helvetica,sans-serif"

#define CG_ELLIPSIS "\xe2\x80\xa6"
#define CG_SEPARATOR " \xc2\xb7 "
#define CG_ARROW " \xe2\x86\x92 "
#define CG_AT_LEAST "\xe2\x89\xa5"
#define CG_UP "\xe2\x96\xb2"
#define CG_DOWN "\xe2\x96\xbc"

typedef struct {
    double size_pt;
    bool bold; /* italics change no width */
} cg_font;

#define CG_TITLE_FONT ((cg_font){15, true})
#define CG_NAME_FONT ((cg_font){12, false})
#define CG_SUMMARY_FONT ((cg_font){11, false})
#define CG_DETAIL_FONT ((cg_font){10.5, false})
#define CG_CLUSTER_FONT ((cg_font){10.5, true})
#define CG_SMALL_FONT ((cg_font){10, false})

/* The width of valid UTF-8 text, in points. It errs on the wide side for scripts that Arial
 * lacks. */
double cg_font_width(cg_font font, cg_span text);

/* The longest start, or end, that is at most so wide and splits no character. */
cg_span cg_font_head(cg_font font, cg_span text, double width_pt);
cg_span cg_font_tail(cg_font font, cg_span text, double width_pt);

/* Appends the text, with an ellipsis for its middle if it is too wide. */
void cg_font_add_fitted(cg_buffer *out, cg_font font, cg_span text, double width_pt);

#endif
