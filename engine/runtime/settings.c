#include "engine/runtime/settings.h"

const char *const strategy_names[] = {"auto", "expand", "plan", "formula", NULL};
const char *const memory_mode_names[] = {"auto", "gpu", "unified", "zero-copy", "combined", NULL};
const char *const tensor_input_names[] = {"auto", "bits", "integers", NULL};
