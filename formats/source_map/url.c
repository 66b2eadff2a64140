#include "formats/source_map/url.h"

#include "cg/names/private.h"
#include "formats/input/hex.h"
#include "formats/names/v8.h"
#include "formats/source_map/base64.h"

/* Removes and returns the part that .. cannot climb out of: "http://host/", "/", "C:/" or none. */
static cg_span take_top(cg_span *path)
{
    cg_span whole = *path, scheme, rest, host;
    if (cg_span_cut(*path, "://", &scheme, &rest) && !cg_span_has(scheme, '/'))
        cg_span_cut(rest, "/", &host, path);
    else if (path->length > 2 && path->data[1] == ':' && path->data[2] == '/')
        *path = cg_span_from(*path, strlen("C:/"));
    else
        cg_span_take(path, "/");
    return (cg_span){whole.data, whole.length - path->length};
}

static void add_without_dots(cg_buffer *out, cg_span path)
{
    cg_span top = take_top(&path), folder;
    cg_buffer_add(out, top);
    size_t fixed = out->length;
    while (cg_span_cut(path, "/", &folder, &path)) {
        bool is_up = cg_span_is(folder, "..");
        if (is_up && out->length > fixed) {
            cg_span so_far = {out->data + fixed, out->length - fixed - 1};
            cg_buffer_truncate(out, fixed + so_far.length - cg_span_base_name(so_far).length);
        } else if (is_up && !top.length) {
            cg_buffer_add_text(out, "../");
            fixed = out->length;
        } else if (!is_up && folder.length && !cg_span_is(folder, ".")) {
            cg_buffer_add(out, folder);
            cg_buffer_add_char(out, '/');
        }
    }
    cg_buffer_add(out, path);
}

/* The project's name, which follows the scheme, has two parts if it is a scoped package's. */
static bool take_bundler_prefix(cg_span *url)
{
    cg_span part;
    if (!cg_span_take(url, "webpack://") && !cg_span_take(url, "turbopack://"))
        return false;
    if (cg_span_starts(*url, "@"))
        cg_span_cut(*url, "/", &part, url);
    cg_span_cut(*url, "/", &part, url);
    cg_span_take(url, "[project]/");
    return true;
}

void cg_url_resolve(cg_buffer *out, cg_span base, cg_span reference)
{
    cg_buffer public = {0}, path = {0};
    cg_add_public_path(&public, reference);
    cg_span url = cg_buffer_span(&public), rest = url, query;
    bool is_absolute = take_top(&rest).length > 1;
    if (cg_span_starts(url, "file:///")) {
        cg_path_of_url(url, &path);
    } else {
        take_bundler_prefix(&url);
        cg_span_cut(url, "?", &url, &query);
        if (!is_absolute && cg_span_take(&url, "/"))
            cg_buffer_add(&path, cg_span_find(base, "://") ? take_top(&base) : cg_span_of("/"));
        else if (!is_absolute)
            cg_buffer_add(&path,
                          (cg_span){base.data, base.length - cg_span_base_name(base).length});
        cg_percent_decode(&path, url);
    }
    for (size_t i = 0; i < path.length; i++)
        path.data[i] = (char)(path.data[i] == '\\' ? '/' : path.data[i]);
    add_without_dots(out, cg_buffer_span(&path));
    cg_buffer_free(&public);
    cg_buffer_free(&path);
}

/* The comment counts only if nothing but other comments follows it. Elsewhere, its words are a
 * string in a tool that writes maps, or are left over from one of a bundle's parts. */
cg_span cg_url_of_map(cg_span script)
{
    static const char key[] = "# sourceMappingURL=";
    for (script = cg_span_trim(script); script.length; script = cg_span_trim(script)) {
        cg_span line = script, before = {0}, opening, url;
        cg_span_cut_last(script, "\n", &before, &line);
        if (cg_span_cut(line, key, &opening, &url) &&
            (cg_span_ends(opening, "//") || cg_span_ends(opening, "/*")))
            return cg_span_take_word(&url);
        if (!cg_span_starts(cg_span_trim(line), "//"))
            break;
        script = before;
    }
    return (cg_span){0};
}

static void add_base64(cg_buffer *out, cg_span digits)
{
    uint32_t bits = 0, count = 0;
    for (size_t i = 0; i < digits.length && cg_base64_value(digits.data[i]) >= 0; i++) {
        bits = bits << 6 | (uint32_t)cg_base64_value(digits.data[i]);
        count += 6;
        if (count >= 8) {
            count -= 8;
            cg_buffer_add_char(out, (char)(bits >> count));
        }
    }
}

bool cg_url_add_data(cg_buffer *out, cg_span url)
{
    cg_span type, data;
    if (!cg_span_starts(url, "data:") || !cg_span_cut(url, ",", &type, &data))
        return false;
    if (cg_span_ends(type, ";base64"))
        add_base64(out, data);
    else
        cg_percent_decode(out, data);
    return true;
}
