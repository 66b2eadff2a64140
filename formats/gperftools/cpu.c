/* gperftools' CPU profiles, as its cpuprofile-fileformat.html describes them. They consist of words
 * of the profiled program's size and byte order:
 *
 *     0 3 0 PERIOD 0                 the header; the period is in microseconds
 *     COUNT DEPTH ADDRESS...         any number of records, from the innermost frame
 *     0 1 0                          the end, which the memory map follows as text */
#include <inttypes.h>

#include "formats/gperftools/gperftools.h"

enum { HEADER_WORDS = 5, PERIOD_WORD = 3 };
enum { SAMPLES, CPU_TIME };

typedef struct {
    size_t bytes;
    bool is_big_endian;
} word_form;

static uint64_t word_at(cg_span words, size_t index, word_form form)
{
    const unsigned char *bytes = (const unsigned char *)words.data + index * form.bytes;
    uint64_t word = 0;
    for (size_t i = 0; i < form.bytes; i++)
        word = word << 8 | bytes[form.is_big_endian ? i : form.bytes - 1 - i];
    return word;
}

static bool find_form(cg_span head, word_form *form)
{
    static const word_form forms[] = {{8, false}, {4, false}, {8, true}, {4, true}};
    for (size_t i = 0; i < CG_COUNT(forms); i++) {
        *form = forms[i];
        if (head.length >= 2 * form->bytes && word_at(head, 0, *form) == 0 &&
            word_at(head, 1, *form) == HEADER_WORDS - 2)
            return true;
    }
    return false;
}

bool cg_gperftools_is_cpu(cg_span head)
{
    return find_form(head, &(word_form){0});
}

static bool read_header(cg_reading *reading, word_form form, uint64_t *period_ns)
{
    cg_span header = cg_input_take(reading->input, HEADER_WORDS * form.bytes);
    if (header.length < HEADER_WORDS * form.bytes)
        return cg_reading_fail_at_byte(reading, header.length, "the file ends within its header");
    uint64_t version = word_at(header, 2, form), period_us = word_at(header, PERIOD_WORD, form);
    if (version)
        return cg_reading_fail_at_byte(reading, 2 * form.bytes,
                                       "expected version 0, found %" PRIu64, version);
    if (!period_us || period_us > UINT32_MAX)
        return cg_reading_fail_at_byte(reading, PERIOD_WORD * form.bytes,
                                       "expected a sampling period, found %" PRIu64, period_us);
    *period_ns = 1000 * period_us;
    cg_profile *profile = reading->profile;
    cg_profile_metric(profile, cg_span_of("samples"), cg_span_of("count"));
    profile->default_metric = cg_profile_metric(profile, cg_span_of("cpu"), cg_span_of("ns"));
    profile->metrics.items[SAMPLES].samples = profile->metrics.items[CPU_TIME].samples = SAMPLES;
    return true;
}

/* The first address comes from the signal's context, and the others from an unwinder. Some
 * unwinders start in the signal handler, and so give the first address again. Returns the index
 * after that.
 *
 * pprof instead removes the second frame if all samples share it, which also removes the only
 * caller of a hot function. */
static size_t find_first_caller(cg_span stack, word_form form)
{
    enum { MOST_HANDLER_FRAMES = 2 };
    size_t depth = stack.length / form.bytes;
    for (size_t i = 1; i < depth && i <= 1 + MOST_HANDLER_FRAMES; i++) {
        if (word_at(stack, i, form) == word_at(stack, 0, form))
            return i + 1;
    }
    return 1;
}

static bool add_record(cg_dump *dump, cg_span stack, word_form form, uint64_t count,
                       uint64_t period_ns)
{
    cg_dump_costs costs = {.of[SAMPLES] = count};
    if (__builtin_mul_overflow(count, period_ns, &costs.of[CPU_TIME]))
        return cg_reading_fail_at_byte(dump->samples.reading, dump->samples.byte, CG_COST_OVERFLOW);
    cg_dump_start_stack(dump);
    bool ok = !stack.length || cg_dump_add_address(dump, word_at(stack, 0, form), false);
    for (size_t i = find_first_caller(stack, form); ok && i < stack.length / form.bytes; i++)
        ok = cg_dump_add_address(dump, word_at(stack, i, form), true);
    return ok && cg_dump_charge(dump, (cg_span){0}, costs);
}

bool cg_gperftools_read_cpu(cg_dump *dump)
{
    cg_reading *reading = dump->samples.reading;
    word_form form;
    uint64_t period_ns = 0;
    if (!find_form(cg_input_head(reading->input), &form) || !read_header(reading, form, &period_ns))
        return false;
    for (;;) {
        dump->samples.byte = cg_input_offset(reading->input);
        cg_span start = cg_input_take(reading->input, 2 * form.bytes);
        if (start.length < 2 * form.bytes)
            break;
        uint64_t count = word_at(start, 0, form), depth = word_at(start, 1, form);
        if (!cg_samples_allow_depth(&dump->samples, (size_t)CG_MIN(depth, SIZE_MAX)))
            return false;
        cg_span stack = cg_input_take(reading->input, depth * form.bytes);
        if (stack.length < depth * form.bytes)
            break;
        if (!count && depth == 1 && !word_at(stack, 0, form))
            return true;
        if (!add_record(dump, stack, form, count, period_ns))
            return false;
    }
    cg_reading_warn_cut(reading, 0,
                        "byte %" PRIu64 ": the profile is cut off; gperftools completes it only if "
                        "the program exits normally or calls ProfilerStop",
                        dump->samples.byte);
    return true;
}
