/* The settings of a context. Zero means `auto` everywhere, so a zeroed struct is the defaults. */
#pragma once

#include "prims/portable.h"

BEGIN_C_LINKAGE

typedef enum { DEVICE_AUTO, DEVICE_CPU, DEVICE_CUDA } device_kind;
typedef enum { STRATEGY_AUTO, STRATEGY_EXPAND, STRATEGY_PLAN, STRATEGY_FORMULA } mining_strategy;
typedef enum { MEMORY_AUTO, MEMORY_GPU, MEMORY_UNIFIED, MEMORY_ZERO_COPY, MEMORY_COMBINED } memory_mode;
typedef enum { TENSOR_AUTO, TENSOR_BITS, TENSOR_INTEGERS } tensor_input;

typedef struct {
    device_kind device;
    bool has_device_index;
    int device_index; /* The N of cuda:N. */
    unsigned threads;
    mining_strategy strategy;
    tensor_input tensor_cores;
    memory_mode mode;
    uint64_t device_budget;
    uint64_t host_budget;
    bool has_device_share;
    double device_share;
    uint64_t batch;
} context_settings;

/* The words that users type, in the order of the enums, each list ending in NULL. */
extern const char *const strategy_names[];
extern const char *const memory_mode_names[];
extern const char *const tensor_input_names[];

END_C_LINKAGE
