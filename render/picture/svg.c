/* The picture as SVG, and as PNG and PDF by way of librsvg's converter. */
#include "render/picture/picture.h"

enum { CONVERTER_SECONDS = 120 };

static bool send(bool ok, cg_buffer *bytes, FILE *out)
{
    if (ok)
        fwrite(cg_buffer_text(bytes), 1, bytes->length, out);
    cg_buffer_free(bytes);
    return ok;
}

/* It has no XML declaration, which UTF-8 does not need, so a page can include the file as it is. */
static bool write_svg(const cg_writing *writing, FILE *out)
{
    cg_buffer svg = {0};
    return send(cg_picture_draw(writing, &svg), &svg, out);
}

static bool convert(const cg_writing *writing, const char *const *command, FILE *out)
{
    cg_buffer svg = {0}, converted = {0};
    bool ok = cg_picture_draw(writing, &svg);
    if (ok) {
        cg_job job = {.name = command[0],
                      .argv = command,
                      .if_missing = "PNG and PDF need it: install librsvg2-bin (Debian, Ubuntu), "
                                    "librsvg2-tools (Fedora) or librsvg (Homebrew), or write SVG",
                      .input = cg_buffer_span(&svg),
                      .cpu_seconds = CONVERTER_SECONDS};
        writing->host->progress("converting the picture", 0, 0);
        ok = cg_host_run(writing->host, &job, &converted, writing->err);
    }
    cg_buffer_free(&svg);
    return send(ok, &converted, out);
}

/* Two pixels to a point stay sharp on a dense screen. */
static bool write_png(const cg_writing *writing, FILE *out)
{
    static const char *const command[] = {"rsvg-convert", "--format=png", "--dpi-x=144",
                                          "--dpi-y=144", NULL};
    return convert(writing, command, out);
}

static bool write_pdf(const cg_writing *writing, FILE *out)
{
    static const char *const command[] = {"rsvg-convert", "--format=pdf", NULL};
    return convert(writing, command, out);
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
