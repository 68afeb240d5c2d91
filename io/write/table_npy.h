/* Writes the counts of a table in NumPy's .npy format, version 1.0. */
#pragma once

#include "io/table/table.h"

/* Writes nothing unless the table ends in an array whose counts all fit 64 bits. Sets errno on any failure.
 */
gmine_status table_write_npy(const gmine_table *table, FILE *stream);
