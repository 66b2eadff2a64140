#include "render/registry.h"

#include <strings.h>

extern const cg_writer cg_table_writer, cg_source_writer, cg_callers_writer, cg_tree_writer,
    cg_dot_writer, cg_svg_writer, cg_png_writer, cg_pdf_writer, cg_flame_writer,
    cg_flame_png_writer, cg_flame_pdf_writer, cg_html_writer, cg_graphml_writer, cg_json_writer,
    cg_markdown_writer, cg_folded_writer, cg_callgrind_writer, cg_pprof_writer,
    cg_picture_dot_writer, cg_mermaid_writer;

static const cg_writer *const writers[] = {
    &cg_table_writer,       &cg_source_writer,  &cg_callers_writer,   &cg_tree_writer,
    &cg_dot_writer,         &cg_svg_writer,     &cg_png_writer,       &cg_pdf_writer,
    &cg_picture_dot_writer, &cg_mermaid_writer, &cg_flame_writer,     &cg_flame_png_writer,
    &cg_flame_pdf_writer,   &cg_html_writer,    &cg_graphml_writer,   &cg_json_writer,
    &cg_markdown_writer,    &cg_folded_writer,  &cg_callgrind_writer, &cg_pprof_writer,
};

const cg_writer *cg_writer_at(size_t index)
{
    return index < CG_COUNT(writers) ? writers[index] : NULL;
}

const cg_writer *cg_writer_named(const char *name)
{
    const cg_writer *writer;
    for (size_t i = 0; (writer = cg_writer_at(i)); i++) {
        if (strcasecmp(writer->name, name) == 0 ||
            (writer->alias && strcasecmp(writer->alias, name) == 0))
            break;
    }
    return writer;
}
