/* The counts of components that have been met before, for all workers.
 *
 * Entries lie end to end, and a hash table holds their places. It needs no lock and no fence: an entry has
 * one writer, who writes each word once and never as 0. A reader who finds a 0 has just missed. Keys are
 * compared whole, so a count is never another's. */
#pragma once

#include "prims/count128.h"

enum { KEY_WORDS = 13, KEY_VERTICES = 2 * (KEY_WORDS - 2), CACHE_PROBES = 8, WORDS_PER_SLOT = 4 };

/* A count takes up to 3 words, each with a bit that is always set, and one that says if more follow. */
enum { VALUE_WORDS = 3, VALUE_WORD_BITS = 62 };

/* A hash with the number of words in its low bits, the component, and then vertices in pairs, each plus 1. If
 * the first word is 0, there is no key. */
typedef struct {
    uint64_t words[KEY_WORDS];
} cache_key;

typedef struct {
    uint64_t *slots;     /* The low half of a key's first word, and then the place of its entry. */
    uint64_t *words;     /* WORDS_PER_SLOT for each slot. An entry is the rest of a key, and its count. */
    uint32_t slot_count; /* A power of 2. */
} count_cache;

/* The words that one worker may fill. It takes many at once, so that workers seldom meet. */
typedef struct {
    uint32_t next, end;
} cache_room;

enum { ROOM_WORDS = 64 };

HOST_DEVICE unsigned key_length(const cache_key *key)
{
    return (unsigned)key->words[0] & 15U;
}

HOST_DEVICE void make_key(uint64_t component, const uint32_t *vertices, unsigned count, cache_key *key)
{
    uint64_t hash = component;
    unsigned length = 2;
    key->words[1] = component;
    for (unsigned i = 0; i < count; i += 2, length++) {
        key->words[length] = (vertices[i] + 1) | (i + 1 < count ? (uint64_t)(vertices[i + 1] + 1) << 32 : 0);
        hash = mix_bits(hash) + key->words[length];
    }
    key->words[0] = mix_bits(hash) << 4 | length;
}

HOST_DEVICE uint64_t *probed_slot(const count_cache *cache, const cache_key *key, unsigned probe)
{
    return &cache->slots[((key->words[0] >> 32) + probe) & (cache->slot_count - 1)];
}

HOST_DEVICE bool read_entry(const uint64_t *entry, const cache_key *key, count128 *count)
{
    bool is_whole = true;
    for (unsigned i = 1; i < key_length(key); i++) {
        is_whole &= SHARED_LOAD(entry[i - 1]) == key->words[i];
    }
    *count = 0;
    for (uint64_t i = 0, word = 2; is_whole && word & 2; i++) {
        word = SHARED_LOAD(entry[key_length(key) - 1 + i]);
        is_whole = word != 0;
        *count |= (count128)(word >> 2) << VALUE_WORD_BITS * i;
    }
    return is_whole;
}

HOST_DEVICE bool cache_find(const count_cache *cache, const cache_key *key, count128 *count)
{
    for (unsigned probe = 0; key->words[0] && probe < CACHE_PROBES; probe++) {
        uint64_t slot = SHARED_LOAD(*probed_slot(cache, key, probe));
        if (!slot || slot >> 32 == (uint32_t)key->words[0]) {
            return slot && read_entry(cache->words + (uint32_t)slot, key, count);
        }
    }
    return false;
}

/* Returns false once the cache is full. `used` counts the words that workers have taken. */
HOST_DEVICE bool cache_add(const count_cache *cache, uint32_t *used, cache_room *room, const cache_key *key,
                           count128 count)
{
    uint32_t capacity = WORDS_PER_SLOT * cache->slot_count;
    if (room->end - room->next < key_length(key) + VALUE_WORDS) {
        uint32_t first = SHARED_LOAD(*used) < capacity ? atomic_add_u32(used, ROOM_WORDS) : capacity;
        if (first + ROOM_WORDS > capacity) {
            return false;
        }
        room->next = first;
        room->end = first + ROOM_WORDS;
    }
    uint64_t own = key->words[0] << 32 | room->next;
    for (unsigned i = 1; i < key_length(key); i++, room->next++) {
        SHARED_STORE(cache->words[room->next], key->words[i]);
    }
    do {
        uint64_t low = (uint64_t)count << 2;
        count >>= VALUE_WORD_BITS;
        SHARED_STORE(cache->words[room->next], low | (count ? 3 : 1));
        room->next++;
    } while (count);
    for (unsigned probe = 0; probe < CACHE_PROBES; probe++) {
        uint64_t *slot = probed_slot(cache, key, probe);
        uint64_t other = SHARED_LOAD(*slot);
        if (other ? other >> 32 == own >> 32 : atomic_claim_u64(slot, own)) {
            break;
        }
    }
    return true;
}
