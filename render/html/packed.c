#include "render/html/packed.h"

/* Writes a number in base 32, the lowest digit first. Every digit but the last is taken from the
 * second half of the alphabet. */
void cg_pack_number(cg_buffer *out, uint64_t number)
{
    static const char alphabet[] =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";
    for (; number >= 32; number /= 32)
        cg_buffer_add_char(out, alphabet[32 + number % 32]);
    cg_buffer_add_char(out, alphabet[number]);
}

/* Twice the distance, plus 1 for a step back. */
void cg_pack_step(cg_buffer *out, cg_id from, cg_id to)
{
    cg_pack_number(out, to >= from ? 2 * (uint64_t)(to - from) : 2 * (uint64_t)(from - to) + 1);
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
    cg_pack_number(&tree->text, summary);
    for (size_t i = 0; i < CG_COUNT(costs); i++) {
        if (costs[i])
            cg_pack_number(&tree->text, costs[i]);
    }
    tree->count++;
}

/* A key that is new under its parent's gets the next free place, and is then spelled out. */
void cg_packed_add_key(cg_packed_tree *tree, cg_id parent_key, cg_id key)
{
    cg_id pair = cg_numbering_add(&tree->pairs, cg_pair(parent_key, key));
    if (pair < tree->ranks.count) {
        cg_pack_number(&tree->text, tree->ranks.items[pair]);
        return;
    }
    while (tree->children.count <= parent_key)
        CG_PUSH(tree->children, 0);
    cg_id rank = tree->children.items[parent_key]++;
    CG_PUSH(tree->ranks, rank);
    cg_pack_number(&tree->text, rank);
    cg_pack_number(&tree->text, key);
}

void cg_packed_add_to_json(cg_packed_tree *tree, cg_json_text *json)
{
    cg_json_add_count(json, "count", tree->count);
    cg_json_add_text(json, "packed", cg_buffer_text(&tree->text));
}

void cg_packed_free(cg_packed_tree *tree)
{
    cg_buffer_free(&tree->text);
    cg_numbering_free(&tree->pairs);
    free(tree->ranks.items);
    free(tree->children.items);
}
