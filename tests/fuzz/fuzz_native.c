/* Takes the input as an ELF object. Names addresses all over its code, and unwinds from each, with
 * registers that point into a stack of such addresses. */
#include <sys/mman.h>
#include <unistd.h>

#include "formats/native/call_site.h"
#include "formats/native/objects.h"
#include "formats/native/unnamed.h"
#include "formats/native/unwind.h"
#include "tests/fuzz/fuzz.h"

enum { STARTS = 64, MOST_STEPS = 8, STACK_WORDS = 128, STACK_ADDRESS = 0x10000 };

static void unwind(cg_object *object, const cg_machine *machine, uint64_t pc, cg_span stack)
{
    cg_mapping everything = {0, UINT32_MAX, 0, object};
    cg_address_space space = {&everything, 1, 1};
    cg_unwinding state = {machine, &space, pc, .stack = stack, STACK_ADDRESS, true};
    for (size_t i = 0; i < CG_REGISTERS; i++)
        state.registers[i] = STACK_ADDRESS + i * sizeof(uint64_t);
    cg_unwind_result result = CG_UNWIND_STEPPED;
    for (int i = 0; i < MOST_STEPS && result == CG_UNWIND_STEPPED; i++) {
        cg_unwind_rule *rule = cg_unwind_rule_new(machine, object, state.pc);
        cg_unwind_leaf_caller(&state, rule);
        result = cg_unwind_step(&state, rule);
        cg_unwind_rule_free(rule);
    }
}

static void look_up(cg_object *object, uint64_t address)
{
    cg_native_frames frames = {0};
    uint64_t start;
    cg_debug_info_functions(cg_object_debug_info(object), address, &frames);
    cg_object_frames(object, address, &frames);
    cg_object_function_start(object, address, &start);
    cg_object_stub_target(object, address);
    free(frames.items);
}

static void examine(cg_object *object, size_t size)
{
    const cg_machine *const machines[] = {&cg_x86_64, &cg_i386, &cg_aarch64};
    uint64_t stack[STACK_WORDS] = {0};
    size_t count = 0;
    for (size_t offset = 0; offset < size && count < STARTS; offset += 12) {
        cg_object_check_return(object, offset);
        count += cg_object_address_of_offset(object, offset, &stack[count]);
    }
    for (size_t i = 0; i < count; i++) {
        look_up(object, stack[i]);
        for (size_t m = 0; m < CG_COUNT(machines); m++)
            unwind(object, machines[m], stack[i], (cg_span){(const char *)stack, sizeof stack});
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    int file = memfd_create("object", 0);
    if (file < 0 || write(file, data, size) != (ssize_t)size)
        abort();
    char path[32];
    (void)snprintf(path, sizeof path, "/proc/self/fd/%d", file);
    cg_objects objects = {0};
    examine(cg_objects_open(&objects, (cg_object_name){.path = cg_span_of(path)}), size);
    cg_objects_free(&objects);
    close(file);
    return 0;
}
