/* formats/sjsonnet/sjsonnet.h: what the readers of sjsonnet's layouts share. */
#ifndef CG_SJSONNET_H
#define CG_SJSONNET_H

#include "formats/reader.h"

/* driver.c: the console output of the RunProfiler class. */
bool cg_sjsonnet_is_driver_report(cg_span head);
bool cg_sjsonnet_read_driver_report(cg_reading *reading);

/* text.c: what --profile FILE writes. */
bool cg_sjsonnet_is_text(cg_span head);
bool cg_sjsonnet_read_text(cg_reading *reading);

/* expression.c */

typedef struct {
    cg_span what; /* "Kind" or "Kind (detail)" */
    cg_span file;
    uint64_t line, column; /* 0 if unknown */
    cg_span position;      /* as printed: "file:line:column" */
} cg_sjsonnet_expression;

/* Reads "file:line:column" or "file:?:?". */
bool cg_sjsonnet_parse_position(cg_span text, cg_sjsonnet_expression *expression);

/* The expression's master, with its attributes. */
cg_id cg_sjsonnet_master(cg_reading *reading, const cg_sjsonnet_expression *expression);

#endif
