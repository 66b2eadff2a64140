/* -group: one node for each file, line, directory, module, namespace or attribute value. */
#include "cg/graph/partition.h"

#include <inttypes.h>

#include "cg/base/text.h"
#include "cg/names/parts.h"
#include "cg/profile/line_table.h"

static void add_file(cg_buffer *value, const cg_master *master)
{
    cg_buffer_add_text(value, cg_master_file(master));
}

static void add_line(cg_buffer *value, const cg_master *master)
{
    if (cg_master_file(master) && master->line)
        cg_buffer_format(value, "%s:%" PRIu32, cg_master_file(master), master->line);
}

static void add_running_line(cg_buffer *value, const cg_master *master)
{
    add_line(value, master);
    if (cg_master_file(master) && !master->line)
        cg_buffer_format(value, "%s:?", cg_master_file(master));
}

static void add_directory(cg_buffer *value, const cg_master *master)
{
    cg_span path = cg_span_of(cg_master_file(master));
    size_t length = path.length - cg_span_base_name(path).length;
    if (length)
        cg_buffer_add(value, (cg_span){path.data, length > 1 ? length - 1 : 1});
    else if (path.length)
        cg_buffer_add_char(value, '.');
}

static void add_module(cg_buffer *value, const cg_master *master)
{
    cg_buffer_add_text(value, master->module);
}

static void add_namespace(cg_buffer *value, const cg_master *master)
{
    cg_span scope, leaf;
    if (cg_name_cut_scope(cg_span_of(master->stem ? master->stem : master->name), &scope, &leaf))
        cg_buffer_add(value, scope);
}

typedef struct {
    const char *key, *noun;
    void (*add_value)(cg_buffer *value, const cg_master *master);
} field;

static const field fields[] = {
    {"file", "file", add_file},
    {"line", "first line", add_line},
    {"dir", "folder", add_directory},
    {"module", "module", add_module},
    {"namespace", "namespace", add_namespace},
};

/* Replaces the field "line" if the profile records which line each frame was running. */
static const field running_line = {"line", "line", add_running_line};

typedef struct {
    cg_graph *graph;
    const field *field; /* NULL when grouping by attribute */
    cg_id attribute;
    cg_pool values; /* a value's id is its node */
    cg_buffer scratch;
} grouping;

static cg_id node_of_value(grouping *work, cg_span value, const cg_master *master)
{
    cg_graph *graph = work->graph;
    cg_span name = value.length ? value : cg_span_of("(unknown)");
    cg_id id = cg_pool_add(&work->values, name);
    if (id >= graph->nodes.count) {
        const char *clean = cg_graph_clean(graph, cg_pool_intern(&graph->texts, name));
        cg_node node = {.id = clean, .name = clean, .master = CG_NONE, .library = true};
        bool by_line = work->field && strcmp(work->field->key, "line") == 0;
        if (value.length && work->field && (by_line || work->field->add_value == add_file)) {
            node.file = cg_graph_clean(graph, cg_master_file(master));
            node.line = by_line ? master->line : 0;
        }
        CG_PUSH(graph->nodes, node);
    }
    graph->nodes.items[id].library &= master->library;
    return id;
}

static cg_id node_of_field(grouping *work, const cg_master *master)
{
    cg_buffer_truncate(&work->scratch, 0);
    work->field->add_value(&work->scratch, master);
    return node_of_value(work, cg_buffer_span(&work->scratch), master);
}

static void assign_by_attribute(grouping *work)
{
    const cg_profile *profile = work->graph->profile;
    for (cg_id copy = 0; copy < profile->copies.count; copy++) {
        cg_id value = cg_profile_attribute_of(profile, work->attribute, copy);
        work->graph->node_of[copy] =
            node_of_value(work, cg_pool_span(&profile->texts, value),
                          &profile->masters.items[profile->copies.items[copy].master]);
    }
}

