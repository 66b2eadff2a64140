#include "formats/speedscope/frames.h"

#include "cg/profile/append.h"
#include "formats/folded/dialect.h"

/* The format does not say whether a frame's line is the one that was running, or the first of its
 * function. */
typedef enum { LINES_UNKNOWN, LINES_RUNNING, LINES_FIRST } line_meaning;

/* What the frames of a stack, from the outermost, have said about its thread and process. */
typedef struct {
    cg_task task;
    bool is_complete; /* it has reached a function, so frames further in can say no more */
} task_search;

struct cg_speedscope_frames {
    const cg_speedscope_file *file;
    cg_samples *samples;
    line_meaning lines;
    cg_frame *made;  /* by frame index; the master is CG_NONE until a stack uses the frame */
    bool *is_marker; /* by frame index: it is not a function, and its cost belongs to its caller */
    task_search *tasks; /* by stack; NULL if threads are neither needed nor named by frames */
    cg_id *copies;      /* by stack, if all were placed in advance; otherwise NULL */
    bool may_merge;     /* two of the file's stacks may be the same stack of the profile */
    cg_buffer name;
};

/* ---- Frames */

static bool is_nameless(cg_span name)
{
    return !name.length || cg_span_is(name, "(anonymous)");
}

static bool is_anonymous(cg_span name)
{
    return is_nameless(name) || cg_span_is(name, "<anonymous>");
}

/* Only V8 gives columns, and it gives the position where a function starts. Otherwise, a name that
 * appears at several lines of a file is probably one function that was running each of them. */
static line_meaning guess_lines(const cg_speedscope_file *file)
{
    line_meaning meaning = LINES_UNKNOWN;
    cg_numbering functions = {0}, lines = {0};
    for (size_t i = 0; i < file->frames.count && meaning != LINES_FIRST; i++) {
        const cg_speedscope_frame *frame = &file->frames.items[i];
        if (!frame->line || is_anonymous(cg_pool_span(&file->texts, frame->name)))
            continue;
        cg_id function = cg_numbering_add(&functions, cg_pair(frame->name, frame->file));
        cg_numbering_add(&lines, cg_pair(function, frame->line));
        if (frame->column)
            meaning = LINES_FIRST;
        else if (lines.keys.count > functions.keys.count)
            meaning = LINES_RUNNING;
    }
    cg_numbering_free(&functions);
    cg_numbering_free(&lines);
    return meaning;
}

static line_meaning lines_of(const cg_speedscope_file *file)
{
    cg_span exporter = cg_pool_span(&file->texts, file->exporter);
    if (cg_span_starts(exporter, "py-spy") || cg_span_starts(exporter, "rbspy") ||
        cg_span_starts(exporter, "Austin"))
        return LINES_RUNNING;
    return cg_span_starts(exporter, "pyinstrument") ? LINES_FIRST : guess_lines(file);
}

static cg_span name_of(const cg_speedscope_file *file, cg_id frame)
{
    return cg_pool_span(&file->texts, file->frames.items[frame].name);
}

static cg_frame make_frame(cg_speedscope_frames *frames, const cg_speedscope_frame *stated)
{
    cg_reading *reading = frames->samples->reading;
    cg_function function = {.name = cg_pool_span(&frames->file->texts, stated->name),
                            .file = cg_pool_span(&frames->file->texts, stated->file),
                            .line = stated->line};
    bool is_running = frames->lines == LINES_RUNNING;
    if (frames->lines == LINES_FIRST || is_anonymous(function.name))
        function.variant = cg_pair(stated->line, stated->column);
    if (is_nameless(function.name))
        cg_frame_name_anonymous(reading, &function, stated->column, &frames->name);
    else if (!function.file.length &&
             !reading->options->raw_names) /* converted from folded stacks */
        is_running |= cg_folded_take_place(&function) && !stated->line;
    if (cg_span_is(function.file, "(unknown)")) /* rbspy's C functions */
        function = (cg_function){.name = function.name, .library = true};
    size_t known_masters = reading->profile->masters.count;
    cg_frame frame = {.master = cg_reading_master(reading, function)};
    frames->may_merge |= frame.master < known_masters;
    if (is_running && !function.variant)
        frame.line = cg_reading_line(reading, (cg_span){0}, function.line);
    return frame;
}

