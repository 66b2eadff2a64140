#include "cg/profile/summary.h"

cg_summary *cg_summary_new(const cg_summary_layout *layout)
{
    cg_summary *summary = CG_NEW(cg_summary, 1);
    summary->layout = layout;
    while (summary->column_count < CG_MAX_SUMMARY_COLUMNS &&
           layout->columns[summary->column_count].name)
        summary->column_count++;
    return summary;
}

void cg_summary_free(cg_summary *summary)
{
    if (!summary)
        return;
    cg_pool_free(&summary->keys);
    free(summary->cells.items);
    free(summary->sums.items);
    free(summary);
}

cg_id cg_summary_row(cg_summary *summary, cg_span key)
{
    cg_id row = cg_pool_add(&summary->keys, key);
    while (summary->cells.count < ((size_t)row + 1) * summary->column_count)
        CG_PUSH(summary->cells, (cg_figure){0});
    return row;
}

bool cg_summary_add(cg_summary *summary, cg_id row, size_t column, cg_cost value)
{
    cg_figure *cell = &summary->cells.items[row * summary->column_count + column];
    cg_cell_rule rule = summary->layout->columns[column].rule;
    if (!cell->known || rule == CG_CELL_MEAN)
        *cell = cg_exact(value);
    else if (rule == CG_CELL_MIN)
        cell->value = CG_MIN(cell->value, value);
    else if (rule == CG_CELL_MAX)
        cell->value = CG_MAX(cell->value, value);
    else
        return !__builtin_add_overflow(cell->value, value, &cell->value);
    return true;
}

/* The exact sum behind a mean. Merging rounded means would give a result that depends on the order
 * of the inputs. */
static long double sum_behind(const cg_summary *summary, cg_id row, size_t column)
{
    size_t at = row * summary->column_count + column;
    if (at < summary->sums.count && summary->sums.items[at] > 0)
        return summary->sums.items[at];
    return (long double)summary->cells.items[at].value * cg_summary_cell(summary, row, 0).value;
}

static cg_cost merge_mean(cg_summary *summary, cg_id row, const cg_summary *other, cg_id from,
                          size_t column)
{
    long double sum = sum_behind(summary, row, column) + sum_behind(other, from, column);
    long double weight =
        (long double)cg_summary_cell(summary, row, 0).value + cg_summary_cell(other, from, 0).value;
    while (summary->sums.count < summary->cells.count)
        CG_PUSH(summary->sums, 0);
    summary->sums.items[row * summary->column_count + column] = sum;
    cg_cost larger = CG_MAX(cg_summary_cell(summary, row, column).value,
                            cg_summary_cell(other, from, column).value);
    return weight > 0 && sum / weight < larger ? (cg_cost)(sum / weight) : larger;
}

bool cg_summary_merge(cg_summary *summary, const cg_summary *other)
{
    for (cg_id from = 0; from < other->keys.strings.count; from++) {
        cg_id row = cg_summary_row(summary, other->keys.strings.items[from]);
        /* Backwards, so that means see the weights in column 0 before those are added up. */
        for (size_t column = summary->column_count; column-- > 0;) {
            cg_figure cell = cg_summary_cell(other, from, column);
            if (cell.known && summary->layout->columns[column].rule == CG_CELL_MEAN)
                cell.value = merge_mean(summary, row, other, from, column);
            if (cell.known && !cg_summary_add(summary, row, column, cell.value))
                return false;
        }
    }
    return true;
}

static int compare_rows(const void *context, cg_id a, cg_id b)
{
    const cg_summary *summary = context;
    size_t column = summary->layout->sort_column;
    if (summary->layout->order == CG_ROWS_AS_ADDED)
        return 0;
    cg_span first = summary->keys.strings.items[a], second = summary->keys.strings.items[b];
    int order = summary->layout->order == CG_ROWS_BY_KEY
                    ? CG_COMPARE(first.length, second.length)
                    : CG_COMPARE(cg_summary_cell(summary, b, column).value,
                                 cg_summary_cell(summary, a, column).value);
    return order ? order : strcmp(first.data, second.data);
}

cg_id *cg_summary_ordered_rows(const cg_summary *summary)
{
    return cg_ids_in_order(summary->keys.strings.count, compare_rows, summary);
}
