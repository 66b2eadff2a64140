/* formats/pprof/labels.h: the text labels of samples, as attributes.
 *
 * A label belongs to a sample and an attribute to a copy. So each set of labels gets a tree of its
 * own, whose root has the set as its context and whose every copy has the labels as attributes. */
#ifndef CG_PPROF_LABELS_H
#define CG_PPROF_LABELS_H

#include "formats/pprof/file.h"

enum { CG_PPROF_MAX_LABEL_KEYS = 32 };

/* The labels of one sample. Start from all zeros; release `context` with cg_buffer_free. */
typedef struct {
    struct {
        cg_id attribute;
        cg_span text;
    } items[CG_PPROF_MAX_LABEL_KEYS]; /* by key */
    size_t count;
    cg_buffer context;
} cg_pprof_labels;

/* Takes in a Label message. Numeric labels, such as the size of an allocation, are left out. */
bool cg_pprof_labels_add(cg_pprof_labels *labels, cg_pprof_file *file, cg_span message);

/* "key=text, key=text", borrowed until the next call. */
cg_span cg_pprof_labels_context(cg_pprof_labels *labels, const cg_profile *profile);

/* Sets the labels on every copy from `first` on. */
void cg_pprof_labels_apply(const cg_pprof_labels *labels, cg_profile *profile, size_t first);

#endif
