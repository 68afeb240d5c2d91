/* The counts of components that have been met before, for all workers.
 *
 * It needs no lock and no fence: a slot has one writer, who writes each word once and never as 0. A reader
 * who finds a 0 has just missed. Keys are compared whole, so a count is never another's. */
#pragma once

#include "prims/count128.h"

enum {
    KEY_WORDS = 13,
    KEY_VERTICES = 2 * (KEY_WORDS - 2),
    VALUE_WORDS = 3,
    VALUE_WORD_BITS = 43,
    CACHE_PROBES = 4
};

/* A hash with the number of words in its low bits, the component, and then vertices in pairs, each plus 1. If
 * the first word is 0, there is no key. */
typedef struct {
    uint64_t words[KEY_WORDS];
} cache_key;

typedef struct {
    cache_key key;
    uint64_t value[VALUE_WORDS];
} cache_slot;

typedef struct {
    cache_slot *slots;
    uint32_t slot_count;    /* A power of 2. */
    uint32_t most_refusals; /* Then the host renews it. */
} count_cache;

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

HOST_DEVICE cache_slot *probed_slot(const count_cache *cache, const cache_key *key, unsigned probe)
{
    return &cache->slots[((key->words[0] >> 32) + probe) & (cache->slot_count - 1)];
}

HOST_DEVICE bool read_slot(const cache_slot *slot, const cache_key *key, count128 *count)
{
    bool is_whole = true;
    for (unsigned i = 1; i < key_length(key); i++) {
        is_whole &= SHARED_LOAD(slot->key.words[i]) == key->words[i];
    }
    *count = 0;
    for (unsigned i = VALUE_WORDS; i--;) {
        uint64_t word = SHARED_LOAD(slot->value[i]);
        is_whole &= word != 0;
        *count = *count << VALUE_WORD_BITS | word >> 1;
    }
    return is_whole;
}

HOST_DEVICE bool cache_find(const count_cache *cache, const cache_key *key, count128 *count)
{
    for (unsigned probe = 0; key->words[0] && probe < CACHE_PROBES; probe++) {
        const cache_slot *slot = probed_slot(cache, key, probe);
        uint64_t first = SHARED_LOAD(slot->key.words[0]);
        if (!first || first == key->words[0]) {
            return first && read_slot(slot, key, count);
        }
    }
    return false;
}

/* Returns false if there was no room. */
HOST_DEVICE bool cache_add(const count_cache *cache, const cache_key *key, count128 count)
{
    for (unsigned probe = 0; probe < CACHE_PROBES; probe++) {
        cache_slot *slot = probed_slot(cache, key, probe);
        uint64_t first = SHARED_LOAD(slot->key.words[0]);
        if (first == key->words[0]) {
            return true;
        }
        if (!first && atomic_claim_u64(&slot->key.words[0], key->words[0])) {
            for (unsigned i = 1; i < key_length(key); i++) {
                SHARED_STORE(slot->key.words[i], key->words[i]);
            }
            for (unsigned i = 0; i < VALUE_WORDS; i++, count >>= VALUE_WORD_BITS) {
                SHARED_STORE(slot->value[i],
                             ((uint64_t)count & (((uint64_t)1 << VALUE_WORD_BITS) - 1)) << 1 | 1);
            }
            return true;
        }
    }
    return false;
}
