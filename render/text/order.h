/* render/text/order.h: sorted lists of metrics and attributes, so that outputs do not depend on the
 * order of the inputs. */
#ifndef CG_TEXT_ORDER_H
#define CG_TEXT_ORDER_H

#include "cg/profile/profile.h"

/* The visible metrics by name, and the attributes by key. The caller frees either array. */
cg_id_list cg_metrics_in_order(const cg_profile *profile);
cg_id *cg_attributes_in_order(const cg_profile *profile);

#endif
