#include "formats/jfr/metadata.h"

static const struct {
    const char *name;
    cg_jfr_role role;
} roles[] = {
    {"startTime", CG_JFR_START_TIME},
    {"sampledThread", CG_JFR_THREAD},
    {"eventThread", CG_JFR_THREAD},
    {"thread", CG_JFR_STARTED_THREAD},
    {"parentThread", CG_JFR_PARENT_THREAD},
    {"state", CG_JFR_STATE},
    {"stackTrace", CG_JFR_STACK_TRACE},
    {"objectClass", CG_JFR_OBJECT_CLASS},
    {"monitorClass", CG_JFR_OBJECT_CLASS},
    {"parkedClass", CG_JFR_OBJECT_CLASS},
    {"weight", CG_JFR_WEIGHT},
    {"samples", CG_JFR_WEIGHT},
    {"samplingPeriod", CG_JFR_WEIGHT},
    {"lostSamples", CG_JFR_WEIGHT},
    {"duration", CG_JFR_DURATION},
    {"timeSpan", CG_JFR_TIME_SPAN},
    {"allocationSize", CG_JFR_SIZE},
    {"size", CG_JFR_SIZE},
    {"tlabSize", CG_JFR_TLAB_SIZE},
    {"truncated", CG_JFR_TRUNCATED},
    {"frames", CG_JFR_FRAMES},
    {"method", CG_JFR_METHOD},
    {"lineNumber", CG_JFR_LINE},
    {"type", CG_JFR_TYPE},
    {"name", CG_JFR_NAME},
    {"javaName", CG_JFR_NAME},
    {"string", CG_JFR_NAME},
    {"description", CG_JFR_NAME},
    {"osName", CG_JFR_OS_NAME},
    {"value", CG_JFR_VALUE},
    {"descriptor", CG_JFR_DESCRIPTOR},
    {"hidden", CG_JFR_HIDDEN},
};

static const struct {
    const char *name;
    cg_jfr_storage storage;
} primitives[] = {
    {"boolean", CG_JFR_BYTE}, {"byte", CG_JFR_BYTE},     {"char", CG_JFR_VARINT},
    {"short", CG_JFR_VARINT}, {"int", CG_JFR_VARINT},    {"long", CG_JFR_VARINT},
    {"float", CG_JFR_FLOAT},  {"double", CG_JFR_DOUBLE}, {"java.lang.String", CG_JFR_STRING},
};

typedef struct {
    cg_span tag, name;
    uint64_t id; /* of a class, or of a field's class */
    bool is_key, is_array;
} element;

typedef struct {
    cg_jfr_metadata *metadata;
    cg_jfr_cursor *cursor;
    cg_id_list strings; /* in `metadata->names` */
} parser;

static void take_strings(parser *work)
{
    cg_buffer text = {0};
    for (size_t left = cg_jfr_take_count(work->cursor); left; left--) {
        uint64_t key;
        cg_buffer_truncate(&text, 0);
        cg_jfr_take_string(work->cursor, &text, &key);
        CG_PUSH(work->strings, cg_pool_add(&work->metadata->names, cg_buffer_span(&text)));
    }
    cg_buffer_free(&text);
}

static cg_span take_text(parser *work)
{
    uint64_t index = cg_jfr_take_varint(work->cursor);
    if (index < work->strings.count)
        return cg_pool_span(&work->metadata->names, work->strings.items[index]);
    cg_jfr_cursor_fail(work->cursor);
    return (cg_span){0};
}

static element take_element(parser *work)
{
    enum { MOST_DIGITS = 20 };
    element found = {.tag = take_text(work)};
    const char *id_key = cg_span_is(found.tag, "field") ? "class" : "id";
    for (size_t left = cg_jfr_take_count(work->cursor); left; left--) {
        cg_span key = take_text(work), value = take_text(work);
        if (cg_span_is(key, "name"))
            found.name = value;
        else if (cg_span_is(key, id_key) && value.length <= MOST_DIGITS)
            cg_span_to_u64(value, &found.id);
        else if (cg_span_is(key, "constantPool"))
            found.is_key = cg_span_is(value, "true");
        else if (cg_span_is(key, "dimension"))
            found.is_array = !cg_span_is(value, "0");
    }
    return found;
}

static void add_type(parser *work, const element *stated)
{
    cg_jfr_metadata *metadata = work->metadata;
    cg_jfr_type type = {.name = stated->name};
    for (size_t i = 0; i < CG_COUNT(primitives); i++) {
        if (cg_span_is(type.name, primitives[i].name))
            type.storage = primitives[i].storage;
    }
    if (cg_numbering_add(&metadata->ids, stated->id) == metadata->types.count)
        CG_PUSH(metadata->types, type);
    else
        cg_jfr_cursor_fail(work->cursor);
}

static void add_field(cg_jfr_type *type, const element *stated)
{
    cg_jfr_field field = {
        .type_id = stated->id, .is_key = stated->is_key, .is_array = stated->is_array};
    for (size_t i = 0; i < CG_COUNT(roles) && !field.role; i++) {
        if (cg_span_is(stated->name, roles[i].name))
            field.role = roles[i].role;
    }
    CG_PUSH(type->fields, field);
}

/* The tree is stored parents first, and only classes have fields. A field therefore belongs to the
 * most recent class, and the shape of the tree can be ignored. */
static void take_elements(parser *work)
{
    cg_jfr_metadata *metadata = work->metadata;
    for (uint64_t left = 1; left && !work->cursor->failed_at; left--) {
        element found = take_element(work);
        if (cg_span_is(found.tag, "class"))
            add_type(work, &found);
        else if (cg_span_is(found.tag, "field") && metadata->types.count)
            add_field(&metadata->types.items[metadata->types.count - 1], &found);
        left += cg_jfr_take_count(work->cursor);
    }
}

static bool link_fields(cg_jfr_metadata *metadata, cg_jfr_type *type)
{
    type->is_flat = type->storage == CG_JFR_RECORD && type->fields.count;
    for (size_t i = 0; i < type->fields.count; i++) {
        cg_jfr_field *field = &type->fields.items[i];
        field->type = cg_jfr_type_of(metadata, field->type_id);
        if (!field->type)
            return false;
        field->storage = field->is_key ? CG_JFR_VARINT : field->type->storage;
        type->is_flat &= field->storage == CG_JFR_VARINT && !field->is_array;
        if (type->storage == CG_JFR_RECORD)
            type->by_role[field->role] = field;
    }
    return true;
}

bool cg_jfr_metadata_read(cg_jfr_metadata *metadata, cg_jfr_cursor *payload)
{
    enum { TIME_DURATION_AND_ID = 3 };
    parser work = {metadata, .cursor = payload};
    for (int i = 0; i < TIME_DURATION_AND_ID; i++)
        cg_jfr_take_varint(payload);
    take_strings(&work);
    take_elements(&work);
    free(work.strings.items);
    for (size_t i = 0; i < metadata->types.count; i++) {
        if (!link_fields(metadata, &metadata->types.items[i]))
            cg_jfr_cursor_fail(payload);
    }
    return !payload->failed_at;
}

void cg_jfr_metadata_free(cg_jfr_metadata *metadata)
{
    for (size_t i = 0; i < metadata->types.count; i++) {
        cg_jfr_type *type = &metadata->types.items[i];
        free(type->fields.items);
        free(type->constants.items);
        cg_numbering_free(&type->keys);
    }
    free(metadata->types.items);
    cg_numbering_free(&metadata->ids);
    cg_pool_free(&metadata->names);
}
