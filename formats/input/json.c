#include "formats/input/json.h"

#include <yajl/yajl_parse.h>

typedef struct {
    const cg_json_shape *shape;
    void *record;
    size_t nesting; /* the depth that counts towards CG_MAX_NESTING */
} level;

struct cg_json_parser {
    yajl_handle yajl;
    CG_ARRAY(level) levels;        /* the open containers that are described */
    size_t skipped_depth;          /* how many undescribed containers are open inside them */
    const cg_json_shape *expected; /* of the next value; NULL to skip it */
    const cg_json_shape *current;  /* of the scalar being stored */
    void *record;                  /* of the innermost described container */
    size_t token_length;
    bool ending;       /* all of the input has been given to yajl */
    uint64_t offset;   /* of the piece being parsed */
    uint64_t tokens;   /* seen so far */
    size_t stalled;    /* bytes given to yajl since the last piece that completed a token */
    cg_buffer backlog; /* the rest of a long token */
    bool is_closed;    /* the document has ended */
    cg_buffer tail;    /* the text after the document */
};

uint64_t cg_json_offset(const cg_json *json)
{
    const cg_json_parser *parser = json->parser;
    uint64_t end = parser->offset + (parser->ending ? 0 : yajl_get_bytes_consumed(parser->yajl));
    return end - CG_MIN(end, parser->token_length);
}

static bool bad_number(cg_json *json, const char *kind, cg_span text)
{
    return cg_json_fail(json, "expected %s for %s, found %.*s", kind, json->parser->current->key,
                        CG_SHOW(text));
}

bool cg_json_decimal(cg_json *json, cg_span text, cg_decimal *number)
{
    *number = (cg_decimal){0};
    return cg_span_to_u64(text, &number->whole) || cg_decimal_parse(text, number) ||
           bad_number(json, "a number below 2^64", text);
}

bool cg_json_count(cg_json *json, cg_span text, uint64_t *count)
{
    if (cg_span_to_u64(text, count))
        return true;
    cg_decimal number;
    if (!cg_decimal_parse(text, &number) || number.negative || number.billionths)
        return bad_number(json, "a whole number from 0", text);
    *count = number.whole;
    return true;
}

bool cg_json_position(cg_json *json, cg_span text, uint32_t bias, uint32_t *position)
{
    cg_decimal number;
    if (!cg_json_decimal(json, text, &number))
        return false;
    *position = number.negative || number.whole > UINT32_MAX ? 0 : (uint32_t)number.whole + bias;
    return true;
}

bool cg_json_store_text(cg_json *json, cg_span text, void *target)
{
    *(cg_id *)target = cg_pool_add(json->texts, text);
    return true;
}

bool cg_json_store_count(cg_json *json, cg_span text, void *target)
{
    return cg_json_count(json, text, target);
}

bool cg_json_store_decimal(cg_json *json, cg_span text, void *target)
{
    return cg_json_decimal(json, text, target);
}

bool cg_json_store_line(cg_json *json, cg_span text, void *target)
{
    return cg_json_position(json, text, 0, target);
}

static void *target_of(const cg_json_parser *parser, const cg_json_shape *shape)
{
    return (char *)parser->record + shape->offset;
}

static bool store(cg_json *json, const cg_json_shape *shape, cg_span text)
{
    return !shape->store || shape->store(json, text, target_of(json->parser, shape));
}

static void count_token(cg_json_parser *parser, size_t length)
{
    parser->tokens++;
    parser->token_length = length;
}

static bool in_object(const cg_json_parser *parser)
{
    return parser->levels.count &&
           parser->levels.items[parser->levels.count - 1].shape->type == CG_JSON_OBJECT;
}

static bool wrong_type(cg_json *json, cg_json_type found)
{
    static const char *const names[] = {"nothing",  "a string",  "a number", "an object",
                                        "an array", "a boolean", "null",     "a single value"};
    const cg_json_shape *shape = json->parser->expected;
    return cg_json_fail(json, "expected %s for %s, found %s", names[shape->type], shape->key,
                        names[found]);
}

static bool too_long(cg_json *json)
{
    return cg_json_fail(json, "a JSON token is longer than the limit of 64 MiB");
}

