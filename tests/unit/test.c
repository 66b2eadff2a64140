#include "tests/unit/test.h"

#include <CUnit/Basic.h>
#include <inttypes.h>

#include "formats/registry.h"

typedef struct {
    const char *file, *name;
    void (*run)(void);
} test_case;

static CG_ARRAY(test_case) cases;

void test_register(const char *file, const char *name, void (*run)(void))
{
    CG_PUSH(cases, (test_case){file, name, run});
}

void test_assert_text(const char *actual, const char *expected, const char *file, unsigned line)
{
    cg_buffer message = {0};
    cg_buffer_format(&message, "got \"%s\", expected \"%s\"", actual ? actual : "(null)",
                     expected ? expected : "(null)");
    bool same = actual && expected ? strcmp(actual, expected) == 0 : actual == expected;
    CU_assertImplementation(same, line, message.data, file, "", CU_FALSE);
    cg_buffer_free(&message);
}

void test_assert_number(uint64_t actual, uint64_t expected, const char *file, unsigned line)
{
    char message[80];
    snprintf(message, sizeof message, "got %" PRIu64 ", expected %" PRIu64, actual, expected);
    CU_assertImplementation(actual == expected, line, message, file, "", CU_FALSE);
}

void test_stop(const char *condition, const char *file, unsigned line)
{
    CU_assertImplementation(CU_FALSE, line, condition, file, "", CU_TRUE);
    abort();
}

uint32_t test_random(uint64_t *state, uint32_t bound)
{
    *state = *state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (uint32_t)((*state >> 32) * bound >> 32);
}

cg_profile *test_read(const char *format_name, const char *text, cg_error *err)
{
    const cg_format *format = cg_format_named(format_name);
    cg_read_options options = {.want_lines = true, .want_labels = true};
    cg_notes notes = {0};
    cg_reading reading = {.options = &options,
                          .input = cg_input_open_bytes("test", cg_span_of(text)),
                          .profile = cg_profile_new(format->name, format->family),
                          .notes = &notes,
                          .err = err};
    if (!format->read(&reading)) {
        cg_profile_free(reading.profile);
        reading.profile = NULL;
    }
    cg_input_close(reading.input);
    cg_notes_free(&notes);
    return reading.profile;
}

cg_profile *test_stacks(const char *folded)
{
    cg_error err;
    cg_profile *profile = test_read("folded", folded, &err);
    REQUIRE(profile);
    return profile;
}

/* With an argument, runs only the files whose name contains it. */
int main(int argc, char **argv)
{
    if (CU_initialize_registry() != CUE_SUCCESS)
        return 1;
    for (size_t i = 0; i < cases.count; i++) {
        const test_case *test = &cases.items[i];
        if (argc > 1 && !strstr(test->file, argv[1]))
            continue;
        CU_pSuite suite = CU_get_suite(test->file);
        CU_add_test(suite ? suite : CU_add_suite(test->file, NULL, NULL), test->name, test->run);
    }
    CU_basic_set_mode(CU_BRM_NORMAL);
    CU_basic_run_tests();
    bool passed = CU_get_number_of_tests_run() > 0 && CU_get_number_of_failures() == 0;
    CU_cleanup_registry();
    free(cases.items);
    return passed ? 0 : 1;
}
