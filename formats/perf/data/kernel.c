#include "formats/perf/data/kernel.h"

#include <sys/utsname.h>

#include "formats/input/hex.h"
#include "formats/names/frame.h"

enum { MOST_TEXT_BYTES = 256 << 20 };

void cg_perf_kernel_free(cg_perf_kernel *kernel)
{
    cg_buffer_free(&kernel->anchor);
    cg_buffer_free(&kernel->text);
    cg_perf_ranges_free(&kernel->modules);
    cg_perf_ranges_free(&kernel->programs);
    free(kernel->symbols.items);
}

/* "/lib/modules/6.1/snd-pcm.ko.xz" is "[snd_pcm]" in kallsyms. */
static void add_module(cg_perf_kernel *kernel, cg_mapping mapping, cg_span path)
{
    cg_span file = cg_span_base_name(path), ending;
    cg_buffer name = {0};
    if (cg_span_cut(file, ".ko", &file, &ending)) {
        cg_buffer_add_char(&name, '[');
        for (size_t i = 0; i < file.length; i++)
            cg_buffer_add_char(&name, (char)(file.data[i] == '-' ? '_' : file.data[i]));
        cg_buffer_add_char(&name, ']');
    } else {
        cg_buffer_add(&name, file);
    }
    cg_perf_ranges_add(&kernel->modules, mapping.start, mapping.end - mapping.start,
                       cg_buffer_span(&name));
    cg_buffer_free(&name);
}

void cg_perf_kernel_map(cg_perf_kernel *kernel, cg_mapping mapping, cg_span path)
{
    if (!cg_span_take(&path, CG_PERF_KERNEL)) {
        add_module(kernel, mapping, path);
        return;
    }
    cg_buffer_truncate(&kernel->anchor, 0);
    cg_buffer_add(&kernel->anchor, path);
    kernel->anchor_address = mapping.file_offset;
    kernel->start = mapping.start;
    kernel->end = mapping.end;
}

/* The files in /proc and /sys have no size, and cannot be mapped. */
static void read_file(const char *path, cg_buffer *out)
{
    cg_buffer_truncate(out, 0);
    FILE *file = fopen(path, "re");
    if (!file)
        return;
    char block[65536];
    for (size_t count = sizeof block; count == sizeof block && out->length < MOST_TEXT_BYTES;) {
        count = fread(block, 1, sizeof block, file);
        cg_buffer_add(out, (cg_span){block, count});
    }
    (void)fclose(file);
}

static bool has_running_build_id(cg_span build_id)
{
    cg_buffer notes = {0}, digits = {0};
    read_file("/sys/kernel/notes", &notes);
    for (size_t i = 0; i < notes.length; i++)
        cg_buffer_format(&digits, "%02x", (unsigned char)notes.data[i]);
    bool is_found = cg_span_find(cg_buffer_span(&digits), build_id.data) != NULL;
    cg_buffer_free(&notes);
    cg_buffer_free(&digits);
    return is_found;
}

/* A piped or compressed recording has no build ids. */
bool cg_perf_kernel_is_running(const cg_perf_kernel *kernel)
{
    cg_span build_id = cg_perf_setup_build_id(kernel->setup, cg_span_of(CG_PERF_KERNEL));
    if (build_id.length)
        return has_running_build_id(build_id);
    struct utsname own;
    return uname(&own) == 0 && cg_span_is(kernel->setup->release, own.release) &&
           cg_span_is(kernel->setup->host, own.nodename);
}

static int compare_symbols(const void *first, const void *second)
{
    const cg_kernel_symbol *a = first, *b = second;
    return a->start != b->start ? CG_COMPARE(a->start, b->start)
                                : CG_COMPARE(a->line_at, b->line_at);
}

/* Reads lines of "ADDRESS TYPE NAME [MODULE]". Fails if the anchor is not among them, or if the
 * addresses are hidden from this user. */
