/* The order and the compressed names of an export's functions. */
#include <inttypes.h>

#include "cg/base/text.h"
#include "render/callgrind/file.h"

static int by_identity(const void *context, cg_id a, cg_id b)
{
    const cg_profile *profile = context;
    const cg_copy *copies = profile->copies.items;
    if (copies[a].master == copies[b].master)
        return cg_text_compare(cg_context_of(profile, &copies[a]).description,
                               cg_context_of(profile, &copies[b]).description);
    const cg_master *x = &profile->masters.items[copies[a].master];
    const cg_master *y = &profile->masters.items[copies[b].master];
    int order = cg_text_compare(x->file, y->file);
    order = order ? order : cg_text_compare(x->name, y->name);
    order = order ? order : cg_text_compare(x->module, y->module);
    return order ? order : CG_COMPARE(x->variant, y->variant);
}

void cg_callgrind_order_functions(cg_callgrind_file *file)
{
    const cg_profile *profile = file->profile;
    size_t count = profile->copies.count;
    file->functions = cg_ids_in_order(count, by_identity, profile);
    file->place = CG_NEW(cg_id, count);
    file->is_named = CG_NEW(bool, count);
    file->namesakes = CG_NEW(cg_id, profile->masters.count);
    const cg_master *masters = profile->masters.items;
    for (cg_id place = 0, previous = CG_NONE; place < count; place++) {
        cg_id master = profile->copies.items[file->functions[place]].master;
        file->place[file->functions[place]] = place;
        if (place && master != previous && masters[master].name == masters[previous].name &&
            masters[master].file == masters[previous].file)
            file->namesakes[master] = file->namesakes[previous] + 1;
        previous = master;
    }
}

void cg_callgrind_write_path(cg_callgrind_file *file, const char *key, cg_numbering *defined,
                             const char *path)
{
    size_t known = defined->keys.count;
    cg_id id = cg_numbering_add(defined, (uintptr_t)path);
    if (id < known)
        fprintf(file->out, "%s=(%" PRIu32 ")\n", key, id + 1);
    else
        fprintf(file->out, "%s=(%" PRIu32 ") %s\n", key, id + 1, path ? path : "???");
}

/* Other tools tell functions apart by file and name alone. So a suffix such as "#2" and the calling
 * context are appended to the name, and a remark records where that suffix starts. */
static void define(cg_callgrind_file *file, const char *key, cg_id copy)
{
    const cg_profile *profile = file->profile;
    const cg_copy *function = &profile->copies.items[copy];
    const cg_master *master = cg_callgrind_master(file, copy);
    const char *context = cg_context_of(profile, function).description;
    cg_buffer name = {0}, remark = {0};
    cg_buffer_add_text(&name, master->name[0] ? master->name : "???");
    if (file->namesakes[function->master])
        cg_buffer_format(&name, " #%" PRIu32, file->namesakes[function->master] + 1);
    if (context || name.length != strlen(master->name))
        cg_buffer_format(&remark, " name=%zu", strlen(master->name));
    if (context) {
        cg_buffer_format(&remark, " context=%zu", name.length + 1);
        cg_buffer_format(&name, "'%s", context);
    }
    if (master->variant)
        cg_buffer_format(&remark, " variant=%" PRIu64, master->variant);
    if (function->nested)
        cg_buffer_add_text(&remark, " nested");
    if (master->library)
        cg_buffer_add_text(&remark, " library");
    if (master->stem)
        cg_buffer_format(&remark, " stem=%s", master->stem);
    if (remark.length)
        fprintf(file->out, "#: function%s\n", remark.data);
    fprintf(file->out, "%s=(%" PRIu32 ") %s\n", key, file->place[copy] + 1, cg_buffer_text(&name));
    cg_buffer_free(&name);
    cg_buffer_free(&remark);
}

void cg_callgrind_write_name(cg_callgrind_file *file, const char *key, cg_id copy)
{
    if (file->is_named[copy])
        fprintf(file->out, "%s=(%" PRIu32 ")\n", key, file->place[copy] + 1);
    else
        define(file, key, copy);
    file->is_named[copy] = true;
}
