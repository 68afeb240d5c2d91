#include "io/text/words.h"

#include <string.h>

#include "io/text/text.h"
#include "prims/integers.h"

enum { LONGEST_WORD = 48, FAR = LONGEST_WORD };

static int fold(char letter)
{
    return letter == '_' ? '-' : to_lower(letter);
}

const char *after_word(const char *text, const char *word)
{
    for (; *word; text++, word++) {
        if (fold(*text) != fold(*word)) {
            return NULL;
        }
    }
    return text;
}

bool same_word(const char *a, const char *b)
{
    const char *rest = after_word(a, b);
    return rest && !*rest;
}

int find_word(const char *word, const char *const *words)
{
    for (int i = 0; words[i]; i++) {
        if (same_word(word, words[i])) {
            return i;
        }
    }
    return -1;
}

/* The fewest letters to add, drop, change or swap with their neighbour. */
static uint32_t edit_distance(const char *a, const char *b)
{
    size_t a_length = strlen(a);
    size_t b_length = strlen(b);
    if (a_length >= LONGEST_WORD || b_length >= LONGEST_WORD) {
        return FAR;
    }
    uint32_t cost[LONGEST_WORD][LONGEST_WORD] = {{0}};
    for (uint32_t i = 0; i <= a_length; i++) {
        for (uint32_t j = 0; j <= b_length; j++) {
            if (!i || !j) {
                cost[i][j] = i + j;
                continue;
            }
            cost[i][j] = min_u32(min_u32(cost[i - 1][j], cost[i][j - 1]) + 1,
                                 cost[i - 1][j - 1] + (fold(a[i - 1]) != fold(b[j - 1])));
            if (i > 1 && j > 1 && fold(a[i - 1]) == fold(b[j - 2]) && fold(a[i - 2]) == fold(b[j - 1])) {
                cost[i][j] = min_u32(cost[i][j], cost[i - 2][j - 2] + 1);
            }
        }
    }
    return cost[a_length][b_length];
}

static const char *last_part(const char *key)
{
    const char *dot = strrchr(key, '.');
    return dot ? dot + 1 : key;
}

/* Beside slips of the finger, people abbreviate, and put a key under the wrong section. */
static uint32_t unlikeness(const char *typed, const char *choice)
{
    const char *typed_part = last_part(typed);
    uint32_t distance = min_u32(edit_distance(typed, choice), edit_distance(typed_part, last_part(choice)));
    if (distance > (strlen(typed_part) + 2) / 3) {
        distance = FAR;
    }
    return strlen(typed) >= 3 && after_word(choice, typed) ? min_u32(distance, 2) : distance;
}

const char *nearest_word(const char *word, const char *const *words)
{
    const char *nearest = NULL;
    uint32_t least = FAR;
    for (; *words; words++) {
        uint32_t distance = unlikeness(word, *words);
        if (distance < least) {
            least = distance;
            nearest = *words;
        }
    }
    return nearest;
}

const char *join_words(const char *const *words, char text[MESSAGE_SIZE])
{
    text[0] = '\0';
    for (size_t i = 0; words[i]; i++) {
        size_t length = strlen(text);
        const char *joint = words[i + 1] ? ", " : " or ";
        (void)snprintf(text + length, MESSAGE_SIZE - length, "%s%s", i ? joint : "", words[i]);
    }
    return text;
}

void set_unknown_word(gmine_context *context, const char *kind, const char *word, const char *const *words)
{
    const char *nearest = nearest_word(word, words);
    char all[MESSAGE_SIZE];
    if (nearest) {
        context_set_message(context, "unknown %s '%.80s'; did you mean '%s'?", kind, word, nearest);
    } else {
        context_set_message(context, "unknown %s '%.80s'; expected %s", kind, word, join_words(words, all));
    }
}
