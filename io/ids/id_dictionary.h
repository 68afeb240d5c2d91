/* Gives each distinct id, a number or a text, the next free slot.
 *
 * Threads work in rounds. While they parse, the table is only read: each puts its ids through a batch,
 * which hides the cache misses and keeps the ids that are not there yet. dictionary_add_batches() then adds
 * those on all threads, and numbers them as one thread reading the batches in order would have. */
#pragma once

#include "integers.h"
#include "slots.h"
#include "text.h"

/* A number, or a text of up to 12 bytes, lies in `head` and `tail` and costs one cache miss. A longer text
 * has a hash there, marked by a last byte that UTF-8 never holds, and its offset in the low 40 bits. */
typedef struct {
    uint64_t head;
    uint32_t tail;
    uint32_t slot_plus_one;
} id_entry;

enum { SHORT_TEXT_BYTES = 12, BATCH_KEYS = 256 };

typedef struct {
    uint64_t head;
    uint32_t tail;
    uint32_t length;
    const char *text; /* It must last until the round ends. */
    uint64_t place;   /* In the table. */
    row_end *target;  /* Receives the slot. */
} id_key;

typedef struct {
    gmine_context *context;
    bool holds_text;
    id_entry *entries;
    unsigned place_bits;
    uint32_t count;
    name_table names;
    uint64_t name_capacity, text_bytes, text_capacity;
} id_dictionary;

typedef struct {
    _Alignas(64) id_key waiting[BATCH_KEYS];
    size_t waiting_count;
    id_key *missing;
    uint64_t missing_count, missing_capacity;
    uint64_t new_count, new_bytes, first_slot, first_byte;
    bool out_of_memory;
} id_batch;

static inline id_key number_key(uint64_t number)
{
    return (id_key){.head = number};
}

/* The text must be UTF-8 with no zero byte. */
id_key text_key(span text);

/* The same, for a text that is not empty, and from whose start 12 bytes may be read. */
static inline id_key padded_text_key(span text)
{
    if (text.length > SHORT_TEXT_BYTES) {
        return text_key(text);
    }
    static const unsigned char ones[2 * SHORT_TEXT_BYTES] = {255, 255, 255, 255, 255, 255,
                                                             255, 255, 255, 255, 255, 255};
    uint64_t head = 0;
    uint64_t head_mask = 0;
    uint32_t tail = 0;
    uint32_t tail_mask = 0;
    memcpy(&head, text.start, sizeof head);
    memcpy(&tail, text.start + sizeof head, sizeof tail);
    memcpy(&head_mask, ones + SHORT_TEXT_BYTES - text.length, sizeof head);
    memcpy(&tail_mask, ones + SHORT_TEXT_BYTES - text.length + sizeof head, sizeof tail);
    return (id_key){head & head_mask, tail & tail_mask, (uint32_t)text.length, text.start, 0, NULL};
}

/* The top bits of the hash, so that growing the table writes it from start to end. */
static inline uint64_t home_place(uint64_t head, uint32_t tail, unsigned place_bits)
{
    return mix_bits(head + tail * 0x9e3779b97f4a7c15U) >> (64 - place_bits);
}

/* Free the dictionary after a failure too; a zeroed one may be freed. */
gmine_status dictionary_create(gmine_context *context, bool holds_text, id_dictionary *dictionary);
void dictionary_free(id_dictionary *dictionary);

/* Moves the names out, and frees the rest. */
void dictionary_take_names(id_dictionary *dictionary, name_table *names);

/* One id at a time. */
bool dictionary_find(const id_dictionary *dictionary, id_key key, uint32_t *slot);
gmine_status dictionary_add(id_dictionary *dictionary, id_key key, uint32_t *slot);

/* Answers the waiting keys that it can. A thread calls this once more when its part of a round is done. */
void batch_look_up(id_batch *batch, const id_dictionary *dictionary);

static inline void batch_put(id_batch *batch, const id_dictionary *dictionary, id_key key, row_end *target)
{
    key.place = home_place(key.head, key.tail, dictionary->place_bits);
    key.target = target;
    __builtin_prefetch(&dictionary->entries[key.place]);
    batch->waiting[batch->waiting_count++] = key;
    if (batch->waiting_count == BATCH_KEYS) {
        batch_look_up(batch, dictionary);
    }
}

/* Ends a round: every target has its slot afterwards, and the batches are empty. */
gmine_status dictionary_add_batches(id_dictionary *dictionary, id_batch *batches, unsigned batch_count);
