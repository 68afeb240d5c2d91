/* What looking ids up and adding them have in common. */
#pragma once

#include "engine/runtime/host_memory.h"
#include "io/ids/id_dictionary.h"

static inline uint64_t head_without_offset(const id_entry *entry)
{
    return is_long(entry->tail) ? entry->head & ~text_offset_mask : entry->head;
}

static inline uint64_t hash_words(uint64_t head, uint32_t tail)
{
    return fold_words(head, tail) * 0x9e3779b97f4a7c15U;
}

/* The top bits of the hash, so that growing the table writes it from start to end. */
static inline uint64_t home_place(uint64_t head, uint32_t tail, unsigned place_bits)
{
    return hash_words(head, tail) >> (64 - place_bits) & ~(uint64_t)(BUCKET_ENTRIES - 1);
}

static inline uint64_t next_place(uint64_t place, unsigned place_bits)
{
    return (place + 1) & (((uint64_t)1 << place_bits) - 1);
}

static inline bool same_words(const id_entry *entry, const id_key *key)
{
    return entry->tail == key->tail && head_without_offset(entry) == key->head;
}

static inline bool has_text_at(const id_dictionary *dictionary, uint64_t offset, const id_key *key)
{
    const char *text = dictionary->names.text + offset;
    return offset + key->length < dictionary->text_bytes && !text[key->length] &&
           memcmp(text, key->text, key->length) == 0;
}

static inline bool entry_holds(const id_dictionary *dictionary, const id_entry *entry, const id_key *key)
{
    return same_words(entry, key) &&
           (!is_long(key->tail) || has_text_at(dictionary, entry->head & text_offset_mask, key));
}

/* The key's entry, or the empty one where it would go. */
static inline id_entry *probe(const id_dictionary *dictionary, const id_key *key)
{
    uint64_t place = key->place;
    while (dictionary->entries[place].slot_plus_one &&
           !entry_holds(dictionary, &dictionary->entries[place], key)) {
        place = next_place(place, dictionary->place_bits);
    }
    return &dictionary->entries[place];
}

/* Returns the array, moved if it had to grow, or NULL. */
static inline void *with_room(gmine_context *context, void *array, uint64_t *capacity, uint64_t needed,
                              size_t size)
{
    if (array && needed <= *capacity) {
        return array;
    }
    array = host_resize(context, array, needed + needed / 2, size);
    *capacity = array ? needed + needed / 2 : *capacity;
    return array;
}
