/* The sample builder on random stacks, against a count of the samples one by one. */
#include "tests/unit/test.h"

#include "formats/samples.h"

enum { ROUNDS = 300, SAMPLES = 30, DEPTH = 6, FUNCTIONS = 3, LINES = 2, UNTIL_NS = 20 };

typedef struct {
    cg_read_options options;
    cg_reading reading;
    cg_samples samples;
    cg_pool stacks; /* as text, with what the options keep apart */
    cg_column costs;
    uint64_t random;
} experiment;

static void spell_frame(cg_buffer *text, cg_id master, uint32_t line)
{
    cg_buffer_format(text, ";%u:%u", master, line);
}

static void add_sample(experiment *test, uint64_t ns)
{
    const char *thread = test_random(&test->random, 2) ? "a" : "b";
    cg_buffer text = {0};
    if (test->options.want_labels) {
        cg_samples_label(&test->samples, cg_span_of("thread"), cg_span_of(thread));
        cg_buffer_add_text(&text, thread);
    }
    cg_samples_time(&test->samples, ns);
    cg_samples_start(&test->samples, 0);
    cg_frame caller = {.master = CG_NONE};
    size_t before_caller = 0;
    for (uint32_t depth = 1 + test_random(&test->random, DEPTH); depth--;) {
        uint32_t line = 1 + test_random(&test->random, LINES);
        cg_frame frame = {test_random(&test->random, FUNCTIONS),
                          cg_reading_line(&test->reading, (cg_span){0}, line), CG_EDGE_CALL,
                          test_random(&test->random, 3) ? CG_FRAME_WHOLE : CG_FRAME_UNKNOWN};
        REQUIRE(cg_samples_enter(&test->samples, frame));
        if (frame.extent == CG_FRAME_UNKNOWN && frame.master == caller.master)
            cg_buffer_truncate(&text, before_caller);
        before_caller = text.length;
        spell_frame(&text, frame.master, test->options.want_lines ? line : 0);
        caller = frame;
    }
    REQUIRE(cg_samples_charge(&test->samples, 0, ns + 1));
    if (!test->options.until_ns || ns < UNTIL_NS)
        cg_column_add(&test->costs, cg_pool_add(&test->stacks, cg_buffer_span(&text)), ns + 1);
    cg_buffer_free(&text);
}

static void check_copy(experiment *test, cg_id id)
{
    const cg_profile *profile = test->reading.profile;
    cg_buffer text = {0};
    if (test->options.want_labels)
        cg_buffer_add_text(&text,
                           cg_pool_text(&profile->texts, cg_profile_attribute_of(profile, 0, id)));
    const cg_copy *path[DEPTH];
    size_t depth = 0;
    for (cg_id at = id; at != CG_NONE; at = profile->copies.items[at].parent)
        path[depth++] = &profile->copies.items[at];
    while (depth--)
        spell_frame(&text, path[depth]->master, cg_context_of(profile, path[depth]).line);
    ASSERT_NUMBER(
        cg_column_value(&profile->metrics.items[0].self, id),
        cg_column_value(&test->costs, cg_pool_find(&test->stacks, cg_buffer_span(&text))));
    cg_buffer_free(&text);
}

TEST(costs_stay_apart_by_line_label_and_time_only_on_request)
{
    for (uint64_t seed = 0; seed < ROUNDS; seed++) {
        experiment test = {.options = {.want_lines = seed & 1,
                                       .want_labels = seed & 2,
                                       .until_ns = seed & 4 ? UNTIL_NS : 0},
                           .random = seed};
        cg_profile *profile = cg_profile_new("test", CG_FAMILY_STACKS);
        cg_profile_metric(profile, cg_span_of("samples"), cg_span_of("count"));
        test.reading = (cg_reading){.options = &test.options, .profile = profile};
        test.samples.reading = &test.reading;
        for (uint64_t ns = 0; ns < SAMPLES; ns++)
            add_sample(&test, ns);
        size_t charged = 0;
        for (cg_id copy = 0; copy < profile->copies.count; copy++) {
            check_copy(&test, copy);
            charged += cg_column_value(&profile->metrics.items[0].self, copy) > 0;
        }
        ASSERT_NUMBER(charged, test.stacks.strings.count);
        ASSERT_NUMBER(profile->metrics.items[0].total, SAMPLES * (SAMPLES + 1) / 2);
        cg_samples_free(&test.samples);
        cg_pool_free(&test.stacks);
        cg_column_free(&test.costs);
        cg_profile_free(profile);
    }
}
