#include "formats/perf/data/tasks.h"

/* The flags in a record's `misc`. */
enum {
    MAPS_DATA = 1 << 13,
    MAP_HAS_BUILD_ID = 1 << 14,
    NAMED_BY_EXEC = 1 << 13,
    FORKED_EARLIER = 1 << 13
};

void cg_perf_tasks_free(cg_perf_tasks *tasks)
{
    for (size_t i = 0; i < tasks->memories.count; i++)
        cg_address_space_free(&tasks->memories.items[i].space);
    cg_numbering_free(&tasks->pids);
    cg_numbering_free(&tasks->tids);
    free(tasks->memories.items);
    free(tasks->threads.items);
}

cg_perf_memory *cg_perf_tasks_memory(cg_perf_tasks *tasks, uint32_t pid)
{
    cg_id id = cg_numbering_add(&tasks->pids, pid);
    if (id == tasks->memories.count)
        CG_PUSH(tasks->memories, (cg_perf_memory){.version = ++tasks->last_version});
    return &tasks->memories.items[id];
}

static cg_perf_thread *thread_of(cg_perf_tasks *tasks, uint32_t tid)
{
    cg_id id = cg_numbering_add(&tasks->tids, tid);
    if (id == tasks->threads.count)
        CG_PUSH(tasks->threads, (cg_perf_thread){.name = CG_NONE, .names_version = UINT64_MAX});
    return &tasks->threads.items[id];
}

/* An id as perf prints it. */
typedef struct {
    char text[32];
} printed;

static printed print_id(const char *prefix, uint32_t id)
{
    printed result;
    (void)snprintf(result.text, sizeof result.text, "%s%d", prefix, (int32_t)id);
    return result;
}

cg_perf_task cg_perf_tasks_identify(cg_perf_tasks *tasks, uint32_t pid, uint32_t tid)
{
    cg_perf_thread *thread = thread_of(tasks, tid);
    if (thread->names_version == tasks->names_version && thread->pid == pid)
        return thread->task;
    cg_id name = thread->name;
    if (name == CG_NONE)
        name = cg_pool_add(&tasks->programs->names,
                           cg_span_of(tid ? print_id(":", tid).text : "swapper"));
    thread->task = cg_perf_programs_task(tasks->programs, cg_span_of(print_id("", pid).text), name,
                                         pid == tid);
    tasks->names_version += pid == tid; /* the main thread may have named its process */
    thread->names_version = tasks->names_version;
    thread->pid = pid;
    return thread->task;
}

/* The old mappings stay after exec, since samples that are taken during it still have the old
 * program's registers. The new mappings replace any that they overlap. */
static void read_name(cg_perf_tasks *tasks, cg_perf_record record)
{
    cg_fields fields = cg_fields_of(record.body);
    uint32_t pid = cg_fields_u32(&fields), tid = cg_fields_u32(&fields);
    cg_span name = cg_span_trim(cg_fields_text(&fields, fields.rest.length));
    thread_of(tasks, tid)->name = cg_pool_add(&tasks->programs->names, name);
    if (pid == tid)
        cg_perf_programs_rename(tasks->programs, cg_span_of(print_id("", pid).text), name,
                                record.misc & NAMED_BY_EXEC);
    tasks->names_version++;
}

/* perf makes up a fork for each process that was running already, and lists its mappings itself. */
static void read_fork(cg_perf_tasks *tasks, cg_perf_record record)
{
    cg_fields fields = cg_fields_of(record.body);
    uint32_t pid = cg_fields_u32(&fields), parent_pid = cg_fields_u32(&fields);
    uint32_t tid = cg_fields_u32(&fields), parent_tid = cg_fields_u32(&fields);
    cg_id name = thread_of(tasks, parent_tid)->name;
    thread_of(tasks, tid)->name = name;
    tasks->names_version++;
    if (pid == parent_pid)
        return;
    cg_perf_programs_fork(tasks->programs, cg_span_of(print_id("", pid).text),
                          cg_span_of(print_id("", parent_pid).text));
    cg_address_space copy = {0};
    if (!(record.misc & FORKED_EARLIER))
        copy = cg_address_space_copy(&cg_perf_tasks_memory(tasks, parent_pid)->space);
    cg_perf_memory *child = cg_perf_tasks_memory(tasks, pid);
    cg_address_space_free(&child->space);
    *child = (cg_perf_memory){copy, ++tasks->last_version};
}

