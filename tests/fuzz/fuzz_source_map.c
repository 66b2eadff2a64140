/* From any bytes, through the parser of source maps, to the functions and paths that they name. */
#include "tests/fuzz/fuzz.h"

#include "formats/source_map/function_head.h"
#include "formats/source_map/map.h"
#include "formats/source_map/url.h"

static void follow_segment(const cg_source_map *map, const cg_map_segment *segment, cg_buffer *out)
{
    const cg_map_source *source = &map->sources.items[segment->source];
    cg_url_resolve(out, cg_pool_span(&map->texts, segment->name),
                   cg_pool_span(&map->texts, source->url));
    cg_js_text text = cg_js_text_new(cg_buffer_span(&source->content));
    const char *near = cg_js_text_at(&text, segment->original);
    if (near && cg_text_place_compare(cg_js_text_place(&text, near), segment->original) != 0)
        abort();
    const char *head = near ? cg_js_function_head(text.bytes, near, out) : NULL;
    if (near)
        cg_js_parameters_before(text.bytes, near);
    if (head)
        cg_js_text_place(&text, head);
    free(text.marks.items);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    enum { MOST_SEGMENTS = 50 };
    cg_span bytes = {(const char *)data, size};
    cg_buffer out = {0};
    cg_url_add_data(&out, cg_url_of_map(bytes));
    if (size)
        cg_js_function_head(bytes, bytes.data + size / 2, &out);

    cg_source_map map = {0};
    cg_error err = {0};
    cg_input *input = cg_input_open_bytes("(memory)", bytes);
    bool ok = cg_source_map_read(&map, input, &err);
    if (!ok && !err.message[0])
        abort();
    for (size_t i = 0; ok && i < CG_MIN(map.segments.count, MOST_SEGMENTS); i++) {
        const cg_map_segment *segment = cg_source_map_find(&map, map.segments.items[i].generated);
        if (segment)
            follow_segment(&map, segment, &out);
    }
    cg_input_close(input);
    cg_source_map_free(&map);
    cg_buffer_free(&out);
    return 0;
}
