/* Gives each distinct id, a number or a text, the next free slot.
 *
 * Threads work in rounds. While they parse, the table is only read: each puts its ids through a batch,
 * which hides the cache misses and keeps the ids that are not there yet. dictionary_add_batches() then adds
 * those on all threads, and numbers them as one thread reading the batches in order would have. */
#pragma once

#include "io/ids/id_key.h"

/* A key's words, with a long text's offset in the low bits of `head`. Other ids cost one cache miss. */
typedef struct {
    uint64_t head;
    uint32_t tail;
    uint32_t slot_plus_one;
} id_entry;

/* Probing is linear, from the start of a bucket that fills one cache line. */
enum { BUCKET_ENTRIES = 4, BATCH_KEYS = 256, RECENT_BITS = 11 };

typedef struct {
    gmine_context *context;
    bool holds_text;
    id_entry *entries;
    unsigned place_bits;
    uint32_t count;
    name_table names;
    uint64_t name_capacity, text_bytes, text_capacity;
} id_dictionary;

/* Another end with the id of a missing key. */
typedef struct {
    row_end *target;
    const row_end *first;
} id_repeat;

typedef struct {
    _Alignas(64) id_key waiting[BATCH_KEYS];
    size_t waiting_count;
    id_key *missing;
    uint64_t missing_count, missing_capacity;
    id_repeat *repeats;
    uint64_t repeat_count, repeat_capacity;
    uint32_t recent[1 << RECENT_BITS]; /* By hash: where in `missing` such a key was last put. */
    uint64_t new_count, new_bytes, first_slot, first_byte;
    bool out_of_memory;
} id_batch;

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

void batch_free(id_batch *batch);

static inline void batch_put(id_batch *batch, const id_dictionary *dictionary, id_key key, row_end *target)
{
    key.target = target;
    batch->waiting[batch->waiting_count++] = key;
    if (batch->waiting_count == BATCH_KEYS) {
        batch_look_up(batch, dictionary);
    }
}

/* Ends a round: every target has its slot afterwards, and the batches are empty. */
gmine_status dictionary_add_batches(id_dictionary *dictionary, id_batch *batches, unsigned batch_count);
