#include "formats/dump/builds.h"

#include <sys/stat.h>

/* How the dump's addresses fit the code of one candidate. */
typedef struct {
    size_t after_call, impossible, unchecked;
} fit;

static fit fit_of(const cg_mapped_file *file, cg_object *object)
{
    fit found = {0};
    for (size_t i = 0; i < file->offsets.count; i++) {
        cg_return_kind kind = cg_code_address_check(object, file->offsets.items[i]);
        found.after_call += kind == CG_RETURN_AFTER_CALL;
        found.impossible += kind == CG_RETURN_IMPOSSIBLE;
        found.unchecked += kind == CG_RETURN_UNCHECKED;
    }
    return found;
}

/* Even in the right build a few addresses may follow no call: one that a signal interrupted, or
 * garbage from a failed unwinding. The recorded inode number makes the check more lenient, but
 * proves nothing, because a new file often gets the number of the one that it replaced. */
static bool is_contradicted(fit found, bool is_same_inode)
{
    return found.impossible > (is_same_inode ? 1 + found.after_call / 10 : found.after_call / 50);
}

static bool has_recorded_inode(const cg_mapped_file *file)
{
    struct stat status;
    return !file->is_deleted && stat(file->path, &status) == 0 && status.st_ino == file->inode;
}

/* A file with another inode may well be the same package on another machine. It is accepted if all
 * its addresses can be checked, and there are enough to rule out chance. */
static cg_object_condition judge_file_at_path(const cg_mapped_file *file, cg_object *object,
                                              const char *dump_path)
{
    enum { FEWEST_CALLS = 2 };
    if (!cg_object_code(object))
        return CG_OBJECT_MISSING;
    fit found = fit_of(file, object);
    bool is_same_inode = has_recorded_inode(file);
    if (is_contradicted(found, is_same_inode))
        return CG_OBJECT_CHANGED;
    if (cg_object_check_build(object, dump_path) == CG_OBJECT_NEWER)
        return CG_OBJECT_NEWER;
    bool is_proven = !file->is_deleted && !found.unchecked && found.after_call >= FEWEST_CALLS;
    return is_same_inode || is_proven ? CG_OBJECT_USABLE : CG_OBJECT_UNCONFIRMED;
}

/* The user vouches for a copy, so it is accepted unless the addresses contradict it. Of several,
 * the one that fits best is taken. Returns whether there was any. */
static bool try_copies(cg_mapped_file *file, cg_objects *objects, cg_object_name name)
{
    size_t fewest_impossible = SIZE_MAX;
    bool has_any = false;
    for (size_t folder = 0; folder < objects->symbol_paths.count && fewest_impossible; folder++) {
        cg_object *copy = cg_objects_open_past(objects, name, folder);
        if (!cg_object_code(copy) || cg_object_is_at_own_path(copy))
            break;
        has_any = true;
        fit found = fit_of(file, copy);
        if (!is_contradicted(found, false) && found.impossible < fewest_impossible) {
            fewest_impossible = found.impossible;
            file->object = copy;
            file->condition = CG_OBJECT_USABLE;
        }
    }
    return has_any;
}

/* The very file that ran is preferred, because when two builds are compared, a copy is that of only
 * one side. But if it was stripped, a copy may have what it lacks. */
void cg_mapped_file_find_build(cg_mapped_file *file, const cg_reading *reading)
{
    cg_objects *objects = reading->objects;
    cg_object_name name = {.path = cg_span_of(file->path)};
    cg_object *at_path = cg_objects_open_past(objects, name, objects->symbol_paths.count);
    file->condition = judge_file_at_path(file, at_path, reading->input->name);
    if (file->condition == CG_OBJECT_USABLE) {
        file->object = at_path;
        if (has_recorded_inode(file) && cg_object_debug_info(at_path))
            return;
    }
    if (try_copies(file, objects, name) && !file->object)
        file->condition = CG_OBJECT_CHANGED;
}
