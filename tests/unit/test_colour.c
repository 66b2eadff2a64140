/* Every ramp keeps its text readable, by the WCAG's measure of contrast. */
#include <math.h>

#include "render/text/colour.h"
#include "tests/unit/test.h"

static const cg_style styles[] = {{.theme = CG_THEME_LIGHT},
                                  {.theme = CG_THEME_DARK},
                                  {.theme = CG_THEME_LIGHT, .gray = true},
                                  {.theme = CG_THEME_DARK, .gray = true}};

static double linear(cg_rgb channel)
{
    double value = (channel & 0xff) / 255.0;
    return value <= 0.04045 ? value / 12.92 : pow((value + 0.055) / 1.055, 2.4);
}

static double luminance(cg_rgb colour)
{
    return 0.2126 * linear(colour >> 16) + 0.7152 * linear(colour >> 8) + 0.0722 * linear(colour);
}

static double contrast(cg_rgb a, cg_rgb b)
{
    return (fmax(luminance(a), luminance(b)) + 0.05) / (fmin(luminance(a), luminance(b)) + 0.05);
}

TEST(text_is_readable_on_every_fill)
{
    for (size_t i = 0; i < CG_COUNT(styles); i++) {
        const cg_palette *palette = cg_palette_of(&styles[i]);
        for (int percent = -110; percent <= 110; percent++) {
            CU_ASSERT(contrast(palette->text, cg_palette_shade(palette, percent)) >= 4.5);
            CU_ASSERT(contrast(palette->text, cg_palette_shade_change(palette, percent, 0)) >= 4.5);
            CU_ASSERT(contrast(palette->text, cg_palette_shade_change(palette, 0, percent)) >= 4.5);
        }
    }
}

TEST(legend_and_lines_stand_out_from_the_page)
{
    for (size_t i = 0; i < CG_COUNT(styles); i++) {
        const cg_palette *palette = cg_palette_of(&styles[i]);
        CU_ASSERT(contrast(palette->page_text, palette->page) >= 7);
        CU_ASSERT(contrast(palette->line, palette->page) >= 3);
        CU_ASSERT(contrast(palette->hot_line, palette->page) >= 4.5);
        CU_ASSERT(contrast(palette->shrunk_line, palette->page) >= 4.5);
    }
}

TEST(gray_fills_are_pure_and_darker_for_more)
{
    for (size_t i = 2; i < CG_COUNT(styles); i++) {
        const cg_palette *palette = cg_palette_of(&styles[i]);
        for (int percent = 5; percent <= 100; percent += 5) {
            cg_rgb fill = cg_palette_shade(palette, percent);
            cg_rgb change = cg_palette_shade_change(palette, -percent, 0);
            ASSERT_NUMBER(fill, (fill & 0xff) * UINT64_C(0x010101));
            ASSERT_NUMBER(change, (change & 0xff) * UINT64_C(0x010101));
            CU_ASSERT(fill < cg_palette_shade(palette, percent - 5));
        }
    }
}

/* Red-green colour blindness keeps the axis from blue to yellow. */
TEST(growth_and_shrinking_differ_in_blue)
{
    for (size_t i = 0; i < 2; i++) {
        const cg_palette *palette = cg_palette_of(&styles[i]);
        cg_rgb grown = cg_palette_shade_change(palette, 10, 0);
        cg_rgb shrunk = cg_palette_shade_change(palette, -10, 0);
        CU_ASSERT((grown & 0xff) + 40 < grown >> 16);
        CU_ASSERT((shrunk & 0xff) > (shrunk >> 16) + 40);
        ASSERT_NUMBER(cg_palette_shade_change(palette, 0, 0), palette->unchanged);
    }
}
