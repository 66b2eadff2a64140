#include "formats/heaptrack/file.h"

#include <inttypes.h>

#include "formats/input/hex.h"

enum { NEWEST_VERSION = 3, FIRST_VERSION_WITH_SIZED_STRINGS = 3 };

/* The file gives no addresses of blocks. Each allocation or deallocation names only a kind of
 * block, which is a size and a trace. */
typedef struct {
    cg_cost size;
    uint64_t live_count;
    cg_id trace;
} block_kind;

typedef struct {
    cg_reading *reading;
    cg_heaptrack_file *file;
    uint64_t version;
    CG_ARRAY(block_kind) kinds; /* numbered from 0, unlike the other tables */
    cg_cost allocated_bytes, live_bytes, peak_bytes;
    uint64_t peaks; /* how often peak_bytes has risen */
    cg_id last_allocated_kind;
    bool is_in_command, has_footer;
} parser;

/* ---- Fields */

static bool take_number(parser *self, cg_span *fields, const char *expected, uint64_t *number)
{
    return cg_take_hex(fields, number) ||
           cg_reading_expected(self->reading, expected, cg_span_trim(*fields));
}

/* Takes the number of one of the `count` rows that a table has so far. */
static inline bool take_index(parser *self, cg_span *fields, const char *noun, size_t count,
                              cg_id *index)
{
    cg_span rest = *fields;
    uint64_t number;
    if (!cg_take_hex(fields, &number) || number >= count) {
        cg_span found = cg_span_take_word(&rest);
        return cg_reading_fail(self->reading,
                               "expected the number of %s that was defined earlier, found '%.*s'",
                               noun, CG_SHOW(found));
    }
    *index = (cg_id)number;
    return true;
}

static bool take_string(parser *self, cg_span *fields, cg_id *string)
{
    return take_index(self, fields, "a string", self->file->strings.count, string) &&
           cg_reading_count_text_use(self->reading, self->file->strings.items[*string].length);
}

static bool expect_end(parser *self, cg_span fields)
{
    return !fields.length || !cg_span_trim(fields).length ||
           cg_reading_expected(self->reading, "the end of the line", cg_span_trim(fields));
}

/* ---- Tables */

/* "s LENGTH TEXT", or in older files "s TEXT". */
static bool read_string(parser *self, cg_span text)
{
    if (self->version >= FIRST_VERSION_WITH_SIZED_STRINGS) {
        uint64_t length;
        if (!take_number(self, &text, "the length of a string", &length))
            return false;
        cg_span_take(&text, " ");
        if (length != text.length)
            return cg_reading_fail(self->reading,
                                   "expected a string of %" PRIu64 " bytes, found %zu", length,
                                   text.length);
    }
    cg_pool *texts = &self->file->texts;
    CG_PUSH(self->file->strings, cg_pool_span(texts, cg_pool_add(texts, text)));
    return true;
}

/* "FUNCTION FILE LINE". Without debugging information the record ends early. */
static bool take_frame(parser *self, cg_span *fields, cg_heaptrack_frame *frame)
{
    uint64_t line = 0;
    if (fields->length && !take_string(self, fields, &frame->function))
        return false;
    if (fields->length && !(take_string(self, fields, &frame->file) &&
                            take_number(self, fields, "a line number", &line)))
        return false;
    frame->line = line <= INT32_MAX ? (uint32_t)line : 0; /* heaptrack may write -1 */
    return true;
}

/* "i ADDRESS MODULE FRAME..." */
static bool read_address(parser *self, cg_span fields)
{
    cg_heaptrack_file *file = self->file;
    cg_heaptrack_address address = {.first_frame = (cg_id)file->frames.count};
    uint64_t unused;
    fields = cg_span_trim(fields);
    if (!take_number(self, &fields, "an address", &unused) ||
        !take_string(self, &fields, &address.module))
        return false;
    do {
        cg_heaptrack_frame frame = {0};
        if (!take_frame(self, &fields, &frame))
            return false;
        CG_PUSH(file->frames, frame);
        address.frame_count++;
    } while (fields.length);
    CG_PUSH(file->addresses, address);
    return true;
}

