/* cli/pipeline_shaping.h: the step of the pipeline that changes the profile itself. */
#ifndef CG_PIPELINE_SHAPING_H
#define CG_PIPELINE_SHAPING_H

#include "cli/pipeline_state.h"

/* Applies -long-name, -own, -focus, -ignore, -fold and -relative, and prepares for -group line. */
bool cg_pipeline_shape(cg_pipeline *run);

#endif
