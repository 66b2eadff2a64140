/* render/text/order.h: an order for listing what a profile holds, whatever that of the inputs. */
#ifndef CG_TEXT_ORDER_H
#define CG_TEXT_ORDER_H

#include "cg/profile/profile.h"

/* The visible metrics by name, and the attributes by key. The caller frees either array. */
cg_id_list cg_metrics_in_order(const cg_profile *profile);
cg_id *cg_attributes_in_order(const cg_profile *profile);

#endif
