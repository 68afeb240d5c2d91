/* The 36 temporal patterns of three events as an SVG grid, each drawn in a cell that its count shades. */
#pragma once

#include "io/table/table.h"

bool is_motif_grid(const gmine_table *table);
gmine_status plot_motif_grid(const gmine_table *table, FILE *stream);
