/* What the libFuzzer targets share. */
#pragma once

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "engine/runtime/context.h"

enum { FILE_PATH_SIZE = 32 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static inline void require(bool condition)
{
    if (!condition) {
        abort();
    }
}

/* With a small budget, so that a huge declared size is refused at once. */
static inline gmine_context *start_context(unsigned threads)
{
    gmine_context *context = context_create();
    require(context != NULL);
    context->settings = (context_settings){.device = DEVICE_CPU, .threads = threads, .host_budget = 16 << 20};
    return context;
}

static inline void end_context(gmine_context *context)
{
    require(!context->host_bytes);
    context_free(context);
}

static inline int name_descriptor(char path[FILE_PATH_SIZE], int descriptor)
{
    (void)snprintf(path, FILE_PATH_SIZE, "/proc/self/fd/%d", descriptor);
    return descriptor;
}

/* A file in memory, which lasts until its descriptor is closed. */
static inline int write_file(char path[FILE_PATH_SIZE], const void *bytes, size_t length)
{
    int file = memfd_create("input", 0);
    require(file >= 0 && write(file, bytes, length) == (ssize_t)length);
    return name_descriptor(path, file);
}

/* The bytes up to the first zero. The caller frees them. */
static inline char *text_of(const uint8_t *data, size_t size)
{
    char *text = strndup((const char *)data, size);
    require(text != NULL);
    return text;
}
