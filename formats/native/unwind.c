/* libdwfl has an unwinder, but it interprets the call frame information anew for every frame. */
#include "formats/native/unwind.h"

#include <dwarf.h>
#include <elfutils/libdw.h>

#include "formats/native/objects.h"
#include "formats/native/unnamed.h"

/* The canonical frame address (CFA) is the caller's stack pointer. Nearly always it is a register
 * plus an offset, and registers are saved at offsets from it. Any other rule has expressions, which
 * are evaluated from libdw's `frame`. */
struct cg_unwind_rule {
    Dwarf_Frame *frame; /* NULL for a plain rule */
    uint64_t cfa_offset;
    bool is_signal, is_outermost;
    bool is_leaf; /* the return address is still in the link register */
    uint8_t cfa_register, saved_count;
    struct {
        uint8_t number;
        int32_t offset;
    } saved[];
};

/* ---- Rules */

static size_t size_of_rule(size_t saved_count)
{
    return sizeof(cg_unwind_rule) + saved_count * sizeof((cg_unwind_rule *)NULL)->saved[0];
}

static cg_unwind_rule *new_rule(size_t room_for_saved)
{
    return (cg_unwind_rule *)CG_NEW(char, size_of_rule(room_for_saved));
}

static void add_saved(cg_unwind_rule *rule, uint8_t number, int32_t offset)
{
    rule->saved[rule->saved_count].number = number;
    rule->saved[rule->saved_count++].offset = offset;
}

static bool simplify_register(cg_unwind_rule *rule, uint8_t number)
{
    Dwarf_Op room[3], *ops;
    size_t count;
    if (dwarf_frame_register(rule->frame, number, room, &ops, &count) != 0)
        return false;
    if (!count)
        return true;
    int64_t offset = count == 2 ? (int64_t)ops[1].number : 0;
    if (count > 2 || ops[0].atom != DW_OP_call_frame_cfa ||
        (count == 2 && ops[1].atom != DW_OP_plus_uconst) || offset != (int32_t)offset)
        return false;
    add_saved(rule, number, (int32_t)offset);
    return true;
}

static bool simplify(cg_unwind_rule *rule, const cg_machine *machine)
{
    Dwarf_Op *ops;
    size_t count;
    if (dwarf_frame_cfa(rule->frame, &ops, &count) != 0 || count != 1 ||
        ops[0].atom != DW_OP_bregx || ops[0].number >= machine->register_count)
        return false;
    rule->cfa_register = (uint8_t)ops[0].number;
    rule->cfa_offset = ops[0].number2;
    for (uint8_t number = 0; number < machine->register_count; number++) {
        if (number != machine->stack_pointer && !simplify_register(rule, number))
            return false;
    }
    return true;
}

/* libdw gives an empty list of operations for a register that is undefined, and a NULL list for one
 * that keeps its value. */
static void classify(cg_unwind_rule *rule, const cg_machine *machine)
{
    Dwarf_Op room[3], *ops;
    size_t count;
    int number = dwarf_frame_info(rule->frame, NULL, NULL, &rule->is_signal);
    if (number != machine->return_address ||
        dwarf_frame_register(rule->frame, number, room, &ops, &count) != 0) {
        rule->is_outermost = true;
        return;
    }
    rule->is_leaf = !count && !ops && machine->has_link_register;
    rule->is_outermost = !count && !rule->is_leaf;
}

/* Most linkers do not describe their stubs. A stub only jumps, so all is as the call left it. */
static cg_unwind_rule *new_stub_rule(const cg_machine *machine)
{
    cg_unwind_rule *rule = new_rule(1);
    rule->cfa_register = machine->stack_pointer;
    rule->is_leaf = machine->has_link_register;
    if (!rule->is_leaf) {
        rule->cfa_offset = machine->word_bytes;
        add_saved(rule, machine->return_address, -machine->word_bytes);
    }
    return rule;
}

cg_unwind_rule *cg_unwind_rule_new(const cg_machine *machine, cg_object *object, uint64_t address)
{
    GElf_Ehdr about;
    Dwarf_Frame *frame;
    if (!gelf_getehdr(cg_object_code(object), &about) || about.e_machine != machine->elf_machine)
        return NULL;
    if (dwarf_cfi_addrframe(cg_object_eh_frame(object), address, &frame) != 0 &&
        dwarf_cfi_addrframe(cg_debug_info_debug_frame(cg_object_debug_info(object)), address,
                            &frame) != 0)
        return cg_object_stub_target(object, address) ? new_stub_rule(machine) : NULL;
    cg_unwind_rule *rule = new_rule(machine->register_count);
    rule->frame = frame;
    classify(rule, machine);
    if (simplify(rule, machine)) {
        free(frame);
        rule->frame = NULL;
    }
    return cg_resize(rule, size_of_rule(rule->saved_count), 1);
}

void cg_unwind_rule_free(cg_unwind_rule *rule)
{
    if (rule)
        free(rule->frame);
    free(rule);
}

