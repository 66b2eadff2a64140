#include "formats/names/v8.h"

#include "formats/input/hex.h"
#include "formats/names/frame.h"

cg_span cg_path_of_url(cg_span url, cg_buffer *path)
{
    if (!cg_span_starts(url, "file:///"))
        return url;
    url = cg_span_from(url, strlen("file://"));
    if (url.length > 3 && url.data[2] == ':' && url.data[3] == '/')
        url = cg_span_from(url, 1);
    cg_span removed;
    cg_span_cut(url, "#", &url, &removed);
    cg_span_cut(url, "?", &url, &removed);
    cg_buffer_truncate(path, 0);
    cg_percent_decode(path, url);
    return cg_buffer_span(path);
}

cg_id cg_v8_master(cg_reading *reading, cg_span name, cg_span url, uint32_t line, uint32_t column)
{
    cg_function function = {
        .name = name, .file = url, .variant = cg_pair(line, column), .line = line};
    /* A function without a source position is native code, or one of V8's states, such as (garbage
     * collector). */
    function.library = (!url.length && !line) || cg_span_starts(url, "node:");
    cg_buffer path = {0}, anonymous = {0};
    if (!reading->options->raw_names)
        function.file = cg_path_of_url(url, &path);
    if (!name.length || cg_span_is(name, "(anonymous function)"))
        cg_frame_name_anonymous(reading, &function, column, &anonymous);
    cg_id master = cg_reading_master(reading, function);
    cg_buffer_free(&path);
    cg_buffer_free(&anonymous);
    return master;
}