/* "t ADDRESS CALLER" */
static bool read_trace(parser *self, cg_span fields)
{
    cg_heaptrack_file *file = self->file;
    cg_heaptrack_trace trace = {0};
    if (!take_index(self, &fields, "an address", file->addresses.count, &trace.address) ||
        !take_index(self, &fields, "a trace", file->traces.count, &trace.caller))
        return false;
    CG_PUSH(file->traces, trace);
    return expect_end(self, fields);
}

/* "a SIZE TRACE" */
static bool read_block_kind(parser *self, cg_span fields)
{
    block_kind kind = {0};
    if (!take_number(self, &fields, "a size", &kind.size) ||
        !take_index(self, &fields, "a trace", self->file->traces.count, &kind.trace))
        return false;
    CG_PUSH(self->kinds, kind);
    return expect_end(self, fields);
}

/* ---- Allocating and freeing */

/* Copying every trace's live bytes at each new peak would take quadratic time. A trace that has not
 * changed since the latest peak still has the bytes that it had then, so the copy can wait until
 * just before its next change. */
static cg_cost *figures_to_change(parser *self, cg_id id)
{
    cg_heaptrack_trace *trace = &self->file->traces.items[id];
    if (trace->peaks_seen != self->peaks) {
        trace->figures[CG_HEAPTRACK_PEAK] = trace->figures[CG_HEAPTRACK_LEAKED];
        trace->peaks_seen = self->peaks;
    }
    return trace->figures;
}

/* "+ KIND". No sum of bytes exceeds allocated_bytes, so only that one is checked for overflow. */
static bool read_allocation(parser *self, cg_span fields)
{
    cg_id id;
    if (!take_index(self, &fields, "an allocation", self->kinds.count, &id))
        return false;
    block_kind *kind = &self->kinds.items[id];
    if (__builtin_add_overflow(self->allocated_bytes, kind->size, &self->allocated_bytes))
        return cg_reading_fail(self->reading, CG_COST_OVERFLOW);
    cg_cost *figures = figures_to_change(self, kind->trace);
    figures[CG_HEAPTRACK_LEAKED] += kind->size;
    figures[CG_HEAPTRACK_ALLOCATED] += kind->size;
    figures[CG_HEAPTRACK_ALLOCATIONS]++;
    kind->live_count++;
    self->last_allocated_kind = id;
    self->live_bytes += kind->size;
    if (self->live_bytes > self->peak_bytes) {
        self->peak_bytes = self->live_bytes;
        self->peaks++;
    }
    return expect_end(self, fields);
}

/* "- KIND" */
static bool read_deallocation(parser *self, cg_span fields)
{
    cg_id id;
    if (!take_index(self, &fields, "an allocation", self->kinds.count, &id))
        return false;
    block_kind *kind = &self->kinds.items[id];
    if (!kind->live_count)
        return cg_reading_fail(self->reading,
                               "allocation %" PRIx32 " is freed more often than it was made", id);
    cg_cost *figures = figures_to_change(self, kind->trace);
    figures[CG_HEAPTRACK_LEAKED] -= kind->size;
    figures[CG_HEAPTRACK_TEMPORARY] += id == self->last_allocated_kind;
    kind->live_count--;
    self->live_bytes -= kind->size;
    /* heaptrack_print uses 0 for "none" here, although it is also the first kind. That usually
     * counts one temporary allocation too many, and we do the same so that the totals agree. */
    self->last_allocated_kind = 0;
    return expect_end(self, fields);
}

/* ---- Lines */

/* "v HEAPTRACK_VERSION FILE_VERSION" */
static bool parse_version(cg_span line, uint64_t *version)
{
    uint64_t of_program;
    return cg_span_take(&line, "v ") && cg_take_hex(&line, &of_program) &&
           cg_take_hex(&line, version) && !line.length;
}

static bool read_version(parser *self)
{
    cg_span line = {0};
    if (!cg_input_line(self->reading->input, &line) || !parse_version(line, &self->version))
        return cg_reading_expected(self->reading, "heaptrack's version, such as 'v 10500 3'", line);
    return (self->version && self->version <= NEWEST_VERSION) ||
           cg_reading_fail(self->reading,
                           "expected version 1 to %d of heaptrack's format, found %" PRIu64,
                           NEWEST_VERSION, self->version);
}

