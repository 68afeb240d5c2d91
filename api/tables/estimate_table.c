#include "api/tables/estimate_table.h"

#include <float.h>
#include <math.h>

enum { MOST_COUNT_COLUMNS = 8, WHOLE_TEXT_SIZE = LDBL_MAX_10_EXP + 2 };

gmine_status check_estimate_options(gmine_context *context, const char *const *options,
                                    const option_values *values)
{
    static const char *const needing[] = {"confidence", "seed"};
    static const char *const excluded[] = {"per", "maximal", "non-induced"};
    bool samples = values->sampling.error > 0;
    for (size_t i = 0; !samples && i < ARRAY_LENGTH(needing); i++) {
        if (option_is_listed(options, needing[i])) {
            return SET_ERROR(context, GMINE_ERROR_ARGUMENT, "--%s applies only with --error", needing[i]);
        }
    }
    const char *other = values->list ? "list" : NULL;
    for (size_t i = 0; i < ARRAY_LENGTH(excluded); i++) {
        other = option_is_listed(options, excluded[i]) ? excluded[i] : other;
    }
    if (samples && other) {
        return SET_ERROR(context, GMINE_ERROR_ARGUMENT, "--error and --%s cannot be combined", other);
    }
    if (samples && context->settings.strategy != STRATEGY_AUTO) {
        return SET_ERROR(context, GMINE_ERROR_ARGUMENT, "--error and strategy %s cannot be combined",
                         strategy_names[context->settings.strategy]);
    }
    return GMINE_OK;
}

table_builder start_counts(gmine_context *context, const table_column *columns, size_t column_count,
                           size_t expected_rows, sampling_goal goal)
{
    table_column all[MOST_COUNT_COLUMNS];
    size_t count = 0;
    for (const table_column *column = columns; column < columns + column_count; column++) {
        all[count++] = *column;
        if (goal.error > 0 && column->kind == COLUMN_COUNT) {
            all[count++] = (table_column){"low", COLUMN_COUNT};
            all[count++] = (table_column){"high", COLUMN_COUNT};
        }
    }
    return table_start(context, all, count, expected_rows);
}

/* With no decimals, no locale changes it. */
static const char *whole_text(long double whole, char text[WHOLE_TEXT_SIZE])
{
    (void)snprintf(text, WHOLE_TEXT_SIZE, "%.0Lf", whole);
    return text;
}

/* What has been seen occurs at least once. */
void table_add_estimate(table_builder *table, estimate found)
{
    long double least = found.count > 0;
    const long double cells[] = {fmaxl(least, roundl(found.count)), fmaxl(least, floorl(found.low)),
                                 ceill(found.high)};
    char text[WHOLE_TEXT_SIZE];
    for (size_t i = 0; i < ARRAY_LENGTH(cells); i++) {
        if (cells[i] < 0x1p63L) {
            table_add_number(table, (uint64_t)cells[i]);
        } else {
            table_add_digits(table, whole_text(cells[i], text));
        }
    }
}

void table_report_sampling(table_builder *table, sampling_goal goal, sampling_summary summary,
                           long double most_unseen)
{
    char text[WHOLE_TEXT_SIZE];
    table_report_number(table, RUN_PREFIX "samples", summary.samples);
    table_report_text(table, RUN_PREFIX "error_met", summary.gave_up ? "no" : "yes");
    table_report_real(table, "estimate.error", goal.error);
    table_report_real(table, "estimate.confidence", goal.confidence);
    table_report_text(table, "estimate.seed", count_text(goal.seed, text));
    if (most_unseen > 0) {
        table_report_text(table, "estimate.unseen_high", whole_text(ceill(most_unseen), text));
        context_tell(table->context, GMINE_NOTE,
                     "a pattern with no row was not seen, and may still occur up to %.200s times", text);
    }
}
