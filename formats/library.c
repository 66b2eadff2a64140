#include "formats/library.h"

bool cg_function_is_library(const cg_function *function)
{
    return cg_span_starts(function->file, "$(SML_LIB)");
}