static void assign_by_master(grouping *work)
{
    const cg_profile *profile = work->graph->profile;
    cg_id *node_of_master = cg_ids_new(profile->masters.count);
    for (cg_id copy = 0; copy < profile->copies.count; copy++) {
        cg_id master = profile->copies.items[copy].master;
        if (node_of_master[master] == CG_NONE)
            node_of_master[master] = node_of_field(work, &profile->masters.items[master]);
        work->graph->node_of[copy] = node_of_master[master];
    }
    free(node_of_master);
}

/* The node for the line that the copy was running, rather than the line where its function
 * starts. */
static cg_id node_of_running_line(grouping *work, cg_id copy)
{
    const cg_profile *profile = work->graph->profile;
    cg_master moved = profile->masters.items[profile->copies.items[copy].master];
    cg_position position = cg_copy_position(profile, copy);
    moved.file = position.file;
    moved.line = position.line;
    return node_of_field(work, &moved);
}

static void assign_by_running_line(grouping *work)
{
    const cg_profile *profile = work->graph->profile;
    cg_numbering files = {0}, positions = {0};
    cg_id *node_of_position = CG_NEW(cg_id, profile->copies.count);
    for (cg_id copy = 0; copy < profile->copies.count; copy++) {
        cg_position position = cg_copy_position(profile, copy);
        size_t known = positions.keys.count;
        cg_id file = cg_numbering_add(&files, (uintptr_t)position.file);
        cg_id id = cg_numbering_add(&positions, cg_pair(file, position.line));
        if (id == known)
            node_of_position[id] = node_of_running_line(work, copy);
        cg_id node = work->graph->node_of[copy] = node_of_position[id];
        if (!profile->masters.items[profile->copies.items[copy].master].library)
            work->graph->nodes.items[node].library = false;
    }
    free(node_of_position);
    cg_numbering_free(&positions);
    cg_numbering_free(&files);
}

static bool fail_unknown_key(const cg_profile *profile, const char *key, cg_error *err)
{
    if (strcmp(key, "thread") == 0 || strcmp(key, "process") == 0)
        return cg_fail_usage(err, "-group: this %s profile does not say in which %s its cost lies",
                             profile->format, key);
    cg_choices choices = {.nearest.word = cg_span_of(key)};
    for (size_t i = 0; i < CG_COUNT(fields); i++)
        cg_choices_offer(&choices, fields[i].key);
    for (size_t i = 0; i < profile->attributes.count; i++)
        cg_choices_offer(&choices, profile->attributes.items[i].key);
    return cg_fail_usage(err, "-group: %s", cg_choices_explain(&choices, "key").text);
}

static const char *noun_of_attribute(const char *key)
{
    return strcmp(key, "thread") == 0 ? "thread" : "group";
}

bool cg_partition_by_group(cg_graph *graph, const char *key, cg_error *err)
{
    /* An attribute that the reader recorded takes precedence over a value derived from the name. */
    grouping work = {.graph = graph, .attribute = cg_profile_find_attribute(graph->profile, key)};
    for (size_t i = 0; work.attribute == CG_NONE && i < CG_COUNT(fields); i++) {
        if (strcmp(fields[i].key, key) == 0)
            work.field = &fields[i];
    }
    if (!work.field && work.attribute == CG_NONE)
        return fail_unknown_key(graph->profile, key, err);
    if (work.field && work.field->add_value == add_line && cg_profile_has_lines(graph->profile)) {
        work.field = &running_line;
        graph->has_stack |= graph->profile->stack_rule == CG_STACK_RECORDED;
    }
    graph->grouped = true;
    graph->noun = work.field ? work.field->noun : noun_of_attribute(key);
    if (!work.field)
        assign_by_attribute(&work);
    else if (work.field == &running_line)
        assign_by_running_line(&work);
    else
        assign_by_master(&work);
    cg_pool_free(&work.values);
    cg_buffer_free(&work.scratch);
    return true;
}

const char *cg_group_key_at(size_t index)
{
    return index < CG_COUNT(fields) ? fields[index].key : NULL;
}
