#include "render/text/link.h"

#include <inttypes.h>

/* Bytes in `also_kept` are not encoded. A file's path keeps its slashes that way, so that it can
 * follow a repository's URL. */
static void add_percent_encoded(cg_buffer *out, const char *text, const char *also_kept)
{
    for (; *text; text++) {
        if (cg_is_letter(*text) || cg_is_digit(*text) || strchr("-._~", *text) ||
            strchr(also_kept, *text))
            cg_buffer_add_char(out, *text);
        else
            cg_buffer_format(out, "%%%02X", (unsigned char)*text);
    }
}

bool cg_link_expand(cg_buffer *out, const char *template, const cg_node *node)
{
    for (cg_span rest = cg_span_of(template); rest.length;) {
        if (cg_span_take(&rest, "{name}")) {
            add_percent_encoded(out, node->name, "");
        } else if (cg_span_take(&rest, "{line}")) {
            cg_buffer_format(out, "%" PRIu32, CG_MAX(node->line, 1));
        } else if (cg_span_take(&rest, "{file}")) {
            if (!node->file)
                return false;
            /* A URL that starts with two slashes would let the profile choose the host. */
            const char *file = cg_node_source(node).file;
            while (file[0] == '/' && (file[1] == '/' || cg_span_is(cg_buffer_span(out), "/")))
                file++;
            add_percent_encoded(out, file, "/");
        } else {
            cg_buffer_add_char(out, rest.data[0]);
            rest = cg_span_from(rest, 1);
        }
    }
    return true;
}