static int on_scalar(cg_json *json, cg_json_type type, cg_span text, size_t token_length)
{
    cg_json_parser *parser = json->parser;
    const cg_json_shape *shape = parser->current = parser->expected;
    count_token(parser, token_length);
    if (text.length > CG_MAX_LINE_BYTES)
        return too_long(json);
    if (!shape)
        return true;
    if (shape->type == type)
        return store(json, shape, text);
    if (type == CG_JSON_NULL && in_object(parser))
        return true;
    if (shape->type == CG_JSON_SCALAR)
        return store(json, shape, text);
    return json->is_lenient || wrong_type(json, type);
}

static int on_null(void *json)
{
    return on_scalar(json, CG_JSON_NULL, (cg_span){0}, strlen("null"));
}

static int on_boolean(void *json, int value)
{
    cg_span text = cg_span_of(value ? "true" : "false");
    return on_scalar(json, CG_JSON_BOOLEAN, text, text.length);
}

static int on_number(void *json, const char *text, size_t length)
{
    return on_scalar(json, CG_JSON_NUMBER, (cg_span){text, length}, length);
}

static int on_string(void *json, const unsigned char *text, size_t length)
{
    return on_scalar(json, CG_JSON_STRING, (cg_span){(const char *)text, length}, length + 2);
}

static int on_key(void *context, const unsigned char *text, size_t length)
{
    cg_json_parser *parser = ((cg_json *)context)->parser;
    count_token(parser, length + 2);
    parser->expected = NULL;
    if (parser->skipped_depth || !length)
        return true;
    cg_span key = {(const char *)text, length};
    const cg_json_shape *member = parser->levels.items[parser->levels.count - 1].shape->inside;
    if (member->store_key) {
        parser->expected = member;
        return member->store_key(context, key, target_of(parser, member));
    }
    while (member->type && (member->key[0] != key.data[0] || !cg_span_is(key, member->key)))
        member++;
    parser->expected = member->type ? member : NULL;
    return true;
}

/* An array's items follow without a key. */
static void expect_item(cg_json_parser *parser)
{
    parser->expected = parser->levels.count && !in_object(parser)
                           ? parser->levels.items[parser->levels.count - 1].shape->inside
                           : NULL;
}

static int on_open(cg_json *json, cg_json_type type)
{
    cg_json_parser *parser = json->parser;
    const cg_json_shape *shape = parser->expected;
    size_t nesting =
        parser->levels.count ? parser->levels.items[parser->levels.count - 1].nesting : 0;
    count_token(parser, 1);
    if (shape && shape->type != type && json->is_lenient && parser->levels.count)
        shape = parser->expected = NULL;
    if (!shape)
        return nesting + ++parser->skipped_depth <= CG_MAX_NESTING ||
               cg_json_fail(json, "JSON is nested deeper than the limit of 1,000");
    if (shape->type != type)
        return wrong_type(json, type);
    void *target = target_of(parser, shape);
    parser->record = shape->open ? shape->open(json, target) : target;
    if (!parser->record)
        return false;
    CG_PUSH(parser->levels, (level){shape, parser->record, nesting + !shape->recursive});
    expect_item(parser);
    return true;
}

static int on_object(void *json)
{
    return on_open(json, CG_JSON_OBJECT);
}

static int on_array(void *json)
{
    return on_open(json, CG_JSON_ARRAY);
}

static int on_close(void *context)
{
    cg_json *json = context;
    cg_json_parser *parser = json->parser;
    count_token(parser, 1);
    if (parser->skipped_depth) {
        if (!--parser->skipped_depth)
            expect_item(parser);
        return true;
    }
    const cg_json_shape *shape = parser->levels.items[--parser->levels.count].shape;
    expect_item(parser);
    if (shape->close && !shape->close(json, parser->record))
        return false;
    if (!parser->levels.count) {
        parser->is_closed = true;
        return false; /* stops yajl, which would refuse any text after the document */
    }
    level *outer = &parser->levels.items[parser->levels.count - 1];
    if (outer->shape->relocate)
        outer->record = outer->shape->relocate(json);
    parser->record = outer->record;
    return true;
}

