/* Cost lines: positions, then one cost for each event.
 *
 * They are nearly all of a large file. Every line ends in LF, which stops each scan, so the
 * functions here advance a pointer without checking a length. They return NULL after a failure. */
#include "formats/callgrind/callgrind.h"
#include "formats/input/hex.h"

enum { DIGITS_THAT_FIT = 19, HEX_DIGITS_THAT_FIT = 16, MOST_PLAIN_EVENTS = 16 };

static inline bool is_blank(char c)
{
    return c == ' ' || c == '\t' || c == '\r';
}

static inline bool ends_word(char c)
{
    return c == ' ' || c == '\n' || is_blank(c);
}

static inline const char *skip_blanks(const char *at)
{
    while (is_blank(*at))
        at++;
    return at;
}

static cg_span word_at(const char *start)
{
    const char *end = start;
    while (!ends_word(*end))
        end++;
    return cg_span_between(start, end);
}

static const char *fail_expected(cg_callgrind *reader, const char *expected, const char *at)
{
    cg_span word = word_at(at);
    if (word.length)
        cg_reading_expected(reader->reading, expected, word);
    else
        cg_reading_fail(reader->reading, "expected %s, found the end of the line", expected);
    return NULL;
}

static const char *scan_hex(const char *start, uint64_t *value)
{
    const char *at = start;
    for (*value = 0; cg_is_hex(*at); at++)
        *value = *value << 4 | cg_hex_value(*at);
    return at > start && at - start <= HEX_DIGITS_THAT_FIT && ends_word(*at) ? at : NULL;
}

/* A whole word of plain digits, or of hexadecimal ones. NULL, but no message, for anything else. */
static inline const char *scan_number(const char *start, uint64_t *value)
{
    if (!cg_is_digit(*start))
        return NULL;
    const char *at = start + 1;
    uint64_t number = (uint64_t)(*start - '0');
    for (; cg_is_digit(*at); at++)
        number = number * 10 + (uint64_t)(*at - '0');
    *value = number;
    if (ends_word(*at))
        return at - start <= DIGITS_THAT_FIT ? at : NULL;
    return *start == '0' && start[1] == 'x' ? scan_hex(start + 2, value) : NULL;
}

static inline const char *scan_positions(cg_callgrind *reader, const char *at)
{
    for (unsigned column = 0; column < reader->positions; column++) {
        char sign = *at;
        uint64_t number = 0;
        const char *end = at + 1;
        if (sign != '*' || !ends_word(*end))
            end = scan_number(at + (sign == '+' || sign == '-'), &number);
        if (!end)
            return fail_expected(reader, "a position", at);
        if (column == reader->line_column)
            reader->line =
                (cg_is_digit(sign) ? 0 : reader->line) + (sign == '-' ? -number : number);
        at = *end == '\n' ? end : skip_blanks(end + 1);
    }
    return at;
}

/* Reads a cost that is negative, fractional or huge, or the dot that Cachegrind writes for 0. */
static const char *scan_unusual_cost(cg_callgrind *reader, const char *at, cg_id metric,
                                     cg_cost *cost)
{
    cg_span word = word_at(at);
    cg_decimal number = {0};
    if (reader->dialect == CG_DIALECT_OWN)
        return cg_span_to_u64(word, cost) ? cg_span_end(word) : fail_expected(reader, "a cost", at);
    if (!cg_span_is(word, ".") && !cg_decimal_parse(word, &number))
        return fail_expected(reader, "a cost of at most 2^64 - 1", at);
    return cg_reading_cost(reader->reading, metric, number, cost) ? cg_span_end(word) : NULL;
}

/* Some writers pad their lines with zeros. */
static const char *skip_extra_zeros(cg_callgrind *reader, const char *at)
{
    while (*at == '0' && ends_word(at[1]))
        at = skip_blanks(at + 1);
    return *at == '\n' ? at : fail_expected(reader, "no more costs than there are events", at);
}

/* Where the costs of a line go. Any of these may be CG_NONE. */
typedef struct {
    cg_id copy, arc, site;
} cost_target;

static inline bool add_cost(cg_reading *reading, cost_target to, cg_id id, cg_cost cost)
{
    cg_metric *metric = &reading->profile->metrics.items[id];
    return (to.copy == CG_NONE || cg_reading_charge(reading, id, to.copy, cost)) &&
           (to.arc == CG_NONE || cg_reading_add(reading, &metric->arc, to.arc, cost)) &&
           (to.site == CG_NONE || cg_reading_add(reading, &metric->site, to.site, cost));
}

/* Returns the address of the line's LF. */
static const char *scan_costs(cg_callgrind *reader, const char *at, cost_target to)
{
    cg_reading *reading = reader->reading;
    for (size_t column = 0; *at != '\n'; column++) {
        if (column == reader->events.count)
            return skip_extra_zeros(reader, at);
        cg_id metric = reader->events.items[column];
        cg_cost cost = 0;
        const char *end =
            reading->profile->metrics.items[metric].fractional ? NULL : scan_number(at, &cost);
        if (!end) {
            cg_cost unusual = 0;
            end = scan_unusual_cost(reader, at, metric, &unusual);
            cost = unusual;
        }
        if (!end || !add_cost(reading, to, metric, cost))
            return NULL;
        reader->line_costs[metric] = cost;
        at = *end == '\n' ? end : skip_blanks(end + 1);
    }
    return at;
}

