#include "formats/jfr/stacks.h"

void cg_jfr_stacks_free(cg_jfr_stacks *stacks)
{
    cg_frame_namer_free(&stacks->namer);
    cg_buffer_free(&stacks->name);
    cg_numbering_free(&stacks->method_keys);
    free(stacks->methods.items);
    free(stacks->frames.items);
}

static cg_span without_final_digits(cg_span text)
{
    while (text.length && cg_is_digit(text.data[text.length - 1]))
        text.length--;
    return text;
}

/* Generated classes are numbered as they are loaded, or named after their address:
 * App$$Lambda$87+0x00007f3c/2267448, LambdaForm$MH.0x00007f3c, jdk/proxy2/$Proxy12. */
static cg_span stable_part(cg_span class)
{
    static const char *const addresses[] = {"+0x", "/0x", ".0x"};
    static const char *const numbered[] = {"$Proxy", "/GeneratedMethodAccessor",
                                           "/GeneratedConstructorAccessor"};
    const char *lambda = cg_span_find(class, "$$Lambda");
    if (lambda)
        return cg_span_between(class.data, lambda + strlen("$$Lambda"));
    cg_span address;
    for (size_t i = 0; i < CG_COUNT(addresses); i++)
        cg_span_cut(class, addresses[i], &class, &address);
    cg_span stem = without_final_digits(class);
    if (cg_span_take_suffix(&stem, "/") || cg_span_take_suffix(&stem, "."))
        return stem;
    for (size_t i = 0; i < CG_COUNT(numbered); i++) {
        if (cg_span_ends(stem, numbered[i]))
            return stem;
    }
    return class;
}

/* Decodes what follows the brackets of an array class: B is byte, and Ljava/io/File; is a class. */
static cg_span element_type(cg_span code)
{
    static const char *const primitives[] = {"Zboolean", "Bbyte", "Cchar",  "Sshort",
                                             "Iint",     "Jlong", "Ffloat", "Ddouble"};
    for (size_t i = 0; i < CG_COUNT(primitives); i++) {
        if (code.length == 1 && code.data[0] == primitives[i][0])
            return cg_span_of(primitives[i] + 1);
    }
    if (cg_span_take_suffix(&code, ";"))
        cg_span_take(&code, "L");
    return code;
}

void cg_jfr_add_class(cg_buffer *out, cg_span class, bool raw)
{
    size_t dimensions = 0;
    while (cg_span_take(&class, "["))
        dimensions++;
    if (dimensions)
        class = element_type(class);
    if (!raw)
        class = stable_part(class);
    for (size_t i = 0; i < class.length; i++)
        cg_buffer_add_char(out, (char)(class.data[i] == '/' ? '.' : class.data[i]));
    while (dimensions--)
        cg_buffer_add_text(out, "[]");
}

/* A recording names no source files, but a Java file is named after its outermost class. */
static const char *presume_file(cg_jfr_stacks *stacks, cg_span class)
{
    cg_span inner;
    cg_span_cut(class, "$", &class, &inner);
    cg_buffer_truncate(&stacks->name, 0);
    cg_buffer_add(&stacks->name, class);
    cg_buffer_add_text(&stacks->name, ".java");
    return cg_profile_text(stacks->chunk->reading->profile, cg_buffer_span(&stacks->name));
}

/* async-profiler marks no method as hidden, so the JVM's glue is also recognized by its class. */
static bool is_glue(cg_span class)
{
    return cg_span_find(class, "$$Lambda") ||
           (cg_span_take(&class, "java/lang/invoke/") &&
            (cg_span_starts(class, "LambdaForm$") || cg_span_ends(class, "$Holder")));
}

static void name_java_method(cg_jfr_stacks *stacks, cg_span class, cg_span name,
                             cg_jfr_method *method)
{
    cg_reading *reading = stacks->chunk->reading;
    bool raw = reading->options->raw_names;
    cg_buffer_truncate(&stacks->name, 0);
    cg_jfr_add_class(&stacks->name, class, raw);
    cg_buffer_add_char(&stacks->name, '.');
    cg_buffer_add(&stacks->name, name);
    method->frame.master =
        cg_reading_master(reading, (cg_function){.name = cg_buffer_span(&stacks->name)});
    method->is_synthetic = !raw && (method->is_synthetic || is_glue(class));
    if (reading->options->want_lines)
        method->file = presume_file(stacks, class);
}

