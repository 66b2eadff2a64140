#include "formats/names/address.h"

#include "formats/input/hex.h"

static size_t count_hex_digits(cg_span text)
{
    size_t count = 0;
    while (count < text.length && cg_is_hex(text.data[count]))
        count++;
    return count;
}

bool cg_name_take_code_address(cg_span *name)
{
    enum { FEWEST_DIGITS = 8 };
    cg_span text = *name, symbol, digits;
    /* The leading zero tells an address from the argument of a template. */
    if (!cg_span_take_suffix(&text, ">") || !cg_span_cut_last(text, "<", &symbol, &digits) ||
        !symbol.length || digits.length < FEWEST_DIGITS || digits.data[0] != '0' ||
        count_hex_digits(digits) != digits.length)
        return false;
    *name = symbol;
    return true;
}

cg_span cg_name_without_object_addresses(cg_span name, cg_buffer *scratch)
{
    enum { FEWEST_DIGITS = 6 };
    if (!cg_span_has(name, '>'))
        return name;
    cg_span rest = name, before, after;
    const char *uncopied = name.data;
    for (; cg_span_cut(rest, "0x", &before, &after); rest = after) {
        size_t digits = count_hex_digits(after);
        after = cg_span_from(after, digits);
        if (digits >= FEWEST_DIGITS && after.length && cg_is_one_of(after.data[0], ">,") &&
            (cg_span_take_suffix(&before, " at ") || cg_span_take_suffix(&before, ":"))) {
            cg_buffer_add(scratch, cg_span_between(uncopied, cg_span_end(before)));
            uncopied = after.data;
        }
    }
    if (uncopied == name.data)
        return name;
    cg_buffer_add(scratch, cg_span_between(uncopied, cg_span_end(name)));
    return cg_buffer_span(scratch);
}
