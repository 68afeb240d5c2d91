/* Matches the words that users type, and finds what a wrong one was meant to be. */
#pragma once

#include "engine/runtime/context.h"

/* Here letter case is ignored and `_` equals `-`, whatever the locale. */
bool same_word(const char *a, const char *b);

/* The rest of `text`, or NULL if it does not start with `word`. */
const char *after_word(const char *text, const char *word);

/* Lists of words end in NULL. Returns the word's position, or -1. */
int find_word(const char *word, const char *const *words);

/* NULL if none is near enough to have been meant. */
const char *nearest_word(const char *word, const char *const *words);

/* "a, b or c". Returns `text`. */
const char *join_words(const char *const *words, char text[MESSAGE_SIZE]);

/* Sets the error "unknown KIND 'word'", with the nearest of `words` or else all of them. */
void set_unknown_word(gmine_context *context, const char *kind, const char *word, const char *const *words);