static uint32_t source_line(const cg_callgrind *reader)
{
    return reader->line <= UINT32_MAX ? (uint32_t)reader->line : 0;
}

static cg_id site_here(cg_callgrind *reader, cg_id callee)
{
    cg_profile *profile = reader->reading->profile;
    if (!reader->reading->options->want_lines || reader->remarks.first_lines)
        return CG_NONE;
    const char *own = profile->masters.items[profile->copies.items[reader->copy].master].file;
    cg_site site = {reader->copy, callee, NULL, source_line(reader)};
    if (reader->line_file != reader->current.file) {
        if (reader->line_file != reader->site_path)
            reader->site_file =
                cg_profile_text(profile, cg_callgrind_known_path(reader, reader->line_file));
        reader->site_path = reader->line_file;
        site.file = reader->site_file;
    }
    if (site.file == own)
        site.file = NULL;
    return cg_profile_site(profile, site);
}

static cg_id base_name_of(const cg_callgrind *reader, cg_callgrind_name name)
{
    return reader->spellings.items[name.spelling].base;
}

/* A function's first line is taken from the start of its blocks. The lowest line in a block would
 * be wrong, because it may belong to inlined code. */
static bool enter_block(cg_callgrind *reader)
{
    cg_profile *profile = reader->reading->profile;
    if (!reader->events.count)
        return cg_reading_fail(reader->reading, "expected an events: line before any cost");
    if (reader->current.spelling == CG_NONE)
        return cg_reading_fail(reader->reading, "expected fn= before any cost");
    reader->copy = cg_callgrind_resolve(reader, reader->current).copy;
    cg_master *master = &profile->masters.items[profile->copies.items[reader->copy].master];
    uint32_t line = source_line(reader);
    if (master->file && line && reader->line_file == reader->current.file &&
        (!master->line || line < master->line))
        master->line = line;
    cg_id base = base_name_of(reader, reader->current);
    while (reader->home_files.count <= base)
        CG_PUSH(reader->home_files, CG_NONE);
    reader->home_files.items[base] = reader->current.file;
    return true;
}

/* cob= and cfi= last for one call. */
static cg_callgrind_name take_callee(cg_callgrind *reader)
{
    cg_callgrind_name callee = reader->callee;
    reader->callee.file = reader->callee.object = CG_NONE;
    if (callee.object == CG_NONE)
        callee.object = reader->current.object;
    /* Old Xdebugs never name the callee's file, but write the callee's block first. */
    cg_id base = base_name_of(reader, callee);
    if (callee.file == CG_NONE && reader->dialect == CG_DIALECT_XDEBUG &&
        base < reader->home_files.count)
        callee.file = reader->home_files.items[base];
    if (callee.file == CG_NONE)
        callee.file = reader->line_file;
    return callee;
}

/* Tidying names can merge several symbols into one function, such as f and f.cold. A jump between
 * them is not a call, and an arc for it would count its cost twice. */
static bool stays_in_function(const cg_callgrind *reader, cg_callgrind_name name,
                              cg_callgrind_function callee)
{
    const cg_copy *copies = reader->reading->profile->copies.items;
    cg_copy from = copies[reader->copy], to = copies[callee.copy];
    return from.master == to.master &&
           base_name_of(reader, name) != base_name_of(reader, reader->current) &&
           (callee.is_piece || (reader->dialect == CG_DIALECT_VALGRIND && !to.nested));
}

static bool count_calls(cg_callgrind *reader, cg_column *column, cg_id at)
{
    const cg_callgrind_remarks *remarks = &reader->remarks;
    cg_figure calls = remarks->has_calls ? remarks->calls : cg_exact(reader->calls);
    if (at == CG_NONE || remarks->uncounted)
        return true;
    if (!calls.exact)
        cg_column_mark(column, at, CG_MARK_UNKNOWN);
    return cg_reading_add(reader->reading, column, at, calls.value);
}

static bool open_call(cg_callgrind *reader, cost_target *to)
{
    cg_profile *profile = reader->reading->profile;
    cg_callgrind_name name = take_callee(reader);
    cg_callgrind_function callee = cg_callgrind_resolve(reader, name);
    if (!stays_in_function(reader, name, callee)) {
        to->arc = cg_profile_arc(profile, reader->copy, callee.copy, reader->remarks.kind);
        to->site = site_here(reader, callee.copy);
    }
    bool ok = count_calls(reader, &profile->arc_calls, to->arc) &&
              count_calls(reader, &profile->site_calls, to->site);
    reader->in_call = reader->remarks.has_calls = false;
    reader->remarks.kind = CG_EDGE_CALL;
    return ok;
}

