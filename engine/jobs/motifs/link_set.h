/* Links at numbered places, which can be found by their ends, and replaced without a search.
 *
 * A bucket of the hash table is one word: a byte of the hash for each of seven links, and the number of links
 * that found it full and went on. So a search seldom reads more than that word, and the words stay in the
 * cache far longer than the links would. */
#pragma once

#include "engine/runtime/host_memory.h"
#include "prims/best_popcount.h"
#include "prims/count128.h"
#include "prims/integers.h"
#include "prims/packed_edge.h"

enum { BUCKET_BYTES = 8, PASSED_BYTE = BUCKET_BYTES - 1, USUAL_LINKS_PER_BUCKET = 3, TAG_IS_USED = 0x80 };

#define NO_PLACE UINT64_MAX

typedef struct {
    packed_edge ends;
    uint64_t slot; /* Doubled, plus 1 if it had to pass a full bucket. */
} placed_link;

typedef struct {
    placed_link *links;
    uint64_t *buckets;
    uint64_t *places; /* By slot, which is a byte of a bucket. */
    uint64_t bucket_count;
    bool tells_direction;
} link_set;

static inline uint64_t buckets_for(uint64_t link_count)
{
    return link_count / USUAL_LINKS_PER_BUCKET + 1;
}

static inline uint64_t link_set_bytes(uint64_t link_count)
{
    return link_count * sizeof(placed_link) + buckets_for(link_count) * (1 + BUCKET_BYTES) * sizeof(uint64_t);
}

/* Call link_set_free() even after a failure. */
static inline gmine_status link_set_create(gmine_context *context, uint64_t link_count, bool tells_direction,
                                           link_set *set)
{
    *set = (link_set){.bucket_count = buckets_for(link_count), .tells_direction = tells_direction};
    RETURN_IF_FAILED(HOST_ALLOCATE(context, set->links, link_count));
    RETURN_IF_FAILED(HOST_ALLOCATE(context, set->buckets, set->bucket_count));
    return HOST_ALLOCATE(context, set->places, set->bucket_count * BUCKET_BYTES);
}

static inline void link_set_free(link_set *set)
{
    host_free(set->links);
    host_free(set->buckets);
    host_free(set->places);
}

typedef struct {
    packed_edge ends;
    uint64_t bucket, tag;
} link_key;

ALWAYS_INLINE packed_edge ends_as_told_apart(const link_set *set, packed_edge ends)
{
    return set->tells_direction ? ends : edge_order_ends(ends);
}

ALWAYS_INLINE link_key key_of_link(const link_set *set, packed_edge ends)
{
    ends = ends_as_told_apart(set, ends);
    uint64_t hash = mix_bits(ends);
    return (link_key){ends, (uint64_t)((count128)hash * set->bucket_count >> 64),
                      (hash & UINT8_MAX) | TAG_IS_USED};
}

ALWAYS_INLINE uint64_t next_bucket(const link_set *set, uint64_t bucket)
{
    return bucket + 1 < set->bucket_count ? bucket + 1 : 0;
}

ALWAYS_INLINE uint64_t in_each_tag(uint64_t byte)
{
    return byte * 0x0001010101010101U;
}

ALWAYS_INLINE uint64_t place_of_link(const link_set *set, link_key key)
{
    for (uint64_t bucket = key.bucket, left = set->bucket_count; left;
         bucket = next_bucket(set, bucket), left--) {
        uint64_t word = set->buckets[bucket];
        uint64_t differences = word ^ in_each_tag(key.tag);
        /* Marks every used byte that is equal, and now and then one more. */
        for (uint64_t alike = (differences - in_each_tag(1)) & ~differences & in_each_tag(TAG_IS_USED); alike;
             alike &= alike - 1) {
            uint64_t place = set->places[bucket * BUCKET_BYTES + lowest_one(alike) / 8];
            if (ends_as_told_apart(set, set->links[place].ends) == key.ends) {
                return place;
            }
        }
        if (!(word >> 8 * PASSED_BYTE)) {
            break;
        }
    }
    return NO_PLACE;
}

/* A number that has reached its limit stays there. */
ALWAYS_INLINE void count_passing(uint64_t *bucket, uint64_t change)
{
    *bucket += *bucket >> 8 * PASSED_BYTE == UINT8_MAX ? 0 : change << 8 * PASSED_BYTE;
}

ALWAYS_INLINE void put_link(const link_set *set, uint64_t place, packed_edge ends, link_key key)
{
    uint64_t bucket = key.bucket;
    for (; !(~set->buckets[bucket] & in_each_tag(TAG_IS_USED)); bucket = next_bucket(set, bucket)) {
        count_passing(&set->buckets[bucket], 1);
    }
    uint64_t byte = lowest_one(~set->buckets[bucket] & in_each_tag(TAG_IS_USED)) / 8;
    set->buckets[bucket] |= key.tag << 8 * byte;
    set->places[bucket * BUCKET_BYTES + byte] = place;
    set->links[place] = (placed_link){ends, 2 * (bucket * BUCKET_BYTES + byte) + (bucket != key.bucket)};
}

ALWAYS_INLINE uint64_t bucket_of_link(placed_link link)
{
    return link.slot / 2 / BUCKET_BYTES;
}

/* Put another link at the place before the next search. */
ALWAYS_INLINE void remove_link(const link_set *set, uint64_t place)
{
    placed_link link = set->links[place];
    uint64_t last = bucket_of_link(link);
    set->buckets[last] &= ~((uint64_t)UINT8_MAX << 8 * (link.slot / 2 % BUCKET_BYTES));
    for (uint64_t bucket = link.slot % 2 ? key_of_link(set, link.ends).bucket : last; bucket != last;
         bucket = next_bucket(set, bucket)) {
        count_passing(&set->buckets[bucket], UINT64_MAX);
    }
}
