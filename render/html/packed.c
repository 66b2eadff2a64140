#include "render/html/packed.h"

/* Writes a number in base 32, the lowest digit first. Every digit but the last is taken from the
 * second half of the alphabet. */
static void pack_number(cg_buffer *out, uint64_t number)
{
    static const char alphabet[] =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";
    for (; number >= 32; number /= 32)
        cg_buffer_add_char(out, alphabet[32 + number % 32]);
    cg_buffer_add_char(out, alphabet[number]);
}

/* A record is the number of children, a bit for each of the four costs that is not 0, and then
 * those costs. */
void cg_packed_add_record(cg_packed_tree *tree, size_t children, cg_call_cost self,
                          cg_call_cost hidden)
{
    const cg_cost costs[] = {self.after, self.before, hidden.after, hidden.before};
    uint64_t summary = (uint64_t)children << CG_COUNT(costs);
    for (size_t i = 0; i < CG_COUNT(costs); i++)
        summary |= costs[i] ? 1U << i : 0;
    pack_number(&tree->text, summary);
    for (size_t i = 0; i < CG_COUNT(costs); i++) {
        if (costs[i])
            pack_number(&tree->text, costs[i]);
    }
    tree->count++;
}

void cg_packed_add_key(cg_packed_tree *tree, uint64_t key)
{
    pack_number(&tree->text, key);
}

void cg_packed_finish(cg_packed_tree *tree, cg_json_text *json)
{
    cg_json_add_count(json, "count", tree->count);
    cg_json_add_text(json, "packed", cg_buffer_text(&tree->text));
    cg_buffer_free(&tree->text);
}

cg_call_cost cg_cost_outside_children(const cg_call_tree *tree, cg_id frame)
{
    const cg_call_frame *frames = tree->items;
    cg_call_cost cost = frames[frame].total;
    for (cg_id child = frames[frame].first_child; child != CG_NONE;
         child = frames[child].next_sibling)
        cost = cg_cost_without(cost, frames[child].total);
    return cost;
}
