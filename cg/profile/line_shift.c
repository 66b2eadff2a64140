#include "cg/profile/line_shift.h"

static void add_line(cg_numbering *lines, const cg_profile *profile, cg_id copy, const char *file,
                     uint32_t line)
{
    cg_id master = profile->copies.items[copy].master;
    if (line && (!file || file == cg_master_file(&profile->masters.items[master])))
        cg_numbering_add(lines, cg_pair(master, line));
}

cg_numbering cg_lines_that_ran(const cg_profile *profile)
{
    cg_numbering lines = {0};
    for (cg_id copy = 0; profile->contexts.count && copy < profile->copies.count; copy++) {
        cg_context context = cg_context_of(profile, &profile->copies.items[copy]);
        add_line(&lines, profile, copy, context.file, context.line);
    }
    for (size_t i = 0; i < profile->sites.count; i++) {
        const cg_site *site = &profile->sites.items[i];
        add_line(&lines, profile, site->copy, site->file, site->line);
    }
    return lines;
}

static bool has_line(cg_numbering *lines, cg_id master, int64_t line)
{
    return line > 0 && line <= UINT32_MAX &&
           cg_numbering_find(lines, cg_pair(master, (uint32_t)line)) != CG_NONE;
}

int64_t *cg_find_line_shifts(const cg_profile *run, const cg_id *functions, const cg_profile *later,
                             cg_numbering *later_lines)
{
    int64_t *shifts = CG_NEW(int64_t, run->masters.count);
    int64_t *votes = CG_NEW(int64_t, run->masters.count);
    for (size_t i = 0; i < run->masters.count; i++) {
        int64_t before = run->masters.items[i].line;
        int64_t after = functions[i] == CG_NONE ? 0 : later->masters.items[functions[i]].line;
        shifts[i] = before && after ? after - before : 0;
    }
    cg_numbering lines = cg_lines_that_ran(run);
    for (size_t i = 0; i < lines.keys.count; i++) {
        cg_id master = (cg_id)(lines.keys.items[i] >> 32);
        int64_t line = (uint32_t)lines.keys.items[i];
        votes[master] += has_line(later_lines, functions[master], line + shifts[master]) -
                         has_line(later_lines, functions[master], line);
    }
    for (size_t i = 0; i < run->masters.count; i++) {
        if (votes[i] <= 0)
            shifts[i] = 0;
    }
    cg_numbering_free(&lines);
    free(votes);
    return shifts;
}
