/* formats/cog/cache.h: the machine code cache, replayed from its events into a profile.
 *
 * A class contains its methods, and each compilation of a method is a copy. */
#ifndef CG_COG_CACHE_H
#define CG_COG_CACHE_H

#include "formats/cog/row.h"
#include "formats/samples.h"

/* Past this many, a method's further compilations share one copy, so that memory stays bounded. */
enum { COG_MOST_COPIES = 50000 };

typedef struct {
    cg_id master, class_copy;
    cg_id shared_copy;    /* CG_NONE until COG_MOST_COPIES is reached */
    cg_id oldest, newest; /* its queue in `residents`; `oldest` is CG_NONE if that is empty */
    bool block;
    bool was_compiled, was_recompiled; /* within the span that -time selects */
    uint64_t compilations, orphans, demands;
    uint64_t first_us, last_us;
} cg_cog_method;

typedef struct {
    uint64_t since_us;
    cg_id copy, next;
} cg_cog_resident;

typedef struct {
    cg_reading *reading;
    uint64_t start_us, now_us; /* the caller sets the first, and cg_cog_cache_advance the second */
    cg_samples clock;          /* only applies -time */
    uint64_t compactions, selected_compactions; /* in all so far, and within the span of -time */
    uint64_t uncounted;                         /* copies that were collected without a count */

    cg_pool names; /* "class>>selector"; the ids are those of `methods` */
    CG_ARRAY(cg_cog_method) methods;
    CG_ARRAY(cg_cog_resident) residents;
    cg_id vacant; /* the head of the free list in `residents` */
    size_t copies;
    cg_buffer scratch;
} cg_cog_cache;

/* Adds the metrics and attributes to the profile. */
void cg_cog_cache_start(cg_cog_cache *cache, cg_reading *reading);
void cg_cog_cache_free(cg_cog_cache *cache);

/* Sets the time of the following events. Those outside the span that -time selects still change
 * what is resident, but their costs are added only to the totals. */
void cg_cog_cache_advance(cg_cog_cache *cache, uint64_t time_us);

void cg_cog_cache_compact(cg_cog_cache *cache);

/* Finds the method, adding it if it is new. */
cg_id cg_cog_cache_method(cg_cog_cache *cache, cg_span class_name, cg_span selector);

/* Applies one event: the method was compiled, was collected after `calls` calls, or was demanded.
 * Fails, with a message, if a sum overflows. */
bool cg_cog_cache_replay(cg_cog_cache *cache, cg_cog_event event, cg_id method, cg_figure calls);

/* Accounts for the copies that are still resident, and gives the verdict. */
bool cg_cog_cache_finish(cg_cog_cache *cache);

/* Says whether the cache is thrashing; see cg_traits. */
void cg_cog_add_verdict(cg_buffer *out, const cg_profile *profile);

#endif
