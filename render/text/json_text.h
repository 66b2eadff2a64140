/* render/text/json_text.h: the members of JSON objects. Each function appends `"key": value`, after
 * a comma unless the object has just been opened. */
#ifndef CG_JSON_TEXT_H
#define CG_JSON_TEXT_H

#include "cg/base/amount.h"
#include "cg/profile/profile.h"

/* The format's version. Members may be added under it, but never changed or removed. */
enum { CG_JSON_SCHEMA = 1 };

/* The key alone; the caller appends the value. */
void cg_json_add_key(cg_buffer *out, const char *key);

/* NULL, and an unknown figure, give null. */
void cg_json_add_text(cg_buffer *out, const char *key, const char *text);
void cg_json_add_figure(cg_buffer *out, const char *key, cg_figure figure, cg_scale scale);
void cg_json_add_count(cg_buffer *out, const char *key, uint64_t count);
void cg_json_add_real(cg_buffer *out, const char *key, double value);
void cg_json_add_flag(cg_buffer *out, const char *key, bool flag);
void cg_json_add_texts(cg_buffer *out, const char *key, const char *const *texts, size_t count);

/* The visible metrics by name, an order that does not depend on that of the inputs. */
cg_id_list cg_metrics_in_order(const cg_profile *profile);

/* The attributes by key. The caller frees the array. */
cg_id *cg_attributes_in_order(const cg_profile *profile);

#endif