static bool syntax_error(cg_json *json)
{
    unsigned char *message = yajl_get_error(json->parser->yajl, 0, NULL, 0);
    cg_span cause = cg_span_trim(cg_span_of((const char *)message)), kind;
    cg_span_cut(cause, "error: ", &kind, &cause);
    cg_span_take_suffix(&cause, ".");
    json->parser->token_length = !json->parser->ending;
    if (json->parser->ending)
        cg_json_fail(json, "expected more JSON, found the end of the file");
    else
        cg_json_fail(json, "expected valid JSON: %.*s", CG_SHOW(cause));
    yajl_free_error(json->parser->yajl, message);
    return false;
}

static bool succeeded(cg_json *json, yajl_status status)
{
    return status == yajl_status_ok || (status == yajl_status_error && syntax_error(json));
}

static bool fail_at_tail(cg_json *json)
{
    return cg_reading_fail_at_byte(json->reading, json->parser->offset,
                                   "expected valid JSON: trailing garbage");
}

static bool keep_tail(cg_json *json, cg_span piece)
{
    if (json->parser->tail.length >= CG_INPUT_HEAD_BYTES)
        return !cg_span_trim(piece).length || fail_at_tail(json);
    cg_buffer_add(&json->parser->tail, piece);
    return true;
}

static bool parse(cg_json *json, cg_span piece)
{
    cg_json_parser *parser = json->parser;
    uint64_t tokens = parser->tokens;
    if (parser->is_closed)
        return keep_tail(json, piece);
    yajl_status status = yajl_parse(parser->yajl, (const unsigned char *)piece.data, piece.length);
    if (parser->is_closed) {
        size_t length = yajl_get_bytes_consumed(parser->yajl);
        parser->offset += length;
        parser->stalled = 0;
        return keep_tail(json, cg_span_from(piece, length));
    }
    if (!succeeded(json, status))
        return false;
    parser->stalled = parser->tokens == tokens ? parser->stalled + piece.length : 0;
    if (parser->stalled > CG_MAX_LINE_BYTES + 2) {
        parser->token_length = parser->stalled;
        return too_long(json);
    }
    parser->offset += piece.length;
    return true;
}

/* Gives yajl the text up to each comma that starts the marker, and lets the shortcut go on from
 * there. The text that the shortcut reads also ends in a comma, so yajl's state stays valid. The
 * search for the marker is kept short, because the reader may replace the shortcut at any time. */
static bool parse_with_shortcut(cg_json *json, cg_span rest)
{
    enum { REACH = 2048 };
    cg_json_parser *parser = json->parser;
    while (rest.length) {
        const cg_json_shortcut *shortcut = json->shortcut;
        cg_span piece = {rest.data, CG_MIN(rest.length, REACH + parser->stalled)};
        const char *comma = cg_span_find(piece, shortcut->marker);
        if (comma)
            piece = cg_span_between(rest.data, comma + 1);
        if (!parse(json, piece))
            return false;
        rest = cg_span_from(rest, piece.length);
        if (comma && parser->expected == shortcut->item) {
            size_t length = shortcut->skim(json, rest, parser->offset);
            rest = cg_span_from(rest, length);
            parser->offset += length;
        }
    }
    return true;
}

/* yajl scans an unfinished token again with every piece, so the pieces grow with the token. */
static bool next_piece(cg_json *json, cg_span *piece)
{
    cg_json_parser *parser = json->parser;
    if (!cg_input_chunk(json->reading->input, piece))
        return false;
    if (piece->length >= parser->stalled)
        return true;
    cg_buffer_truncate(&parser->backlog, 0);
    do
        cg_buffer_add(&parser->backlog, *piece);
    while (parser->backlog.length < parser->stalled && cg_input_chunk(json->reading->input, piece));
    *piece = cg_buffer_span(&parser->backlog);
    return true;
}

/* A profiler that writes to standard output shares it with its own messages and the program's. */
static bool is_message(cg_span line)
{
    line = cg_span_trim(line);
    if (cg_span_take(&line, "[") && (!line.length || !cg_is_letter(line.data[0])))
        return false;
    return !cg_span_starts(line, "{") && !cg_span_find(line, "\":") && !cg_span_has(line, '\0');
}

/* Returns the head without its leading lines of messages, provided that an object follows them. */
static cg_span past_messages(cg_span head)
{
    enum { MOST_LINES = 100 };
    cg_span rest = head;
    for (int i = 0; i < MOST_LINES && rest.length && rest.data[0] != '{'; i++)
        cg_span_take_line(&rest);
    if (!cg_span_starts(rest, "{"))
        return head;
    for (cg_span before = cg_span_between(head.data, rest.data); before.length;) {
        if (!is_message(cg_span_take_line(&before)))
            return head;
    }
    return rest;
}

