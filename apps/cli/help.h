/* Help on standard output, made from the commands and the library's table of options. */
#pragma once

#include "commands.h"

void print_overview(void);
void print_command_help(const command_definition *command);
