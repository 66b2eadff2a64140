/* cli/os/child.h: the real cg_host. It runs one child at a time, in a process group of its own. */
#ifndef CG_CHILD_H
#define CG_CHILD_H

#include "cg/base/host.h"

extern const cg_host cg_real_host;

#endif
