#include "formats/speedscope/tree.h"

#include "formats/folded/dialect.h"

/* The format does not say what a frame's line is. */
typedef enum { LINES_UNKNOWN, LINES_RUNNING, LINES_FIRST } line_meaning;

typedef struct {
    cg_frame frame; /* its master is CG_NONE until a stack needs it */
    bool is_marker;
} known_frame;

/* The outer frames of a stack that name its thread and process, or CG_NONE. */
typedef struct {
    cg_id thread, process;
    bool is_settled; /* a function has been reached */
} task_frames;

struct cg_scope_tree {
    const cg_scope_file *file;
    cg_samples *samples;
    line_meaning lines;
    known_frame *frames;
    cg_id *copies;      /* by stack, under the present labels; or CG_NONE */
    cg_id_list pending; /* stacks on the way up to one that has a copy */
    cg_buffer name;

    /* Only if threads are wanted. */
    task_frames *tasks; /* by stack */
    cg_task task;       /* the present labels */
    cg_id_list placed;  /* the stacks that have a copy */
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

/* Columns come from V8, which gives where a function starts. A name at several lines of a file is
 * more likely one function than several. */
static line_meaning guess_lines(const cg_scope_file *file)
{
    line_meaning meaning = LINES_UNKNOWN;
    cg_numbering functions = {0}, lines = {0};
    for (size_t i = 0; i < file->frames.count && meaning != LINES_FIRST; i++) {
        const cg_scope_frame *frame = &file->frames.items[i];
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

static line_meaning lines_of(const cg_scope_file *file)
{
    cg_span exporter = cg_span_of(file->exporter);
    if (cg_span_starts(exporter, "py-spy") || cg_span_starts(exporter, "rbspy") ||
        cg_span_starts(exporter, "Austin"))
        return LINES_RUNNING;
    return cg_span_starts(exporter, "pyinstrument") ? LINES_FIRST : guess_lines(file);
}

static cg_span name_of(const cg_scope_file *file, cg_id frame)
{
    return frame == CG_NONE ? (cg_span){0}
                            : cg_pool_span(&file->texts, file->frames.items[frame].name);
}

static bool is_marker(const cg_scope_file *file, cg_id frame)
{
    /* dotnet-trace puts this between a process and its threads. */
    return cg_frame_is_marker(name_of(file, frame)) ||
           (cg_span_is(name_of(file, frame), "Threads") &&
            cg_span_find(cg_span_of(file->exporter), "TraceEvent"));
}

static cg_frame make_frame(cg_scope_tree *tree, const cg_scope_frame *stated)
{
    cg_reading *reading = tree->samples->reading;
    cg_function function = {.name = cg_pool_span(&tree->file->texts, stated->name),
                            .file = cg_pool_span(&tree->file->texts, stated->file),
                            .line = stated->line};
    bool is_running = tree->lines == LINES_RUNNING;
    if (tree->lines == LINES_FIRST || is_anonymous(function.name))
        function.variant = cg_pair(stated->line, stated->column);
    if (is_nameless(function.name))
        cg_frame_name_anonymous(reading, &function, stated->column, &tree->name);
    else if (!function.file.length && !reading->options->raw_names) /* it was folded once */
        is_running |= cg_folded_take_place(&function) && !stated->line;
    if (cg_span_is(function.file, "(unknown)")) /* rbspy's C functions */
        function = (cg_function){.name = function.name, .library = true};
    cg_frame frame = {.master = cg_reading_master(reading, function)};
    if (is_running && !function.variant)
        frame.line = cg_reading_line(reading, (cg_span){0}, function.line);
    return frame;
}

/* ---- Threads */

static task_frames task_below(const cg_scope_file *file, task_frames caller, cg_id frame)
{
    if (caller.is_settled || is_marker(file, frame))
        return caller;
    cg_task named = cg_task_of_frame(name_of(file, frame));
    return (task_frames){named.thread.length ? frame : caller.thread,
                         named.process.length ? frame : caller.process,
                         named.thread.length || !named.process.length};
}

static task_frames *find_tasks(const cg_scope_file *file)
{
    const cg_id_list *entries = &file->stacks.entries;
    task_frames *tasks = CG_NEW(task_frames, entries->count);
    tasks[CG_SCOPE_EMPTY_STACK] = (task_frames){CG_NONE, CG_NONE, false};
    for (cg_id stack = 1; stack < entries->count; stack++) {
        if (entries->items[stack] < CG_SCOPE_MOST_FRAMES)
            tasks[stack] = task_below(file, tasks[cg_scope_caller(&file->stacks, stack)],
                                      entries->items[stack]);
    }
    return tasks;
}

/* A stack's own frames know better than the name of its profile. */
static void label(cg_scope_tree *tree, task_frames frames, cg_task task)
{
    if (frames.thread != CG_NONE)
        task.thread = cg_task_of_frame(name_of(tree->file, frames.thread)).thread;
    if (frames.process != CG_NONE)
        task.process = cg_task_of_frame(name_of(tree->file, frames.process)).process;
    if (cg_span_equal(task.thread, tree->task.thread) &&
        cg_span_equal(task.process, tree->task.process))
        return;
    tree->task = task;
    cg_samples_clear_labels(tree->samples);
    cg_samples_label(tree->samples, cg_span_of("thread"), task.thread);
    cg_samples_label(tree->samples, cg_span_of("process"), task.process);
    while (tree->placed.count)
        tree->copies[tree->placed.items[--tree->placed.count]] = CG_NONE;
}

/* ---- The tree */

static cg_id place(cg_scope_tree *tree, cg_id caller, cg_id frame)
{
    known_frame *known = &tree->frames[frame];
    if (known->is_marker && caller != CG_NONE)
        return caller;
    if (known->frame.master == CG_NONE)
        known->frame = make_frame(tree, &tree->file->frames.items[frame]);
    return cg_samples_place(tree->samples, caller, known->frame);
}

/* Where every stack is needed once, going through them in order is quickest. */
static void place_all(cg_scope_tree *tree)
{
    const cg_scope_stacks *stacks = &tree->file->stacks;
    CG_RESERVE(tree->samples->reading->profile->copies, stacks->entries.count);
    for (cg_id stack = 1; stack < stacks->entries.count; stack++) {
        cg_id frame = stacks->entries.items[stack];
        if (frame < CG_SCOPE_MOST_FRAMES)
            tree->copies[stack] = place(tree, tree->copies[cg_scope_caller(stacks, stack)], frame);
    }
}

cg_scope_tree *cg_scope_tree_new(const cg_scope_file *file, cg_samples *samples)
{
    const cg_read_options *options = samples->reading->options;
    cg_scope_tree *tree = CG_NEW(cg_scope_tree, 1);
    *tree = (cg_scope_tree){.file = file,
                            .samples = samples,
                            .lines = lines_of(file),
                            .frames = CG_NEW(known_frame, file->frames.count),
                            .copies = cg_ids_new(file->stacks.entries.count),
                            .tasks = options->want_threads ? find_tasks(file) : NULL};
    for (cg_id id = 0; id < file->frames.count; id++)
        tree->frames[id] =
            (known_frame){{.master = CG_NONE}, !options->raw_names && is_marker(file, id)};
    if (!tree->tasks && !file->keeps_order)
        place_all(tree);
    return tree;
}

void cg_scope_tree_free(cg_scope_tree *tree)
{
    void *arrays[] = {tree->frames, tree->copies, tree->pending.items, tree->tasks,
                      tree->placed.items};
    cg_free_all(arrays, CG_COUNT(arrays));
    cg_buffer_free(&tree->name);
    free(tree);
}

cg_id cg_scope_tree_copy(cg_scope_tree *tree, cg_id stack, const cg_task *task)
{
    const cg_scope_stacks *stacks = &tree->file->stacks;
    if (tree->tasks)
        label(tree, tree->tasks[stack], *task);
    while (stack != CG_SCOPE_EMPTY_STACK && tree->copies[stack] == CG_NONE) {
        CG_PUSH(tree->pending, stack);
        stack = cg_scope_caller(stacks, stack);
    }
    cg_id copy = tree->copies[stack];
    while (tree->pending.count) {
        stack = tree->pending.items[--tree->pending.count];
        copy = tree->copies[stack] = place(tree, copy, stacks->entries.items[stack]);
        if (tree->tasks)
            CG_PUSH(tree->placed, stack);
    }
    return copy;
}