/* ---- Expressions */

static bool read_stack(const cg_unwinding *state, uint64_t address, uint64_t *value)
{
    uint64_t at = address - state->stack_address;
    uint32_t half;
    if (at >= state->stack.length || state->stack.length - at < state->machine->word_bytes)
        return false;
    if (state->machine->word_bytes == sizeof half) {
        memcpy(&half, state->stack.data + at, sizeof half);
        *value = half;
    } else {
        memcpy(value, state->stack.data + at, sizeof *value);
    }
    return true;
}

typedef struct {
    const cg_unwinding *state;
    uint64_t cfa, values[16];
    size_t depth;
    bool is_value; /* the result is the register's value, not the address where it is saved */
    bool ran_out;
} evaluation;

/* Whether the operation only pushes a value, and which. */
static bool is_operand(evaluation *work, const Dwarf_Op *op, uint64_t *value)
{
    const uint64_t *registers = work->state->registers;
    if (op->atom >= DW_OP_lit0 && op->atom <= DW_OP_lit31) {
        *value = (uint64_t)op->atom - DW_OP_lit0;
    } else if (op->atom >= DW_OP_const1u && op->atom <= DW_OP_consts) {
        *value = op->number;
    } else if (op->atom >= DW_OP_breg0 && op->atom < DW_OP_breg0 + CG_REGISTERS) {
        *value = registers[op->atom - DW_OP_breg0] + op->number;
    } else if ((op->atom == DW_OP_bregx || op->atom == DW_OP_regx) && op->number < CG_REGISTERS) {
        work->is_value |= op->atom == DW_OP_regx;
        *value = registers[op->number] + (op->atom == DW_OP_bregx ? op->number2 : 0);
    } else {
        *value = work->cfa;
        return op->atom == DW_OP_call_frame_cfa;
    }
    return true;
}

/* These are the operators that compilers, linkers and hand-written assembly use for frames. */
static bool combine(uint8_t atom, uint64_t *left, uint64_t right)
{
    switch (atom) {
    case DW_OP_plus:
        *left += right;
        return true;
    case DW_OP_minus:
        *left -= right;
        return true;
    case DW_OP_mul:
        *left *= right;
        return true;
    case DW_OP_and:
        *left &= right;
        return true;
    case DW_OP_shl:
        *left = right < 64 ? *left << right : 0;
        return true;
    case DW_OP_ge:
        *left = (int64_t)*left >= (int64_t)right;
        return true;
    default:
        return atom == DW_OP_drop;
    }
}

static bool apply(evaluation *work, const Dwarf_Op *op)
{
    uint64_t operand;
    if (is_operand(work, op, &operand)) {
        if (work->depth == CG_COUNT(work->values))
            return false;
        work->values[work->depth++] = operand;
        return true;
    }
    if (!work->depth)
        return false;
    uint64_t *top = &work->values[work->depth - 1];
    switch (op->atom) {
    case DW_OP_plus_uconst:
        *top += op->number;
        return true;
    case DW_OP_stack_value:
        work->is_value = true;
        return true;
    case DW_OP_deref:
        work->ran_out = !read_stack(work->state, *top, top);
        return !work->ran_out;
    default:
        return --work->depth && combine(op->atom, top - 1, *top);
    }
}

static bool evaluate(evaluation *work, const Dwarf_Op *ops, size_t count, uint64_t *result)
{
    work->depth = 0;
    work->is_value = work->ran_out = false;
    for (size_t i = 0; i < count; i++) {
        if (!apply(work, &ops[i]))
            return false;
    }
    if (work->depth)
        *result = work->values[work->depth - 1];
    return work->depth > 0;
}

static bool restore_register(evaluation *work, Dwarf_Frame *frame, int number, uint64_t *value)
{
    Dwarf_Op room[3], *ops;
    size_t count;
    uint64_t result;
    work->ran_out = false;
    if (dwarf_frame_register(frame, number, room, &ops, &count) != 0 ||
        !evaluate(work, ops, count, &result))
        return false;
    if (work->is_value)
        *value = result;
    else
        work->ran_out = !read_stack(work->state, result, value);
    return !work->ran_out;
}

/* ---- Steps */

static cg_unwind_result step_by_expressions(cg_unwinding *state, const cg_unwind_rule *rule)
{
    const cg_machine *machine = state->machine;
    cg_unwinding callee = *state;
    evaluation work = {.state = &callee};
    Dwarf_Op *ops;
    size_t count;
    if (dwarf_frame_cfa(rule->frame, &ops, &count) != 0 || !evaluate(&work, ops, count, &work.cfa))
        return work.ran_out ? CG_UNWIND_RAN_OUT : CG_UNWIND_ENDED;
    state->registers[machine->stack_pointer] = work.cfa;
    for (int number = 0; number < machine->register_count; number++) {
        if (!restore_register(&work, rule->frame, number, &state->registers[number]) &&
            number == machine->return_address && !rule->is_leaf)
            return work.ran_out ? CG_UNWIND_RAN_OUT : CG_UNWIND_ENDED;
    }
    return CG_UNWIND_STEPPED;
}

