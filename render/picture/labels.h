/* render/picture/labels.h: what a box says, and so how large it is. */
#ifndef CG_PICTURE_LABELS_H
#define CG_PICTURE_LABELS_H

#include "render/picture/scene.h"

#define CG_LABEL_PADDING_PT 4.0

/* Gives every node its lines and its size. Nodes that would look alike get a line to differ by. */
void cg_labels_set(cg_scene *scene);

/* Appends a line; the texts are copied. */
void cg_label_add(cg_scene *scene, cg_id node, cg_line_role role, const char *text,
                  const char *bold_text);

cg_font cg_label_font(cg_line_role role);
double cg_label_line_height(cg_line_role role);

#endif
