/* formats/perf/data/code.h: what is known about each address in a recording: its frames, and how to
 * unwind from it. Millions of frames have only thousands of addresses, so each is looked up once.
 */
#ifndef CG_PERF_CODE_H
#define CG_PERF_CODE_H

#include "formats/native/unwind.h"
#include "formats/perf/data/functions.h"
#include "formats/perf/data/inode.h"
#include "formats/perf/data/kernel.h"
#include "formats/perf/stack.h"

/* A mapping, as its record describes it. */
typedef struct {
    cg_mapping mapping; /* without its object */
    cg_span path, build_id;
    cg_perf_inode inode;
    uint32_t pid;
    bool is_executable;
} cg_perf_mapped;

/* A file or another kind of memory that processes have mapped. */
typedef struct {
    cg_object *object;
    cg_span path;
    cg_span found_build_id; /* that of the file that ran, if the recording gives none */
    enum { CG_MODULE_OBJECT, CG_MODULE_JIT, CG_MODULE_DATA } kind;
    bool has_build_id, is_opened;
    cg_perf_inode inode;
    cg_object_condition condition;
    cg_perf_ranges jit_names;
} cg_perf_module;

typedef struct {
    cg_id first_entry, entry_count; /* in `entries`, the innermost first */
    cg_object *object;              /* NULL unless the address is in an object's code */
    uint64_t address;               /* in the object */
    const cg_machine *machine;      /* that of `rule`; NULL until a rule is asked for */
    cg_unwind_rule *rule;
} cg_perf_site;

/* Start from {.stack = ..., .kernel = ...}; release with cg_perf_code_free. */
typedef struct {
    cg_perf_stack *stack;
    cg_perf_kernel kernel;
    cg_numbering objects;
    CG_ARRAY(cg_perf_module) modules; /* by id in `objects` */
    cg_pool site_keys, paths;
    CG_ARRAY(cg_perf_site) sites; /* by id in `site_keys` */
    CG_ARRAY(cg_perf_entry) entries;
    cg_perf_functions functions;
} cg_perf_code;

void cg_perf_code_free(cg_perf_code *code);

/* The object to put in the mapping. No file is opened until a frame needs it. */
cg_object *cg_perf_code_object(cg_perf_code *code, const cg_perf_mapped *mapped);

typedef enum {
    CG_SITE_KERNEL,
    CG_SITE_USER,
    CG_SITE_UNWOUND, /* user code, with its inlined functions */
    CG_SITE_FOREIGN  /* the code of a guest or a hypervisor, which gets no name */
} cg_perf_site_kind;

/* The id in `sites` of an address in this process. */
cg_id cg_perf_code_site(cg_perf_code *code, const cg_address_space *space, uint64_t address,
                        cg_perf_site_kind kind);

/* How to unwind from a site, or NULL. The rule belongs to the site. */
static inline const cg_unwind_rule *cg_perf_site_rule(cg_perf_site *site, const cg_machine *machine)
{
    if (!site->machine && site->object) {
        site->rule = cg_unwind_rule_new(machine, site->object, site->address);
        site->machine = machine;
    }
    return site->machine == machine ? site->rule : NULL;
}

/* Adds notes on the objects, and the kernel, whose frames got no names. */
void cg_perf_code_note_unnamed(const cg_perf_code *code);

#endif
