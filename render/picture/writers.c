/* The call graph and the flame graph as SVG, and as PNG and PDF by way of librsvg's converter. */
#include "render/picture/flame/flame.h"
#include "render/picture/picture.h"
#include "render/text/home_folders.h"

enum { CONVERTER_SECONDS = 120 };

/* Without any font the converter draws empty boxes, and says nothing. It finds fonts through
 * fontconfig, so where that cannot be asked there is nothing to go by. */
static bool check_fonts(const cg_writing *writing)
{
    static const char *const command[] = {"fc-match", "--format=%{file}", "sans-serif", NULL};
    cg_buffer font = {0};
    cg_error ignored;
    bool has_none = cg_host_run(writing->host, &(cg_job){.name = command[0], .argv = command},
                                &font, &ignored) &&
                    !font.length;
    cg_buffer_free(&font);
    return !has_none || cg_fail(writing->err, NULL, 0,
                                "PNG and PDF need a font, and fontconfig finds none: install "
                                "fonts-liberation (Debian, Ubuntu), or write SVG");
}

/* Two pixels to a point stay sharp on a dense screen. */
static const char *const to_png[] = {"rsvg-convert", "--format=png", "--dpi-x=144", "--dpi-y=144",
                                     NULL};
static const char *const to_pdf[] = {"rsvg-convert", "--format=pdf", NULL};

/* The converter stamps a PDF with the current time, unless this variable gives it another. */
static const char *const fixed_date[] = {"SOURCE_DATE_EPOCH=0", NULL};

/* Passes the picture through `converter` if there is one. It has no XML declaration, which UTF-8
 * does not need, so a page can include it as it is. */
static bool deliver(const cg_writing *writing, const cg_buffer *svg, const char *const *converter,
                    FILE *out)
{
    cg_buffer converted = {0};
    bool ok = true;
    if (converter) {
        cg_job job = {.name = converter[0],
                      .argv = converter,
                      .if_missing = "PNG and PDF need it: install librsvg2-bin (Debian, Ubuntu), "
                                    "librsvg2-tools (Fedora) or librsvg (Homebrew), or write SVG",
                      .environment = getenv("SOURCE_DATE_EPOCH") ? NULL : fixed_date,
                      .input = cg_buffer_span(svg),
                      .cpu_seconds = CONVERTER_SECONDS};
        writing->host->progress("converting the picture", 0, 0);
        ok = cg_host_run(writing->host, &job, &converted, writing->err) && check_fonts(writing);
    }
    const cg_buffer *bytes = converter ? &converted : svg;
    if (ok)
        fwrite(cg_buffer_text(bytes), 1, bytes->length, out);
    cg_buffer_free(&converted);
    return ok;
}

static bool draw_without_homes(const cg_writing *writing,
                               bool (*draw)(const cg_writing *, cg_buffer *), cg_buffer *svg)
{
    cg_writing *published = cg_without_homes_new(writing);
    bool ok = draw(published, svg);
    cg_without_homes_free(published);
    return ok;
}

/* Draws the call graph, unless an earlier output has. */
static bool write_call_graph(const cg_writing *writing, const char *const *converter, FILE *out)
{
    cg_buffer own = {0};
    cg_buffer *svg = writing->picture ? writing->picture : &own;
    bool ok = (svg->length || draw_without_homes(writing, cg_picture_draw, svg)) &&
              deliver(writing, svg, converter, out);
    cg_buffer_free(&own);
    return ok;
}

static bool write_flame_graph(const cg_writing *writing, const char *const *converter, FILE *out)
{
    cg_buffer svg = {0};
    bool ok =
        draw_without_homes(writing, cg_flame_draw, &svg) && deliver(writing, &svg, converter, out);
    cg_buffer_free(&svg);
    return ok;
}

static bool write_svg(const cg_writing *writing, FILE *out)
{
    return write_call_graph(writing, NULL, out);
}

static bool write_png(const cg_writing *writing, FILE *out)
{
    return write_call_graph(writing, to_png, out);
}

static bool write_pdf(const cg_writing *writing, FILE *out)
{
    return write_call_graph(writing, to_pdf, out);
}

static bool write_flame_svg(const cg_writing *writing, FILE *out)
{
    return write_flame_graph(writing, NULL, out);
}

static bool write_flame_png(const cg_writing *writing, FILE *out)
{
    return write_flame_graph(writing, to_png, out);
}

static bool write_flame_pdf(const cg_writing *writing, FILE *out)
{
    return write_flame_graph(writing, to_pdf, out);
}

const cg_writer cg_svg_writer = {
    .name = "svg",
    .description = "a picture that fits a page",
    .write = write_svg,
};

const cg_writer cg_png_writer = {
    .name = "png",
    .description = "the same picture in pixels (needs rsvg-convert)",
    .is_binary = true,
    .write = write_png,
};

const cg_writer cg_pdf_writer = {
    .name = "pdf",
    .description = "the same picture for print (needs rsvg-convert)",
    .is_binary = true,
    .write = write_pdf,
};

const cg_writer cg_flame_writer = {
    .name = "flame",
    .alias = "flame.svg",
    .description = "a flame graph, from whole stacks",
    .write = write_flame_svg,
};

const cg_writer cg_flame_png_writer = {
    .name = "flame.png",
    .description = "the flame graph in pixels",
    .is_binary = true,
    .write = write_flame_png,
};

const cg_writer cg_flame_pdf_writer = {
    .name = "flame.pdf",
    .description = "the flame graph for print",
    .is_binary = true,
    .write = write_flame_pdf,
};
