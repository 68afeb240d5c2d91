/* cmocka, after the headers that it needs, for C and CUDA tests alike. */
#pragma once

#include <inttypes.h>
#include <setjmp.h>
#include <stdarg.h>

#include "prims/portable.h"

BEGIN_C_LINKAGE
#include <cmocka.h>
END_C_LINKAGE

enum { EXIT_SKIPPED = 77 };

#define OPTIONS(...) ((const char *const[]){__VA_ARGS__, NULL})