/* In an epilogue, a register that was popped is still described as saved, now below the stack
 * pointer and so outside the copy. It then keeps its value, which is the right one. */
static cg_unwind_result step_by_offsets(cg_unwinding *state, const cg_unwind_rule *rule)
{
    const cg_machine *machine = state->machine;
    uint64_t cfa = state->registers[rule->cfa_register] + rule->cfa_offset;
    state->registers[machine->stack_pointer] = cfa;
    for (size_t i = 0; i < rule->saved_count; i++) {
        uint8_t number = rule->saved[i].number;
        uint64_t address = cfa + (uint64_t)(int64_t)rule->saved[i].offset;
        if (!read_stack(state, address, &state->registers[number]) &&
            number == machine->return_address)
            return CG_UNWIND_RAN_OUT;
    }
    return CG_UNWIND_STEPPED;
}

/* A signature takes the bits that the kernel does not use for addresses. How many those are is not
 * recorded, but no return address lies above the last mapping. */
static uint64_t return_address_of(const cg_unwinding *state)
{
    const cg_address_space *space = state->space;
    uint64_t address = state->registers[state->machine->return_address];
    if (!state->machine->signs_addresses || !space->count)
        return address;
    uint64_t highest = space->items[space->count - 1].end - 1;
    return address & (UINT64_MAX >> __builtin_clzll(highest | 1));
}

/* A frame pointer points to the caller's, which the return address follows. The register may hold
 * anything else in code that keeps no frame pointer, so the result must be plausible. With a link
 * register, the pair can be anywhere in the frame, and so says nothing of the frame's size. */
static cg_unwind_result step_by_frame_pointer(cg_unwinding *state)
{
    enum { LARGEST_FRAME = 16384 };
    const cg_machine *machine = state->machine;
    uint64_t *registers = state->registers, word = machine->word_bytes;
    uint64_t frame = registers[machine->frame_pointer];
    if (frame - registers[machine->stack_pointer] > LARGEST_FRAME || frame % word)
        return CG_UNWIND_ENDED;
    if (!read_stack(state, frame, &registers[machine->frame_pointer]) ||
        !read_stack(state, frame + word, &registers[machine->return_address]))
        return CG_UNWIND_RAN_OUT;
    registers[machine->stack_pointer] = frame + 2 * word;
    state->has_lost_stack_pointer = machine->has_link_register;
    return cg_address_space_find(state->space, return_address_of(state)) ? CG_UNWIND_STEPPED
                                                                         : CG_UNWIND_ENDED;
}

/* False, with the state unchanged, unless the stack pointer is at a signal frame. */
static bool step_over_signal_frame(cg_unwinding *state)
{
    const cg_machine *machine = state->machine;
    const cg_signal_frame *layout = machine->signal_frame;
    uint64_t start = state->registers[machine->stack_pointer], magic;
    if (!layout || !read_stack(state, start + layout->magic_at, &magic) || magic != layout->magic)
        return false;
    uint64_t at = start + layout->registers_at;
    for (size_t number = 0; number < machine->register_count; number++, at += machine->word_bytes)
        read_stack(state, at, &state->registers[number]);
    state->is_interrupted = true;
    return read_stack(state, at, &state->pc);
}

static cg_unwind_result restore_registers(cg_unwinding *state, const cg_unwind_rule *rule)
{
    if (rule && rule->is_outermost)
        return CG_UNWIND_ENDED;
    if (!rule || state->has_lost_stack_pointer)
        return step_by_frame_pointer(state);
    if (rule->is_leaf && !state->is_interrupted) /* its call has overwritten the link register */
        return CG_UNWIND_ENDED;
    return rule->frame ? step_by_expressions(state, rule) : step_by_offsets(state, rule);
}

cg_unwind_result cg_unwind_step(cg_unwinding *state, const cg_unwind_rule *rule)
{
    if ((!rule || rule->is_signal) && step_over_signal_frame(state))
        return CG_UNWIND_STEPPED;
    const uint64_t *sp = &state->registers[state->machine->stack_pointer];
    uint64_t callees_sp = *sp, callees_pc = state->pc;
    cg_unwind_result result = restore_registers(state, rule);
    state->pc = return_address_of(state);
    state->is_interrupted = rule && rule->is_signal;
    bool is_stuck = *sp == callees_sp && state->pc == callees_pc;
    return result == CG_UNWIND_STEPPED && (is_stuck || !state->pc) ? CG_UNWIND_ENDED : result;
}

uint64_t cg_unwind_leaf_caller(const cg_unwinding *state, const cg_unwind_rule *rule)
{
    return rule && rule->is_leaf ? return_address_of(state) : 0;
}
