/* libdwfl has an unwinder, but it interprets the call frame information anew for every frame. */
#include "formats/native/unwind.h"

#include <dwarf.h>
#include <elfutils/libdw.h>

#include "formats/native/objects.h"

/* The canonical frame address (CFA) is the caller's stack pointer. Nearly always it is a register
 * plus an offset, and registers are saved at offsets from it. Any other rule has expressions, which
 * are evaluated from libdw's `frame`. */
struct cg_unwind_rule {
    Dwarf_Frame *frame; /* NULL for a plain rule */
    bool is_signal, is_outermost;
    uint8_t cfa_register, saved_count;
    uint64_t cfa_offset;
    struct {
        uint8_t number;
        int32_t offset;
    } saved[CG_REGISTERS];
};

/* ---- Rules */

static bool simplify_register(cg_unwind_rule *rule, int number)
{
    Dwarf_Op room[3], *ops;
    size_t count;
    if (dwarf_frame_register(rule->frame, number, room, &ops, &count) != 0)
        return false;
    if (!count) {
        rule->is_outermost |= number == CG_REGISTER_PC;
        return true;
    }
    int64_t offset = count == 2 ? (int64_t)ops[1].number : 0;
    if (count > 2 || ops[0].atom != DW_OP_call_frame_cfa ||
        (count == 2 && ops[1].atom != DW_OP_plus_uconst) || offset != (int32_t)offset)
        return false;
    rule->saved[rule->saved_count].number = (uint8_t)number;
    rule->saved[rule->saved_count++].offset = (int32_t)offset;
    return true;
}

static bool simplify(cg_unwind_rule *rule)
{
    Dwarf_Op *ops;
    size_t count;
    if (dwarf_frame_cfa(rule->frame, &ops, &count) != 0 || count != 1 ||
        ops[0].atom != DW_OP_bregx || ops[0].number >= CG_REGISTERS)
        return false;
    rule->cfa_register = (uint8_t)ops[0].number;
    rule->cfa_offset = ops[0].number2;
    for (int number = 0; number < CG_REGISTERS; number++) {
        if (number != CG_REGISTER_SP && !simplify_register(rule, number))
            return false;
    }
    return true;
}

cg_unwind_rule *cg_unwind_rule_new(cg_object *object, uint64_t address)
{
    Dwarf_Frame *frame;
    if (dwarf_cfi_addrframe(cg_object_eh_frame(object), address, &frame) != 0 &&
        dwarf_cfi_addrframe(cg_debug_info_debug_frame(cg_object_debug_info(object)), address,
                            &frame) != 0)
        return NULL;
    cg_unwind_rule *rule = CG_NEW(cg_unwind_rule, 1);
    rule->frame = frame;
    if (dwarf_frame_info(frame, NULL, NULL, &rule->is_signal) != CG_REGISTER_PC)
        rule->is_outermost = true;
    if (simplify(rule)) {
        free(frame);
        rule->frame = NULL;
    }
    return rule;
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
    if (at >= state->stack.length || state->stack.length - at < sizeof *value)
        return false;
    memcpy(value, state->stack.data + at, sizeof *value);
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

static cg_unwind_result step_by_expressions(cg_unwinding *state, Dwarf_Frame *frame)
{
    cg_unwinding callee = *state;
    evaluation work = {.state = &callee};
    Dwarf_Op *ops;
    size_t count;
    if (dwarf_frame_cfa(frame, &ops, &count) != 0 || !evaluate(&work, ops, count, &work.cfa) ||
        !restore_register(&work, frame, CG_REGISTER_PC, &state->registers[CG_REGISTER_PC]))
        return work.ran_out ? CG_UNWIND_RAN_OUT : CG_UNWIND_ENDED;
    state->registers[CG_REGISTER_SP] = work.cfa;
    for (int number = 0; number < CG_REGISTER_PC; number++)
        restore_register(&work, frame, number, &state->registers[number]);
    return CG_UNWIND_STEPPED;
}

/* In an epilogue, a register that was popped is still described as saved, now below the stack
 * pointer and so outside the copy. It then keeps its value, which is the right one. */
static cg_unwind_result step_by_offsets(cg_unwinding *state, const cg_unwind_rule *rule)
{
    uint64_t cfa = state->registers[rule->cfa_register] + rule->cfa_offset;
    state->registers[CG_REGISTER_SP] = cfa;
    for (size_t i = 0; i < rule->saved_count; i++) {
        uint8_t number = rule->saved[i].number;
        uint64_t address = cfa + (uint64_t)(int64_t)rule->saved[i].offset;
        if (!read_stack(state, address, &state->registers[number]) && number == CG_REGISTER_PC)
            return CG_UNWIND_RAN_OUT;
    }
    return CG_UNWIND_STEPPED;
}

cg_unwind_result cg_unwind_step(cg_unwinding *state, const cg_unwind_rule *rule)
{
    if (!rule || rule->is_outermost)
        return CG_UNWIND_ENDED;
    const uint64_t *registers = state->registers;
    uint64_t sp = registers[CG_REGISTER_SP], pc = registers[CG_REGISTER_PC];
    cg_unwind_result result =
        rule->frame ? step_by_expressions(state, rule->frame) : step_by_offsets(state, rule);
    state->is_interrupted = rule->is_signal;
    bool is_stuck = registers[CG_REGISTER_SP] == sp && registers[CG_REGISTER_PC] == pc;
    return result == CG_UNWIND_STEPPED && (is_stuck || !registers[CG_REGISTER_PC]) ? CG_UNWIND_ENDED
                                                                                   : result;
}
