#include "io/layout/sample_profile.h"

#include "engine/runtime/host_memory.h"
#include "io/text/numbers.h"
#include "prims/binary_search.h"
#include "prims/host_sort.h"

static uint32_t hash_of(span cell)
{
    uint64_t hash = 0;
    if (!parse_whole(cell, &hash)) {
        for (size_t i = 0; i < cell.length; i++) {
            hash = mix_bits(hash + (unsigned char)cell.start[i] + 1);
        }
    }
    return cell.length ? (uint32_t)mix_bits(hash + 1) | 1 : 0;
}

/* Such as 2020-01-31, 31/01/2020 or 12:30, but not the address 10.0.0.1 or the code 12-34. */
static bool is_date_or_time(span cell)
{
    for (size_t i = 0; i < cell.length; i++) {
        if (!is_digit(cell.start[i]) && !is_one_of(cell.start[i], "-/:.+ TZ")) {
            return false;
        }
    }
    size_t colons = count_bytes(cell, ':');
    return count_bytes(cell, '/') == 2 ||
           (count_bytes(cell, '-') == 2 && cell.length >= strlen("2020-01-31") && cell.start[4] == '-') ||
           (colons && colons <= 3 && count_bytes(cell, '.') <= 1 && cell.length >= strlen("1:30"));
}

static size_t count_distinct(const uint32_t *sorted, size_t count)
{
    size_t distinct = 0;
    for (size_t i = 0; i < count; i++) {
        distinct += sorted[i] && (!i || sorted[i] != sorted[i - 1]);
    }
    return distinct;
}

static void add_cell(column_profile *column, size_t row, span cell, uint64_t *first_number)
{
    uint64_t number = 0;
    number_kind kind = parse_number(cell, &number);
    bool is_fraction = (kind == NUMBER_OTHER || kind == NUMBER_NEGATIVE) && span_holds(cell, '.');
    *first_number = row ? *first_number : number;
    column->largest = max_u64(column->largest, kind == NUMBER_WHOLE ? number : 0);
    column->hashes[row] = column->sorted[row] = hash_of(cell);
    column->holds_ids &= !is_fraction && (kind != NUMBER_NONE || !is_date_or_time(cell));
    column->is_numeric &= kind != NUMBER_NONE || is_missing_value(cell);
    column->counts_rows &= kind == NUMBER_WHOLE && *first_number <= 1 && number == *first_number + row;
}

gmine_status profile_sample(gmine_context *context, const row_sample *sample, size_t top,
                            sample_profile *profile)
{
    size_t rows = sample->count - top;
    size_t width = 0;
    for (size_t row = top; row < sample->count; row++) {
        width = min_u64(max_u64(width, sample_width(sample, row)), PROFILED_COLUMNS);
    }
    uint32_t *words = NULL;
    profile_free(profile);
    RETURN_IF_FAILED(HOST_ALLOCATE(context, words, 2 * rows * width));
    *profile = (sample_profile){.rows = rows, .width = width, .columns[0].hashes = words};
    for (size_t i = 0; i < width; i++) {
        profile->columns[i] =
            (column_profile){words + 2 * i * rows, words + (2 * i + 1) * rows, 0, 0, true, true, true};
    }
    uint64_t first_numbers[PROFILED_COLUMNS] = {0};
    for (size_t row = 0; row < rows; row++) {
        field_reader reader = fields_of(sample->rows[top + row].text, sample->separator);
        for (size_t i = 0; i < width; i++) {
            field cell;
            (void)next_field(&reader, &cell);
            add_cell(&profile->columns[i], row, cell.text, &first_numbers[i]);
        }
    }
    for (column_profile *column = profile->columns; column < profile->columns + width; column++) {
        sort_u32(column->sorted, rows);
        column->distinct = count_distinct(column->sorted, rows);
        column->holds_ids &= column->sorted[rows / 2] != 0;
    }
    return GMINE_OK;
}

void profile_free(sample_profile *profile)
{
    host_free(profile->columns[0].hashes);
    *profile = (sample_profile){0};
}

size_t shared_values(const sample_profile *profile, const size_t columns[2])
{
    const uint32_t *first = profile->columns[columns[0]].sorted;
    const uint32_t *second = profile->columns[columns[1]].sorted;
    size_t shared = 0;
    for (size_t i = 0, j = 0; i < profile->rows; i++) {
        while (j + 1 < profile->rows && second[j] < first[i]) {
            j++;
        }
        shared += first[i] && first[i] == second[j] && (!i || first[i] != first[i - 1]);
    }
    return shared;
}

size_t distinct_pairs(const sample_profile *profile, const size_t columns[2])
{
    uint32_t pairs[SAMPLE_ROWS];
    for (size_t row = 0; row < profile->rows; row++) {
        uint64_t both = (uint64_t)profile->columns[columns[0]].hashes[row] << 32 |
                        profile->columns[columns[1]].hashes[row];
        pairs[row] = (uint32_t)mix_bits(both) | 1;
    }
    sort_u32(pairs, profile->rows);
    return count_distinct(pairs, profile->rows);
}

bool is_lone_row(const sample_profile *profile, const size_t columns[2], size_t row)
{
    uint64_t uses = 0;
    for (unsigned i = 0; i < 4; i++) {
        uint32_t id = profile->columns[columns[i / 2]].hashes[row];
        const uint32_t *sorted = profile->columns[columns[i % 2]].sorted;
        for (uint64_t at = lower_bound_u32(sorted, profile->rows, id);
             at < profile->rows && sorted[at] == id && uses < 3; at++) {
            uses++;
        }
    }
    return uses == 2;
}