static void skip_leading_messages(cg_reading *reading)
{
    cg_input *input = reading->input;
    cg_span head = cg_input_head(input), line;
    uint64_t start = cg_input_offset(input) + head.length - past_messages(head).length;
    while (cg_input_offset(input) < start && cg_input_line(input, &line)) {
        if (cg_span_trim(line).length)
            cg_reading_skip_stray(reading, line);
    }
    input->line = 0; /* errors in JSON give a byte offset instead of a line */
}

static bool skip_trailing_messages(cg_json *json)
{
    cg_span rest = cg_buffer_span(&json->parser->tail);
    if (cg_span_trim(cg_span_take_line(&rest)).length)
        return fail_at_tail(json);
    while (rest.length) {
        cg_span line = cg_span_take_line(&rest);
        if (!is_message(line))
            return fail_at_tail(json);
        if (cg_span_trim(line).length)
            cg_reading_skip_stray(json->reading, line);
    }
    return true;
}

static bool finish(cg_json *json)
{
    cg_json_parser *parser = json->parser;
    parser->ending = true;
    json->unclosed = json->may_be_cut ? parser->levels.count + parser->skipped_depth : 0;
    if (parser->is_closed ? !skip_trailing_messages(json)
                          : !json->unclosed && !succeeded(json, yajl_complete_parse(parser->yajl)))
        return false;
    return cg_reading_report_strays(json->reading, UINT64_MAX, "JSON");
}

static void *reallocate(void *context, void *bytes, size_t size)
{
    (void)context;
    return cg_resize(bytes, size, 1);
}

static void *allocate(void *context, size_t size)
{
    return reallocate(context, NULL, size);
}

static void release(void *context, void *bytes)
{
    (void)context;
    free(bytes);
}

bool cg_json_read(cg_json *json, const cg_json_shape *root)
{
    static const yajl_callbacks callbacks = {on_null,   on_boolean, NULL,      NULL,
                                             on_number, on_string,  on_object, on_key,
                                             on_close,  on_array,   on_close};
    yajl_alloc_funcs memory = {allocate, reallocate, release, NULL};
    cg_json_parser parser = {
        .yajl = yajl_alloc(&callbacks, &memory, json), .expected = root, .record = json->context};
    yajl_config(parser.yajl, yajl_dont_validate_strings, 1);
    json->parser = &parser;

    skip_leading_messages(json->reading);
    parser.offset = cg_input_offset(json->reading->input);
    bool ok = true;
    for (cg_span piece; ok && next_piece(json, &piece);)
        ok = json->shortcut ? parse_with_shortcut(json, piece) : parse(json, piece);
    ok = ok && finish(json);

    json->parser = NULL;
    yajl_free(parser.yajl);
    free(parser.levels.items);
    cg_buffer_free(&parser.backlog);
    cg_buffer_free(&parser.tail);
    return ok;
}

/* Removes a string, whose opening quote is gone, and returns its raw content. */
static cg_span take_string(cg_span *rest)
{
    size_t length = 0;
    while (length < rest->length && rest->data[length] != '"')
        length += rest->data[length] == '\\' ? 2 : 1;
    cg_span content = {rest->data, CG_MIN(length, rest->length)};
    *rest = cg_span_from(*rest, CG_MIN(length + 1, rest->length));
    return content;
}

/* Does not check the syntax, so that a damaged file is still recognised, and its reader can say
 * where the damage is. */
bool cg_json_has_member(cg_span head, const char *key)
{
    head = cg_span_trim(past_messages(head));
    if (!cg_span_take(&head, "{") || !cg_span_find(head, key))
        return false;
    bool at_key = true;
    for (size_t depth = 1; depth && head.length;) {
        char c = head.data[0];
        head = cg_span_from(head, 1);
        if (c == '"' && cg_span_is(take_string(&head), key) && at_key)
            return true;
        depth += c == '{' || c == '[';
        depth -= c == '}' || c == ']';
        at_key = cg_is_space(c) ? at_key : c == ',' && depth == 1;
    }
    return false;
}
