/* Links at numbered places, which can be found by their ends.
 *
 * An entry of the hash table names a place, beside some bits of its link's hash, and a search checks what
 * that place holds now. So a link is replaced without a visit to its old entry, which would be a third of a
 * swap's cache misses. The table must be made anew before such stale entries fill it.
 *
 * On a GPU, threads may put different links at once, but not while others search. */
#pragma once

#include "engine/runtime/host_memory.h"
#include "prims/draws.h"
#include "prims/integers.h"
#include "prims/packed_edge.h"

/* The table takes up to ENTRIES_PER_LINK times as many puts as there are places. */
enum { BUCKET_ENTRIES = 8, ENTRIES_PER_LINK = 10, MOST_PLACE_BITS = 31 };

#define NO_PLACE UINT64_MAX

/* It fills from the front. An entry's top bit says that it is used. */
typedef struct __attribute__((aligned(16))) {
    uint32_t entries[BUCKET_ENTRIES];
} link_bucket;

typedef struct {
    packed_edge *links;
    link_bucket *buckets;
    uint64_t link_count, bucket_count;
    uint32_t place_mask;
    bool tells_direction;
} link_set;

HOST_DEVICE uint64_t buckets_for(uint64_t link_count)
{
    return link_count * ENTRIES_PER_LINK / BUCKET_ENTRIES + 2;
}

HOST_DEVICE uint64_t link_set_words(uint64_t link_count)
{
    const uint64_t bucket_words = sizeof(link_bucket) / sizeof(uint64_t);
    return buckets_for(link_count) * bucket_words + round_up(link_count, bucket_words);
}

/* It is empty once its buckets are zero. */
HOST_DEVICE link_set link_set_in(uint64_t *words, uint64_t link_count, bool tells_direction)
{
    link_bucket *buckets = (link_bucket *)words;
    uint64_t bucket_count = buckets_for(link_count);
    uint32_t place_mask = (1U << min_u32(bit_width(link_count), MOST_PLACE_BITS)) - 1;
    link_set set = {(packed_edge *)(buckets + bucket_count),
                    buckets,
                    link_count,
                    bucket_count,
                    place_mask,
                    tells_direction};
    return set;
}

typedef struct {
    packed_edge ends;
    uint64_t bucket;
    uint32_t tag; /* Its entry, without the place. */
} link_key;

HOST_DEVICE_INLINED packed_edge ends_as_told_apart(const link_set *set, packed_edge ends)
{
    return set->tells_direction ? ends : edge_order_ends(ends);
}

HOST_DEVICE_INLINED link_key key_of_link(const link_set *set, packed_edge ends)
{
    ends = ends_as_told_apart(set, ends);
    uint64_t hash = mix_bits(ends);
    link_key key = {ends, scaled_below(hash, set->bucket_count),
                    ((uint32_t)hash | 1U << MOST_PLACE_BITS) & ~set->place_mask};
    return key;
}

HOST_DEVICE_INLINED void fetch_bucket(const link_set *set, link_key key)
{
#ifdef __CUDA_ARCH__
    asm volatile("prefetch.L2 [%0];" ::"l"(set->buckets + key.bucket));
#else
    __builtin_prefetch(set->buckets + key.bucket);
#endif
}

HOST_DEVICE_INLINED uint64_t next_bucket(const link_set *set, uint64_t bucket)
{
    return bucket + 1 < set->bucket_count ? bucket + 1 : 0;
}

/* An entry has only the low bits of a very high place. */
HOST_DEVICE_INLINED uint64_t place_by_entry(const link_set *set, uint32_t entry, packed_edge ends)
{
    NOT_UNROLLED
    for (uint64_t place = entry & set->place_mask; place < set->link_count; place += set->place_mask + 1ULL) {
        if (ends_as_told_apart(set, set->links[place]) == ends) {
            return place;
        }
    }
    return NO_PLACE;
}

HOST_DEVICE_INLINED uint64_t place_of_link(const link_set *set, link_key key)
{
    for (;; key.bucket = next_bucket(set, key.bucket)) {
        const link_bucket *bucket = set->buckets + key.bucket;
        link_bucket seen = *bucket;
        uint32_t alike = 0;
        for (unsigned i = 0; i < BUCKET_ENTRIES; i++) {
            alike += (seen.entries[i] & ~set->place_mask) == key.tag;
        }
        NOT_UNROLLED
        for (const uint32_t *entry = bucket->entries; alike; entry++) {
            if ((*entry & ~set->place_mask) == key.tag) {
                uint64_t place = place_by_entry(set, *entry, key.ends);
                if (place != NO_PLACE) {
                    return place;
                }
                alike--;
            }
        }
        if (!seen.entries[BUCKET_ENTRIES - 1]) {
            return NO_PLACE;
        }
    }
}

/* Fails if another thread has taken it. */
HOST_DEVICE_INLINED bool claim_entry(uint32_t *entry, uint32_t value)
{
#ifdef __CUDA_ARCH__
    return !atomicCAS(entry, 0, value);
#else
    *entry = value;
    return true;
#endif
}

HOST_DEVICE_INLINED void enter_link(const link_set *set, uint64_t place, link_key key)
{
    for (;; key.bucket = next_bucket(set, key.bucket)) {
        link_bucket seen = set->buckets[key.bucket];
        uint32_t used = 0;
        for (unsigned i = 0; i < BUCKET_ENTRIES; i++) {
            used += seen.entries[i] >> MOST_PLACE_BITS;
        }
        NOT_UNROLLED
        for (; used < BUCKET_ENTRIES; used++) {
            if (claim_entry(set->buckets[key.bucket].entries + used,
                            key.tag | ((uint32_t)place & set->place_mask))) {
                return;
            }
        }
    }
}

/* In place of any link that was there. */
HOST_DEVICE_INLINED void put_link(const link_set *set, uint64_t place, packed_edge ends, link_key key)
{
    set->links[place] = ends;
    enter_link(set, place, key);
}
