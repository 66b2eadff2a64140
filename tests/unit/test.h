/* tests/unit/test.h: CUnit tests that register themselves. Each file is one suite. */
#ifndef CG_TEST_H
#define CG_TEST_H

#include <CUnit/CUnit.h>

#include "cg/profile/profile.h"
#include "formats/reader.h"

void test_register(const char *file, const char *name, void (*run)(void));

#define TEST(name)                                                                                 \
    static void name(void);                                                                        \
    __attribute__((constructor)) static void register_##name(void)                                 \
    {                                                                                              \
        test_register(__FILE__, #name, name);                                                      \
    }                                                                                              \
    static void name(void)

/* Like CUnit's own assertions, but a failure shows both values. */
#define ASSERT_TEXT(actual, expected) test_assert_text((actual), (expected), __FILE__, __LINE__)
#define ASSERT_NUMBER(actual, expected) test_assert_number((actual), (expected), __FILE__, __LINE__)
void test_assert_text(const char *actual, const char *expected, const char *file, unsigned line);
void test_assert_number(uint64_t actual, uint64_t expected, const char *file, unsigned line);

/* Ends the test unless the condition holds. */
#define REQUIRE(condition) ((condition) ? (void)0 : test_stop(#condition, __FILE__, __LINE__))
_Noreturn void test_stop(const char *condition, const char *file, unsigned line);

/* The next number below `bound` of a seeded sequence. */
uint32_t test_random(uint64_t *state, uint32_t bound);

/* Reads text with a format's reader, as the file "test", with tidy names. NULL on failure. */
cg_profile *test_read(const char *format, const char *text, cg_error *err);

/* The profile of these folded stacks, which must be well formed. */
cg_profile *test_stacks(const char *folded);

#endif
