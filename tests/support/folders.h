/* Removing what a test has written. */
#pragma once

#include <ftw.h>
#include <stdio.h>

#include "tests/support/testing.h"

static inline int remove_entry(const char *path, const struct stat *facts, int kind, struct FTW *place)
{
    (void)facts, (void)kind, (void)place;
    return remove(path);
}

static inline void remove_folder(const char *path)
{
    /* NOLINTNEXTLINE(concurrency-mt-unsafe): it changes no directory. */
    assert_int_equal(nftw(path, remove_entry, 8, FTW_DEPTH | FTW_PHYS), 0);
}