static bool read_symbols(cg_perf_kernel *kernel, const char *path)
{
    read_file(path, &kernel->text);
    kernel->symbols.count = 0;
    uint64_t anchor = 0, previous = 0;
    bool is_sorted = true;
    for (cg_span rest = cg_buffer_span(&kernel->text); rest.length;) {
        cg_span line = cg_span_take_line(&rest);
        uint64_t start;
        if (!cg_take_hex(&line, &start) || line.length < 4 ||
            !cg_is_one_of(line.data[1], "TtWwDdBb"))
            continue;
        cg_span name = cg_span_from(line, 3);
        if (!anchor && cg_span_equal(name, cg_buffer_span(&kernel->anchor)))
            anchor = start;
        if (name.data[0] != '$')
            CG_PUSH(kernel->symbols,
                    (cg_kernel_symbol){start, (uint32_t)(name.data - kernel->text.data)});
        is_sorted &= start >= previous;
        previous = start;
    }
    if (!anchor)
        kernel->symbols.count = 0;
    if (!is_sorted)
        cg_sort(kernel->symbols.items, kernel->symbols.count, sizeof(cg_kernel_symbol),
                compare_symbols);
    kernel->shift = kernel->anchor_address ? anchor - kernel->anchor_address : 0;
    return anchor != 0;
}

static bool read_cached_symbols(cg_perf_kernel *kernel, cg_span id)
{
    if (id.length <= 2)
        return false;
    cg_buffer path = {0};
    cg_buffer_add(&path, kernel->cache);
    cg_buffer_format(&path, "/.build-id/%.2s/%s/kallsyms", id.data, id.data + 2);
    bool ok = read_symbols(kernel, path.data);
    cg_buffer_free(&path);
    return ok;
}

/* The copy is quicker to read, but it may be from another boot. Without a build id, only the same
 * address shows that the kernel is the same. */
static void find_symbols(cg_perf_kernel *kernel)
{
    cg_span id = cg_perf_setup_build_id(kernel->setup, cg_span_of(CG_PERF_KERNEL));
    kernel->has_looked = true;
    bool has_copy = read_cached_symbols(kernel, id);
    if ((has_copy && !kernel->modules.space.count) || !cg_perf_kernel_is_running(kernel))
        return;
    if (!read_symbols(kernel, "/proc/kallsyms"))
        read_cached_symbols(kernel, id);
    else if (kernel->shift && !id.length)
        kernel->symbols.count = 0;
    else
        kernel->is_this_boot = !kernel->shift;
}

/* Of several names at one address, perf takes the last. */
static const cg_kernel_symbol *symbol_before(const cg_perf_kernel *kernel, uint64_t address)
{
    size_t low = 0, high = kernel->symbols.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (kernel->symbols.items[middle].start <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low ? &kernel->symbols.items[low - 1] : NULL;
}

cg_perf_frame cg_perf_kernel_frame(cg_perf_kernel *kernel, uint64_t address)
{
    cg_span program = cg_perf_ranges_find(&kernel->programs, address);
    if (program.length)
        return (cg_perf_frame){address, CG_PERF_NO_OFFSET, program, program};
    cg_span unknown = cg_span_of(CG_UNKNOWN_SYMBOL),
            module = cg_perf_ranges_find(&kernel->modules, address);
    cg_perf_frame frame = {address, CG_PERF_NO_OFFSET, unknown, module.length ? module : unknown};
    if (!kernel->anchor.length || (!module.length && address < kernel->start))
        return frame;
    if (!kernel->has_looked)
        find_symbols(kernel);
    if (!module.length && address < kernel->end)
        frame.object = cg_span_of(CG_PERF_KERNEL);
    const cg_kernel_symbol *symbol = symbol_before(kernel, address + kernel->shift);
    if (!symbol || (module.length && !kernel->is_this_boot))
        return frame;
    cg_span rest = cg_span_from(cg_buffer_span(&kernel->text), symbol->line_at);
    cg_span line = cg_span_take_line(&rest), name = cg_span_take_word(&line);
    /* The recorded mapping ends before the code that runs at boot, which is still in stacks. Far
     * beyond a symbol there is only generated code. */
    enum { LARGEST_FUNCTION = 65536 };
    bool is_near =
        address < kernel->end || address + kernel->shift - symbol->start < LARGEST_FUNCTION;
    if (cg_span_equal(cg_span_trim(line), module) && is_near) {
        frame.symbol = name;
        frame.object = module.length ? module : cg_span_of(CG_PERF_KERNEL);
    }
    return frame;
}
