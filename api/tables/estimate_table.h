/* What a table of estimates has beyond one of counts. */
#pragma once

#include "api/options/options.h"
#include "engine/jobs/estimates.h"
#include "io/table/table_builder.h"

/* Refuses the options that do not go with `error`, and those that need it. */
gmine_status check_estimate_options(gmine_context *context, const char *const *options,
                                    const option_values *values);

/* Starts a table with these columns, and for estimates with `low` and `high` after `count`. */
table_builder start_counts(gmine_context *context, const table_column *columns, size_t column_count,
                           size_t expected_rows, sampling_goal goal);

/* All three cells, rounded outwards. */
void table_add_estimate(table_builder *table, estimate found);

/* Comes after the report of the run. `most_unseen` bounds the patterns that have no row, or is 0. */
void table_report_sampling(table_builder *table, sampling_goal goal, sampling_summary summary,
                           long double most_unseen);