static cg_jfr_method decode_method(cg_jfr_stacks *stacks, const cg_jfr_record *frame)
{
    cg_jfr_chunk *chunk = stacks->chunk;
    if (!cg_jfr_constant_of(frame, CG_JFR_METHOD)) {
        cg_function unknown = {.name = cg_span_of(CG_UNKNOWN_SYMBOL)};
        return (cg_jfr_method){.frame = cg_frame_of_symbol(&stacks->namer, unknown)};
    }
    cg_jfr_record record;
    cg_jfr_follow(chunk, frame, CG_JFR_METHOD, &record);
    cg_jfr_method method = {.descriptor = cg_jfr_text_of(chunk, &record, CG_JFR_DESCRIPTOR)};
    cg_span class = cg_jfr_span_of(chunk, &record, CG_JFR_TYPE),
            name = cg_jfr_span_of(chunk, &record, CG_JFR_NAME);
    if (!cg_reading_count_text_use(chunk->reading, class.length + name.length))
        class = name = (cg_span){0};
    /* async-profiler gives native code a descriptor that no Java method can have, and its library
     * as the class. */
    if (cg_span_is(cg_jfr_span_of(chunk, frame, CG_JFR_TYPE), "Kernel")) {
        method.frame = cg_frame_of_symbol(
            &stacks->namer, (cg_function){.name = name, .module = cg_span_of("[kernel]")});
    } else if (!class.length ||
               cg_span_ends(cg_pool_span(&chunk->texts, method.descriptor), ")L;")) {
        method.frame =
            cg_frame_of_symbol(&stacks->namer, (cg_function){.name = name, .module = class});
    } else {
        method.is_synthetic = cg_jfr_number(&record, CG_JFR_HIDDEN);
        name_java_method(stacks, class, name, &method);
    }
    return method;
}

CG_INLINE const cg_jfr_method *method_of(cg_jfr_stacks *stacks, const cg_jfr_record *frame)
{
    cg_id place = cg_numbering_add(&stacks->method_keys, cg_jfr_number(frame, CG_JFR_METHOD));
    if (place == stacks->methods.count)
        CG_PUSH(stacks->methods, decode_method(stacks, frame));
    return &stacks->methods.items[place];
}

static bool is_inlined_frame(cg_jfr_stacks *stacks, const cg_jfr_record *frame)
{
    uint64_t key = cg_jfr_number(frame, CG_JFR_TYPE);
    bool is_small = key < CG_COUNT(stacks->frame_types);
    if (is_small && stacks->frame_types[key] != CG_JFR_UNSEEN)
        return stacks->frame_types[key] == CG_JFR_INLINED;
    bool is_inlined = cg_span_is(cg_jfr_span_of(stacks->chunk, frame, CG_JFR_TYPE), "Inlined");
    if (is_small)
        stacks->frame_types[key] = is_inlined ? CG_JFR_INLINED : CG_JFR_CALLED;
    return is_inlined;
}

/* The JVM's synthetic frames are left out, as in Java's own stack traces, unless one is the
 * innermost. Overloaded methods count as one function, but a call from one to another is not
 * recursion. */
static void add_frames(cg_jfr_stacks *stacks, cg_jfr_cursor items, const cg_jfr_type *type,
                       size_t count)
{
    cg_reading *reading = stacks->chunk->reading;
    CG_RESERVE(stacks->frames, stacks->frames.count + CG_MIN(count, CG_MAX_STACK_DEPTH + 1));
    cg_frame *frames = stacks->frames.items;
    cg_id inner_descriptor = CG_NONE;
    size_t depth = stacks->frames.count;
    cg_jfr_record record = {0};
    for (size_t i = 0; i < count && depth <= CG_MAX_STACK_DEPTH; i++) {
        cg_jfr_take_numbers(&items, type, &record);
        const cg_jfr_method *method = method_of(stacks, &record);
        /* A truncated stack may start with a frame that is inlined into a lost one. */
        bool is_inlined = is_inlined_frame(stacks, &record) && i + 1 < count;
        if (depth && method->is_synthetic) {
            if (!is_inlined)
                frames[depth - 1].kind = CG_EDGE_CALL;
            continue;
        }
        if (depth && frames[depth - 1].master == method->frame.master &&
            inner_descriptor != method->descriptor && !reading->options->raw_names)
            frames[depth - 1].extent = CG_FRAME_UNKNOWN;
        frames[depth] = method->frame;
        frames[depth].kind = is_inlined ? CG_EDGE_INLINE : CG_EDGE_CALL;
        uint32_t line = (uint32_t)cg_jfr_number(&record, CG_JFR_LINE);
        if (method->file && line && line <= INT32_MAX)
            frames[depth].line = cg_reading_line(reading, cg_span_of(method->file), line);
        inner_descriptor = method->descriptor;
        depth++;
    }
    stacks->frames.count = depth;
}

void cg_jfr_decode_stack(cg_jfr_stacks *stacks, const cg_jfr_record *event)
{
    cg_jfr_record trace;
    cg_jfr_follow(stacks->chunk, event, CG_JFR_STACK_TRACE, &trace);
    stacks->is_truncated =
        cg_jfr_number(&trace, CG_JFR_TRUNCATED) ||
        (stacks->depth_limit && cg_jfr_number(&trace, CG_JFR_FRAMES) >= stacks->depth_limit);
    stacks->frames.count = 0;
    /* The stack of the JDK's MethodTrace starts at the caller of the traced method. */
    if (cg_jfr_constant_of(event, CG_JFR_METHOD))
        CG_PUSH(stacks->frames, method_of(stacks, event)->frame);
    const cg_jfr_field *frames = trace.type->by_role[CG_JFR_FRAMES];
    if (frames && frames->storage == CG_JFR_RECORD) {
        cg_jfr_cursor items = {trace.at[CG_JFR_FRAMES], .end = stacks->chunk->events.end};
        add_frames(stacks, items, frames->type, (size_t)trace.number[CG_JFR_FRAMES]);
    }
}
