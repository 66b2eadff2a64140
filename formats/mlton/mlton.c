#include "formats/mlton/mlton.h"

const cg_format cg_mlton_format = {
    .name = "mlton",
    .description = "MLton: a program or its table, then mlmon files",
    .family = CG_FAMILY_STATIC,
    .traits = {.edges_are_possible = true,
               .has_dotted_names = true,
               .patterns_match_position = true,
               .stack_may_exceed_total = true,
               .missing_costs_are_zero = true,
               .reports_like_mlprof = true,
               .anonymous_name = "fn",
               .stack_advice = "compile with -profile-stack true"},
    .sniff = cg_mlton_is_table,
    .read = cg_mlton_read_table,
    .infer_calls = cg_mlton_infer_calls,
    .program = {cg_mlton_is_counters, cg_mlton_read_program, cg_mlton_read_counters}};