/* Reads the costs that follow a line's positions, and adds them to the function or the call. */
static const char *read_costs_of_line(cg_callgrind *reader, const char *at)
{
    static const cost_target nowhere = {CG_NONE, CG_NONE, CG_NONE};
    cost_target to = nowhere;
    if (reader->copy == CG_NONE && !enter_block(reader))
        return NULL;
    if (!reader->in_call)
        to = (cost_target){reader->copy, CG_NONE, site_here(reader, CG_NONE)};
    else if (!open_call(reader, &to))
        return NULL;
    if (reader->remarks.costs.length) {
        if (!cg_callgrind_remarked_costs(reader, to.arc, to.site))
            return NULL;
        to = nowhere;
    }
    return scan_costs(reader, at, to);
}

/* Accepts at most 9 digits, so that the sum of many lines cannot overflow. */
static inline const char *scan_small(const char *start, uint64_t *value)
{
    const char *at = start;
    uint64_t number = 0;
    for (unsigned digit; (digit = (unsigned char)*at - (unsigned)'0') < 10; at++)
        number = number * 10 + digit;
    *value = number;
    return at > start && at - start <= 9 ? at : NULL;
}

/* A position in its usual form, and the one blank after it. */
static inline const char *scan_plain_position(const char *at, uint64_t *position)
{
    char sign = *at;
    uint64_t number = 0;
    at = sign == '*' ? at + 1 : scan_small(at + (sign == '+' || sign == '-'), &number);
    *position = (sign >= '0' ? 0 : *position) + (sign == '-' ? -number : number);
    return at && *at == ' ' ? at + 1 : NULL;
}

/* The fast path: sums consecutive lines of self costs in their usual form, and stops at any other
 * line. */
CG_INLINE const char *sum_plain_lines(cg_callgrind *reader, const char *start, const char *end,
                                      size_t events, cg_cost *sums)
{
    const unsigned positions = reader->positions, line_column = reader->line_column;
    uint64_t line = reader->line, lines_read = 0;
    while (start < end) {
        const char *at = start;
        uint64_t next_line = line, address = 0;
        for (unsigned column = 0; at && column < positions; column++)
            at = column == line_column ? scan_plain_position(at, &next_line)
                                       : scan_plain_position(at, &address);
        cg_cost costs[MOST_PLAIN_EVENTS];
        size_t count = 0;
        while (at && (at = scan_small(at, &costs[count++])) && *at == ' ' && count < events)
            at++;
        if (!at || *at != '\n')
            break;
        for (size_t column = 0; column < count; column++)
            sums[column] += costs[column];
        line = next_line;
        lines_read++;
        start = at + 1;
    }
    reader->line = line;
    reader->reading->input->line += lines_read;
    return start;
}

static const char *read_plain_lines(cg_callgrind *reader, const char *at, const char *end)
{
    cg_reading *reading = reader->reading;
    size_t events = reader->events.count;
    if (events > MOST_PLAIN_EVENTS || reading->options->want_lines)
        return at;
    cg_cost sums[MOST_PLAIN_EVENTS] = {0};
    at = events == 1 ? sum_plain_lines(reader, at, end, 1, sums)
                     : sum_plain_lines(reader, at, end, events, sums);
    for (size_t column = 0; column < events; column++) {
        cg_id metric = reader->events.items[column];
        if (reading->profile->metrics.items[metric].fractional &&
            reader->dialect != CG_DIALECT_OWN &&
            !cg_reading_cost(reading, metric, (cg_decimal){.whole = sums[column]}, &sums[column]))
            return NULL;
        if (!cg_reading_charge(reading, metric, reader->copy, sums[column]))
            return NULL;
    }
    return at;
}

/* Valgrind's "--7-- warning: ..." and a log's "12:00:01 done" start like cost lines. */
static bool is_message(cg_span line)
{
    cg_span first = cg_span_take_word(&line);
    bool is_marked = cg_span_ends(first, "--") || cg_span_ends(first, "**") ||
                     cg_span_has(first, ':') || cg_span_has(cg_span_from(first, 1), '-');
    return is_marked && cg_span_trim(line).length;
}

static bool skip_message(cg_callgrind *reader, cg_span *lines)
{
    cg_span line = cg_span_take_line(lines);
    if (!is_message(line))
        return false;
    cg_reading_skip_stray(reader->reading, line);
    return true;
}

bool cg_callgrind_cost_lines(cg_callgrind *reader, cg_span *lines)
{
    const char *at = lines->data, *end = cg_span_end(*lines);
    reader->reading->input->line++;
    at = scan_positions(reader, at);
    if (!at)
        return skip_message(reader, lines);
    bool is_call = reader->in_call;
    at = read_costs_of_line(reader, at);
    if (!at)
        return false;
    at++; /* past the LF */
    if (reader->stacks)
        cg_xdebug_cost_line(reader, is_call, source_line(reader));
    else if (at < end && cg_callgrind_starts_costs(*at))
        at = read_plain_lines(reader, at, end);
    if (!at)
        return false;
    *lines = cg_span_between(at, end);
    return true;
}