/* Reads the fields that only MMAP2 has, and returns the build id's bytes if it has them. */
static cg_span take_file_identity(cg_fields *fields, uint16_t misc, cg_perf_mapped *mapped)
{
    enum { IDENTITY_BYTES = 24, ID_BYTES = 20, EXECUTABLE = 4 };
    cg_fields identity = cg_fields_of(cg_fields_bytes(fields, IDENTITY_BYTES));
    mapped->is_executable = cg_fields_u32(fields) & EXECUTABLE;
    cg_fields_u32(fields); /* flags */
    if (misc & MAP_HAS_BUILD_ID) {
        size_t size = cg_fields_u32(&identity) & UINT8_MAX;
        return cg_fields_bytes(&identity, CG_MIN(size, ID_BYTES));
    }
    cg_fields_u64(&identity); /* the device */
    mapped->inode.number = cg_fields_u64(&identity);
    mapped->inode.generation = (uint32_t)cg_fields_u64(&identity);
    return (cg_span){0};
}

static void read_mapping(cg_perf_tasks *tasks, cg_perf_record record)
{
    cg_fields fields = cg_fields_of(record.body);
    cg_perf_mapped mapped = {.pid = cg_fields_u32(&fields),
                             .is_executable = !(record.misc & MAPS_DATA)};
    cg_mapping *mapping = &mapped.mapping;
    cg_fields_u32(&fields); /* tid */
    mapping->start = cg_fields_u64(&fields);
    mapping->end = cg_cost_saturating_add(mapping->start, cg_fields_u64(&fields));
    mapping->file_offset = cg_fields_u64(&fields);
    cg_span id = {0};
    if (record.type == CG_RECORD_MMAP2)
        id = take_file_identity(&fields, record.misc, &mapped);
    mapped.path = cg_fields_text(&fields, fields.rest.length);
    unsigned mode = record.misc & CG_MODE_MASK;
    if (!mapped.path.length || mode > CG_MODE_USER)
        return;
    cg_perf_kernel *kernel = &tasks->code->kernel;
    if (id.length)
        mapped.build_id = cg_perf_setup_add_build_id(
            kernel->setup,
            cg_span_starts(mapped.path, CG_PERF_KERNEL) ? cg_span_of(CG_PERF_KERNEL) : mapped.path,
            id);
    if (mode == CG_MODE_KERNEL) {
        cg_perf_kernel_map(kernel, *mapping, mapped.path);
        return;
    }
    mapping->object = cg_perf_code_object(tasks->code, &mapped);
    cg_perf_memory *memory = cg_perf_tasks_memory(tasks, mapped.pid);
    cg_address_space_map(&memory->space, *mapping);
    memory->version = ++tasks->last_version;
}

static void read_kernel_symbol(cg_perf_tasks *tasks, cg_perf_record record)
{
    cg_fields fields = cg_fields_of(record.body);
    uint64_t start = cg_fields_u64(&fields);
    uint32_t size = cg_fields_u32(&fields);
    cg_fields_u32(&fields); /* its type and flags */
    cg_perf_ranges_add(&tasks->code->kernel.programs, start, size,
                       cg_fields_text(&fields, fields.rest.length));
}

void cg_perf_tasks_read_record(cg_perf_tasks *tasks, cg_perf_record record)
{
    if (record.type == CG_RECORD_MMAP || record.type == CG_RECORD_MMAP2)
        read_mapping(tasks, record);
    else if (record.type == CG_RECORD_COMM)
        read_name(tasks, record);
    else if (record.type == CG_RECORD_FORK)
        read_fork(tasks, record);
    else if (record.type == CG_RECORD_KSYMBOL)
        read_kernel_symbol(tasks, record);
}
