/* A trace is hundreds of megabytes of small flat objects, which a general parser reads at a fifth
 * of this speed. Of the values that are skipped, only the brackets and quotes are checked. */
#include "formats/trace/event.h"

typedef struct {
    const char *at, *end;
} cursor;

static inline bool take(cursor *text, char expected)
{
    for (; text->at < text->end; text->at++) {
        if (*text->at == expected) {
            text->at++;
            return true;
        }
        if (*text->at > ' ' || !cg_is_space(*text->at))
            break;
    }
    return false;
}

/* Starts after the opening quote. False at the end of the text, and at an escape. */
static inline bool take_plain_string(cursor *text, cg_span *content)
{
    const char *at = text->at;
    while (at < text->end && *at != '"' && *at != '\\')
        at++;
    *content = cg_span_between(text->at, at);
    text->at = at + (at < text->end);
    return at < text->end && *at == '"';
}

static inline bool skip_string(cursor *text)
{
    for (cg_span ignored; !take_plain_string(text, &ignored); text->at++) {
        if (text->at == text->end)
            return false;
    }
    return true;
}

static inline bool take_number(cursor *text, cg_span *number)
{
    /* This range is '-', '.', '/' and the digits. A '/' is refused when the number is parsed. */
    const char *at = text->at;
    while (at < text->end && *at >= '-' && *at <= '9')
        at++;
    *number = cg_span_between(text->at, at);
    text->at = at;
    return number->length;
}

static inline bool take_scalar(cursor *text, cg_span *value)
{
    return take(text, '"') ? take_plain_string(text, value) : take_number(text, value);
}

/* Stops before the comma or brace that follows the value. */
CG_INLINE bool skip_value(cursor *text)
{
    enum { DEEPEST = 64 };
    for (size_t depth = 0; text->at < text->end && depth < DEEPEST;) {
        char c = *text->at;
        if (!depth && (c == ',' || c == '}' || c == ']'))
            return true;
        text->at++;
        depth += c == '{' || c == '[';
        depth -= c == '}' || c == ']';
        if (c == '"' && !skip_string(text))
            return false;
    }
    return false;
}

static inline bool take_key(cursor *text, cg_span *key)
{
    return take(text, '"') && take_plain_string(text, key) && take(text, ':');
}

static inline bool take_arguments(cursor *text, cg_trace_event *event)
{
    if (!take(text, '{'))
        return skip_value(text);
    if (take(text, '}'))
        return true;
    do {
        cg_span key;
        if (!take_key(text, &key))
            return false;
        cg_trace_field field = cg_span_is(key, "detail")   ? CG_TRACE_DETAIL
                               : cg_span_is(key, "avg ms") ? CG_TRACE_AVERAGE
                                                           : CG_TRACE_FIELDS;
        if (field == CG_TRACE_FIELDS ? !skip_value(text)
                                     : !take_scalar(text, &event->fields[field]))
            return false;
    } while (take(text, ','));
    return take(text, '}');
}

static inline cg_trace_field field_of(cg_span key)
{
    return cg_span_is(key, "ph")     ? CG_TRACE_PHASE
           : cg_span_is(key, "ts")   ? CG_TRACE_TIME
           : cg_span_is(key, "pid")  ? CG_TRACE_PID
           : cg_span_is(key, "tid")  ? CG_TRACE_TID
           : cg_span_is(key, "dur")  ? CG_TRACE_DURATION
           : cg_span_is(key, "name") ? CG_TRACE_NAME
           : cg_span_is(key, "cat")  ? CG_TRACE_CATEGORY
           : cg_span_is(key, "id")   ? CG_TRACE_ID
                                     : CG_TRACE_FIELDS;
}

static inline bool take_member(cursor *text, cg_trace_event *event)
{
    cg_span key;
    if (!take_key(text, &key))
        return false;
    cg_trace_field field = field_of(key);
    if (field != CG_TRACE_FIELDS)
        return take_scalar(text, &event->fields[field]);
    if (cg_span_is(key, "args"))
        return take_arguments(text, event);
    return !cg_span_is(key, "id2") && skip_value(text);
}

bool cg_trace_event_skim(cg_span *rest, cg_trace_event *event)
{
    cursor text = {rest->data, cg_span_end(*rest)};
    *event = (cg_trace_event){0};
    if (!take(&text, '{'))
        return false;
    do {
        if (!take_member(&text, event))
            return false;
    } while (take(&text, ','));
    cg_span phase = event->fields[CG_TRACE_PHASE];
    if (!take(&text, '}') || !take(&text, ',') || cg_span_is(phase, "M") ||
        cg_span_is(phase, "P") || cg_span_is(event->fields[CG_TRACE_NAME], "CpuProfile"))
        return false;
    *rest = cg_span_between(text.at, text.end);
    return true;
}
