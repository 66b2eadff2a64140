/* render/picture/shelves.h: many leaves of one caller, set in pairs along one trunk.
 *
 * A fan of a dozen edges is either very wide or, wrapped into rows, a tangle. So dot is given a
 * stand-in for the scene, in which each pair of leaves is one box (a shelf) that hangs from the
 * shelf above. The leaves' own edges are drawn afterwards, as branches of that chain. */
#ifndef CG_PICTURE_SHELVES_H
#define CG_PICTURE_SHELVES_H

#include "render/picture/scene.h"

typedef struct cg_shelves cg_shelves;

/* NULL if no node has enough leaves. The scene's edges must not change while the result lives. */
cg_shelves *cg_shelves_new(cg_scene *scene);
void cg_shelves_free(cg_shelves *shelves);

/* Fit only for cg_rows_assign and cg_layout_run. Borrowed. */
cg_scene *cg_shelves_stand_in(cg_shelves *shelves);

/* Gives the scene the geometry of its stand-in, which must have been laid out. */
void cg_shelves_apply(const cg_shelves *shelves);

#endif