static inline cg_frame frame_at(cg_speedscope_frames *frames, cg_id index)
{
    if (frames->made[index].master == CG_NONE)
        frames->made[index] = make_frame(frames, &frames->file->frames.items[index]);
    return frames->made[index];
}

/* ---- Stacks */

static int64_t row_of(cg_id stack)
{
    return stack == CG_SPEEDSCOPE_EMPTY_STACK ? -1 : (int64_t)stack;
}

static bool find_parent(void *context, int64_t row, int64_t *parent)
{
    const cg_speedscope_frames *frames = context;
    *parent = row_of(frames->file->stacks.nodes.items[row].caller);
    return true;
}

/* Whether all the frames of the stack name its thread or process, and so become labels instead. */
static bool is_only_task(const cg_speedscope_frames *frames, int64_t row)
{
    return frames->tasks && row >= 0 && !frames->tasks[row].is_complete &&
           !frames->samples->reading->options->raw_names;
}

static inline bool place_row(void *context, int64_t row, cg_id *copy)
{
    cg_speedscope_frames *frames = context;
    cg_id index = frames->file->stacks.nodes.items[row].frame;
    if (is_only_task(frames, row) || (frames->is_marker[index] && *copy != CG_NONE))
        return true;
    *copy = cg_samples_place(frames->samples, *copy, frame_at(frames, index));
    return *copy != CG_NONE;
}

/* While each of the file's frames is a function of its own, each stack is new to the profile, and
 * need not be searched for. This cannot fail, since the parser has checked the depth. */
static inline cg_id place_once(cg_speedscope_frames *frames, cg_id stack, cg_id caller)
{
    cg_id index = frames->file->stacks.nodes.items[stack].frame;
    frames->may_merge |= frames->is_marker[index];
    cg_frame frame = frames->may_merge ? (cg_frame){0} : frame_at(frames, index);
    if (!frames->may_merge)
        return cg_profile_append_copy(frames->samples->reading->profile, caller, frame.master,
                                      frame.line - 1, frame.kind);
    place_row(frames, stack, &caller);
    return caller;
}

/* Without threads or -time, every stack is needed exactly once. Placing them depth first lets
 * later walks of the profile go mostly straight through memory. */
static void place_all(cg_speedscope_frames *frames)
{
    const cg_speedscope_stack *nodes = frames->file->stacks.nodes.items;
    size_t count = frames->file->stacks.nodes.count, chain_count;
    CG_RESERVE(frames->samples->reading->profile->copies, count);
    cg_id *starts = cg_speedscope_chains_depth_first(&frames->file->stacks, &chain_count);
    cg_id *copies = frames->copies = cg_resize(NULL, count, sizeof *copies);
    copies[CG_SPEEDSCOPE_EMPTY_STACK] = CG_NONE;
    frames->may_merge |= frames->tasks != NULL;
    for (size_t i = 0; i < chain_count; i++) {
        enum { LOOK_AHEAD = 8 };
        cg_id ahead = starts[CG_MIN(i + LOOK_AHEAD, chain_count - 1)];
        __builtin_prefetch(&nodes[ahead]);
        __builtin_prefetch(&copies[ahead]);
        cg_id stack = starts[i], copy = copies[nodes[stack].caller];
        do {
            copy = copies[stack] = place_once(frames, stack, copy);
            stack++;
        } while (stack < count && nodes[stack].caller == stack - 1);
    }
    free(starts);
}