/* "I PAGE_SIZE PAGES" */
static bool is_system_record(cg_span line)
{
    uint64_t number;
    return cg_span_take(&line, "I ") && cg_take_hex(&line, &number) &&
           cg_take_hex(&line, &number) && !line.length;
}

/* "X COMMAND". Its arguments may hold line breaks, so it lasts until the record that always comes
 * next. */
static bool read_command(parser *self, cg_span command)
{
    cg_profile *profile = self->reading->profile;
    profile->title = cg_profile_text(profile, cg_span_base_name(cg_span_take_word(&command)));
    self->is_in_command = true;
    return true;
}

static bool refuse_raw_recording(parser *self)
{
    return cg_reading_fail(
        self->reading,
        "this is a raw recording, without names; where it was made, run 'zstd -dc FILE | "
        "/usr/lib/heaptrack/libexec/heaptrack_interpret > app.heaptrack', or with a newer "
        "heaptrack, 'heaptrack --interpret FILE'");
}

static bool read_record(parser *self, cg_span line)
{
    bool has_letter = line.length >= 2 && line.data[1] == ' ';
    cg_span fields = has_letter ? cg_span_from(line, 2) : line;
    switch (has_letter ? line.data[0] : 0) {
    case '+':
        return read_allocation(self, fields);
    case '-':
        return read_deallocation(self, fields);
    case 'a':
        return read_block_kind(self, fields);
    case 't':
        return read_trace(self, fields);
    case 'i':
        return read_address(self, fields);
    case 's':
        return read_string(self, fields);
    case 'X':
        return read_command(self, fields);
    case 'x': /* the executable */
    case 'm': /* a mapping */
        return refuse_raw_recording(self);
    case '#':
        self->has_footer |= cg_span_starts(fields, "strings: ");
        return true;
    case 'c': /* the clock */
    case 'R': /* the resident size */
    case 'I': /* the system */
    case 'S': /* the program's own suppressions, which heaptrack_print fails to parse too */
        return true;
    default:
        /* "A" says that heaptrack attached to a running process. */
        if (cg_span_trim(line).length && !cg_span_is(line, "A"))
            cg_reading_skip_stray(self->reading, line);
        return true;
    }
}

static bool read_records(parser *self)
{
    cg_reading *reading = self->reading;
    cg_input *input = reading->input;
    for (cg_span line; cg_input_line(input, &line);) {
        /* Part of a record can look like a whole one, as "+ 1" does for "+ 1f". */
        if (input->unterminated && !cg_span_starts(line, "#"))
            break;
        if (self->is_in_command)
            self->is_in_command = !is_system_record(line);
        else if (!read_record(self, line))
            return false;
    }
    if (self->is_in_command)
        return cg_reading_fail(reading, "expected the record 'I' after the command, found none");
    if (!self->has_footer)
        cg_reading_warn_cut(reading, input->line,
                            "the recording is cut off, so memory that was still in use there "
                            "counts as leaked");
    return cg_reading_report_strays(reading, input->line - reading->strays.count,
                                    "a record of heaptrack");
}

bool cg_heaptrack_file_read(cg_heaptrack_file *file, cg_reading *reading)
{
    parser self = {reading, file, .version = 0};
    CG_PUSH(file->strings, (cg_span){0});
    CG_PUSH(file->frames, (cg_heaptrack_frame){0});
    CG_PUSH(file->addresses, (cg_heaptrack_address){.frame_count = 1});
    CG_PUSH(file->traces, (cg_heaptrack_trace){0});
    bool ok = read_version(&self) && read_records(&self);
    for (cg_id id = 0; id < file->traces.count; id++)
        figures_to_change(&self, id); /* settles its share of the last peak */
    free(self.kinds.items);
    return ok;
}

void cg_heaptrack_file_free(cg_heaptrack_file *file)
{
    cg_pool_free(&file->texts);
    void *arrays[] = {file->strings.items, file->frames.items, file->addresses.items,
                      file->traces.items};
    cg_free_all(arrays, CG_COUNT(arrays));
}

/* The version alone could be a line of folded stacks, so the second line is checked too. */
bool cg_heaptrack_sniff(cg_span head)
{
    uint64_t version;
    return cg_span_starts(head, "v ") && parse_version(cg_span_take_line(&head), &version) &&
           (cg_span_starts(head, "X ") || cg_span_starts(head, "x "));
}
