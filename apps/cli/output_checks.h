/* Whether the output would destroy a file, or mislead whoever reads it. */
#pragma once

#include "request.h"

/* Refuses to write over any file that the request reads, or to write one file twice. Returns an exit
 * status. */
int refuse_overwriting(const command_request *request);

void warn_of_extension(const command_request *request, gmine_format format);
void warn_of_result(const command_request *request, const gmine_table *result, gmine_format format);
