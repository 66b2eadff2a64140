#include "formats/cpuprofile/skim.h"

enum { LONGEST_FRAME = 4096, MOST_DIGITS = 18 };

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

static inline bool take_number(cg_span *rest, uint64_t *number)
{
    size_t length = 0, most = CG_MIN(rest->length, MOST_DIGITS);
    uint64_t value = 0;
    for (; length < most && cg_is_digit(rest->data[length]); length++)
        value = value * 10 + (uint64_t)(rest->data[length] - '0');
    bool valid = length == 1 || (length && rest->data[0] != '0');
    *rest = cg_span_from(*rest, length);
    *number = value;
    return valid;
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
        if (!take_number(rest, &link.id))
            return false;
        CG_PUSH(file->links, link);
    } while (take(rest, ","));
    return take(rest, "]");
}

static bool skip_ticks(cg_span *rest)
{
    uint64_t number;
    do {
        if (!take(rest, "{\"line\":") || !take_number(rest, &number) ||
            !take(rest, ",\"ticks\":") || !take_number(rest, &number) || !take(rest, "}"))
            return false;
    } while (take(rest, ","));
    return take(rest, "]");
}

static bool take_node(cg_span *rest, cg_v8_file *file, cg_v8_node *node, cg_span *frame)
{
    return take(rest, "{\"id\":") && take_number(rest, &node->id) &&
           take(rest, ",\"callFrame\":{") && take_frame(rest, frame) &&
           take(rest, ",\"hitCount\":") && take_number(rest, &node->hits) &&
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
