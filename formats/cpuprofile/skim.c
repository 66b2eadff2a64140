#include "formats/cpuprofile/skim.h"

#include "formats/input/json.h"

enum { LONGEST_FRAME = 4096 };

void cg_v8_skimmer_free(cg_v8_skimmer *skimmer)
{
    cg_pool_free(&skimmer->frames);
    free(skimmer->first_nodes.items);
}

/* Inlined, so that each literal is compared in a word or two. */
static inline __attribute__((always_inline)) bool take(cg_span *rest, const char *literal)
{
    size_t length = strlen(literal);
    if (rest->length < length || memcmp(rest->data, literal, length) != 0)
        return false;
    *rest = (cg_span){rest->data + length, rest->length - length};
    return true;
}

static bool take_frame(cg_span *rest, cg_span *frame)
{
    const char *close = memchr(rest->data, '}', CG_MIN(rest->length, LONGEST_FRAME));
    if (!close)
        return false;
    *frame = cg_span_between(rest->data, close);
    *rest = cg_span_from(*rest, frame->length + 1);
    return true;
}

static bool take_children(cg_span *rest, cg_v8_file *file)
{
    cg_v8_link link = {.node = (cg_id)file->nodes.count};
    if (take(rest, "]"))
        return true;
    do {
        if (!cg_json_take_count(rest, &link.id))
            return false;
        CG_PUSH(file->links, link);
    } while (take(rest, ","));
    return take(rest, "]");
}

static bool skip_ticks(cg_span *rest)
{
    uint64_t number;
    do {
        if (!take(rest, "{\"line\":") || !cg_json_take_count(rest, &number) ||
            !take(rest, ",\"ticks\":") || !cg_json_take_count(rest, &number) || !take(rest, "}"))
            return false;
    } while (take(rest, ","));
    return take(rest, "]");
}

static bool take_node(cg_span *rest, cg_v8_file *file, cg_v8_node *node, cg_span *frame)
{
    return take(rest, "{\"id\":") && cg_json_take_count(rest, &node->id) &&
           take(rest, ",\"callFrame\":{") && take_frame(rest, frame) &&
           take(rest, ",\"hitCount\":") && cg_json_take_count(rest, &node->hits) &&
           (!take(rest, ",\"children\":[") || take_children(rest, file)) &&
           (!take(rest, ",\"positionTicks\":[") || skip_ticks(rest)) && take(rest, "},");
}

/* CG_NONE for a new spelling, which the parser is about to read as the next node's. */
static cg_id function_of(cg_v8_skimmer *skimmer, const cg_v8_file *file, cg_span frame)
{
    cg_id known = cg_pool_find(&skimmer->frames, frame);
    if (known < skimmer->first_nodes.count)
        return file->nodes.items[skimmer->first_nodes.items[known]].function;
    if (!memchr(frame.data, '{',
                frame.length)) { /* else the brace may have closed something else */
        cg_pool_add(&skimmer->frames, frame);
        CG_PUSH(skimmer->first_nodes, (cg_id)file->nodes.count);
    }
    return CG_NONE;
}

size_t cg_v8_skim(cg_v8_skimmer *skimmer, cg_v8_file *file, cg_span rest, uint64_t offset)
{
    for (const char *start = rest.data;;) {
        size_t done = (size_t)(rest.data - start), old_links = file->links.count;
        cg_v8_node node = {.offset = offset + done, .parent = CG_NONE};
        cg_span frame;
        if (!take_node(&rest, file, &node, &frame) ||
            (node.function = function_of(skimmer, file, frame)) == CG_NONE) {
            file->links.count = old_links;
            return done;
        }
        CG_PUSH(file->nodes, node);
    }
}
