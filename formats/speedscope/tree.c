#include "formats/speedscope/tree.h"

#include "formats/folded/dialect.h"
#include "formats/speedscope/order.h"

/* The format does not say what a frame's line is. */
typedef enum { LINES_UNKNOWN, LINES_RUNNING, LINES_FIRST } line_meaning;

/* The outer frames of a stack that name its thread and process, or CG_NONE. */
typedef struct {
    cg_id thread, process;
    bool is_settled; /* a function has been reached */
} task_frames;

struct cg_scope_tree {
    cg_scope_file *file;
    cg_samples *samples;
    line_meaning lines;
    cg_frame *frames;   /* the master is CG_NONE for a marker, and until a stack needs it */
    bool *is_marker;    /* by frame */
    cg_id_list pending; /* stacks that wait for their copies */
    cg_buffer name;
    cg_numbering made; /* cg_pair(master, line) of the frames so far */
    bool may_merge;    /* two of the stacks so far may have one copy */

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
    const cg_scope_stacks *stacks = &file->stacks;
    task_frames *tasks = CG_NEW(task_frames, stacks->entries.count);
    tasks[CG_SCOPE_EMPTY_STACK] = (task_frames){CG_NONE, CG_NONE, false};
    for (cg_id stack = 1; stack < stacks->entries.count; stack++) {
        if (cg_scope_is_stack(stacks, stack))
            tasks[stack] = task_below(file, tasks[cg_scope_caller(stacks, stack)],
                                      stacks->entries.items[stack].frame);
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
        tree->file->stacks.entries.items[tree->placed.items[--tree->placed.count]].copy = CG_NONE;
}

/* ---- The tree */

static cg_frame know(cg_scope_tree *tree, cg_id id)
{
    if (tree->frames[id].master != CG_NONE)
        return tree->frames[id];
    cg_frame frame = make_frame(tree, &tree->file->frames.items[id]);
    size_t earlier = tree->made.keys.count;
    tree->may_merge |= cg_numbering_add(&tree->made, cg_pair(frame.master, frame.line)) < earlier;
    if (!tree->is_marker[id])
        tree->frames[id] = frame;
    return frame;
}

static cg_id place(cg_scope_tree *tree, cg_id caller, cg_id frame)
{
    if (tree->is_marker[frame] && caller != CG_NONE) {
        tree->may_merge = true;
        return caller;
    }
    return cg_samples_place(tree->samples, caller, know(tree, frame));
}

/* Places the stacks from `stack` on for as long as they need no search, and returns the next. */
static cg_id place_chain(cg_scope_tree *tree, cg_id stack, cg_id caller)
{
    cg_scope_entry *entries = tree->file->stacks.entries.items, *entry = entries + stack;
    const cg_frame *frames = tree->frames;
    cg_chain chain = cg_samples_start_chain(tree->samples, caller, !tree->may_merge);
    const cg_scope_entry *end =
        entry + CG_MIN(tree->file->stacks.entries.count - stack, chain.room);
    for (; entry < end && entry->frame < CG_SCOPE_MOST_FRAMES; entry++) {
        cg_frame frame = frames[entry->frame];
        if (frame.master == CG_NONE)
            break;
        entry->copy = cg_chain_place(&chain, frame);
    }
    cg_samples_end_chain(tree->samples, &chain);
    return (cg_id)(entry - entries);
}

static void place_run(cg_scope_tree *tree, cg_scope_run run)
{
    const cg_scope_stacks *stacks = &tree->file->stacks;
    cg_scope_entry *entries = stacks->entries.items;
    cg_id caller = entries[run.caller].copy;
    for (cg_id stack = run.link + 1; cg_scope_is_stack(stacks, stack);) {
        if (!tree->is_marker[entries[stack].frame])
            know(tree, entries[stack].frame);
        cg_id next = place_chain(tree, stack, caller);
        if (next == stack)
            entries[next++].copy = place(tree, caller, entries[stack].frame);
        caller = entries[next - 1].copy;
        stack = next;
    }
}

/* Depth first, so that every later walk of the profile goes straight through memory. */
static void place_all(cg_scope_tree *tree)
{
    enum { LOOK_AHEAD = 12, LINES = 4 };
    const cg_scope_stacks *stacks = &tree->file->stacks;
    cg_scope_run *runs = cg_scope_runs_depth_first(stacks);
    CG_RESERVE(tree->samples->reading->profile->copies, stacks->entries.count - stacks->runs.count);
    stacks->entries.items[CG_SCOPE_EMPTY_STACK].copy = CG_NONE;
    for (size_t i = 0; i < stacks->runs.count; i++) {
        if (i + LOOK_AHEAD < stacks->runs.count)
            cg_scope_prefetch(stacks, runs[i + LOOK_AHEAD].link, LINES);
        place_run(tree, runs[i]);
    }
    free(runs);
}

/* The stacks then make room for the costs. */
static void give_copies_to_tallies(cg_scope_file *file)
{
    const cg_scope_entry *entries = file->stacks.entries.items;
    cg_scope_tally *tallies = file->tallies.items;
    for (size_t i = 0; i < file->tallies.count; i++)
        tallies[i].copy = entries[tallies[i].stack].copy;
    cg_scope_stacks_free(&file->stacks);
}

static void place_none(cg_scope_stacks *stacks)
{
    for (size_t stack = 0; stack < stacks->entries.count; stack++)
        stacks->entries.items[stack].copy = CG_NONE;
}

cg_scope_tree *cg_scope_tree_new(cg_scope_file *file, cg_samples *samples)
{
    const cg_read_options *options = samples->reading->options;
    cg_scope_tree *tree = CG_NEW(cg_scope_tree, 1);
    *tree = (cg_scope_tree){.file = file,
                            .samples = samples,
                            .lines = lines_of(file),
                            .frames = CG_NEW(cg_frame, file->frames.count),
                            .is_marker = CG_NEW(bool, file->frames.count),
                            .tasks = options->want_threads ? find_tasks(file) : NULL};
    for (cg_id id = 0; id < file->frames.count; id++) {
        tree->frames[id].master = CG_NONE;
        tree->is_marker[id] = !options->raw_names && is_marker(file, id);
    }
    if (tree->tasks || file->keeps_order) {
        place_none(&file->stacks);
    } else {
        place_all(tree);
        give_copies_to_tallies(file);
    }
    return tree;
}

void cg_scope_tree_free(cg_scope_tree *tree)
{
    void *arrays[] = {tree->frames, tree->is_marker, tree->pending.items, tree->tasks,
                      tree->placed.items};
    cg_free_all(arrays, CG_COUNT(arrays));
    cg_numbering_free(&tree->made);
    cg_buffer_free(&tree->name);
    free(tree);
}

cg_id cg_scope_tree_copy(cg_scope_tree *tree, const cg_scope_tally *tally, const cg_task *task)
{
    const cg_scope_stacks *stacks = &tree->file->stacks;
    cg_scope_entry *entries = stacks->entries.items;
    cg_id stack = tally->stack;
    if (!entries)
        return tally->copy;
    if (tree->tasks)
        label(tree, tree->tasks[stack], *task);
    while (stack != CG_SCOPE_EMPTY_STACK && entries[stack].copy == CG_NONE) {
        CG_PUSH(tree->pending, stack);
        stack = cg_scope_caller(stacks, stack);
    }
    cg_id copy = entries[stack].copy;
    while (tree->pending.count) {
        stack = tree->pending.items[--tree->pending.count];
        copy = entries[stack].copy = place(tree, copy, entries[stack].frame);
        if (tree->tasks)
            CG_PUSH(tree->placed, stack);
    }
    return copy;
}