static bool has_task_frames(const cg_speedscope_file *file)
{
    for (cg_id frame = 0; frame < file->frames.count; frame++) {
        if (cg_frame_may_name_task(name_of(file, frame)))
            return true;
    }
    return false;
}

static bool has_austin_tasks(const cg_speedscope_file *file)
{
    const cg_speedscope_stack *nodes = file->stacks.nodes.items;
    for (size_t stack = CG_SPEEDSCOPE_EMPTY_STACK + 1; stack < file->stacks.nodes.count; stack++) {
        cg_id caller = nodes[stack].caller;
        if (caller != CG_SPEEDSCOPE_EMPTY_STACK &&
            nodes[caller].caller == CG_SPEEDSCOPE_EMPTY_STACK &&
            cg_frames_name_austin_task(name_of(file, nodes[caller].frame),
                                       name_of(file, nodes[stack].frame)))
            return true;
    }
    return false;
}

static task_search *find_tasks(const cg_speedscope_file *file)
{
    bool is_austin = has_austin_tasks(file);
    task_search *searches = CG_NEW(task_search, file->stacks.nodes.count);
    for (size_t stack = CG_SPEEDSCOPE_EMPTY_STACK + 1; stack < file->stacks.nodes.count; stack++) {
        cg_speedscope_stack node = file->stacks.nodes.items[stack];
        task_search search = searches[node.caller];
        if (!search.is_complete)
            search.is_complete =
                !cg_task_take_frame(&search.task, name_of(file, node.frame), is_austin);
        searches[stack] = search;
    }
    return searches;
}

cg_id cg_speedscope_known_copy(const cg_speedscope_frames *frames, cg_id stack)
{
    return frames->copies ? frames->copies[stack] : CG_NONE;
}

bool cg_speedscope_find_stack(cg_speedscope_frames *frames, cg_id stack, cg_task task, cg_id *copy)
{
    if (frames->copies) {
        *copy = frames->copies[stack];
        return true;
    }
    if (frames->tasks) {
        cg_task own = frames->tasks[stack].task;
        cg_samples_task(frames->samples,
                        (cg_task){own.thread.length ? own.thread : task.thread,
                                  own.process.length ? own.process : task.process});
    }
    if (is_only_task(frames, row_of(stack))) { /* an unknown frame carries the labels */
        cg_function unknown = {.name = cg_span_of(CG_UNKNOWN_SYMBOL)};
        cg_frame frame = {.master = cg_reading_master(frames->samples->reading, unknown)};
        *copy = cg_samples_place(frames->samples, CG_NONE, frame);
        return true;
    }
    return cg_samples_find_row(frames->samples, row_of(stack), copy);
}

cg_speedscope_frames *cg_speedscope_frames_new(const cg_speedscope_file *file, cg_samples *samples)
{
    const cg_read_options *options = samples->reading->options;
    cg_speedscope_frames *frames = CG_NEW(cg_speedscope_frames, 1);
    *frames = (cg_speedscope_frames){
        .file = file,
        .samples = samples,
        .lines = lines_of(file),
        .made = CG_NEW(cg_frame, file->frames.count),
        .is_marker = CG_NEW(bool, file->frames.count),
        .tasks = options->want_threads || has_task_frames(file) ? find_tasks(file) : NULL};
    for (cg_id index = 0; index < file->frames.count; index++) {
        frames->made[index].master = CG_NONE;
        frames->is_marker[index] = !options->raw_names && cg_frame_is_marker(name_of(file, index));
    }
    cg_samples_use_table(samples, (cg_stack_table){frames, find_parent, place_row});
    if (!frames->tasks && !file->keeps_order)
        place_all(frames);
    return frames;
}

void cg_speedscope_frames_free(cg_speedscope_frames *frames)
{
    if (!frames)
        return;
    free(frames->copies);
    free(frames->made);
    free(frames->is_marker);
    free(frames->tasks);
    cg_buffer_free(&frames->name);
    free(frames);
}
