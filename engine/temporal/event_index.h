/* The events of one period, in a list for each vertex and for each pair of vertices.
 *
 * Idea: events are numbered by time, and each knows where its span starts and ends as such numbers. After
 * that no step looks at a time. An event also knows its places in its lists, and all that it may join lies
 * near those, so a search starts there and doubles its strides.
 *
 * Nothing here has an item for every vertex of the graph, so any period fits a budget if it is short enough.
 */
#pragma once

#include "engine/graph/attributes/events.h"
#include "prims/binary_search.h"

/* Twice as many positions fit 31 bits. */
enum { MAX_PERIOD_EVENTS = 1 << 30 };

typedef struct {
    count128 span;    /* In ticks, and no more than the last event has. */
    bool ties_by_row; /* Otherwise events at one time are never in one instance. */
} time_rules;

typedef struct {
    uint32_t first, end;
} index_range;

/* The events from START up to BEFORE may precede an event in an instance, and those from AFTER up to END may
 * follow it. */
enum { START, BEFORE, AFTER, END, BOUND_COUNT };

typedef struct __attribute__((aligned(16))) {
    uint32_t at[BOUND_COUNT];
} event_bounds;

/* Each is written at random, and so whole. */
typedef struct __attribute__((aligned(8))) {
    uint32_t list, position;
} list_place;

typedef struct __attribute__((aligned(8))) {
    uint32_t previous;  /* 1 more than the number of the pair's event before, or 0. */
    uint32_t following; /* The number of its next event, or UINT32_MAX. */
} pair_neighbours;

/* An entry is twice an event's number, plus its side. In a vertex's list, side 0 leaves the vertex. In a
 * pair's, it leaves the lower one. Each list rises, and lists are numbered in the order of their vertices. */
typedef struct {
    uint32_t *entries;
    uint32_t *starts;   /* By list. */
    uint32_t *odd;      /* By position: the entries of side 1 before it. */
    list_place *places; /* By entry for vertices, and by event for pairs. */
} event_lists;

typedef struct __attribute__((aligned(16))) {
    packed_edge lists; /* Of the two vertices, rising; 0 in an empty slot. */
    index_range range;
} pair_slot;

typedef struct {
    time_rules rules;
    event_ticks ticks;
    packed_edge *ends;
    event_bounds *bounds;
    index_range *blocks; /* The events in the same block of time, which is one tick longer than the span. */
    pair_neighbours *in_pair;
    event_lists vertices, pairs;
    pair_slot *pair_table;
    uint32_t pair_slots;

    /* Scratch: two arrays for sorting and two for sums, with room for all entries; and a count. */
    uint32_t *halves[2];
    uint64_t *sums[2];
    uint64_t *counter;
} event_index;

HOST_DEVICE index_range range_of(uint32_t first, uint32_t end)
{
    index_range range = {first, end};
    return range;
}

HOST_DEVICE uint32_t range_length(index_range range)
{
    return range.end - range.first;
}

HOST_DEVICE index_range list_range(const event_lists *lists, uint32_t list)
{
    return range_of(lists->starts[list], lists->starts[list + 1]);
}

/* Whose list has this entry. */
HOST_DEVICE uint32_t vertex_of_entry(const event_index *index, uint32_t entry)
{
    return entry % 2 ? edge_second(index->ends[entry / 2]) : edge_first(index->ends[entry / 2]);
}

HOST_DEVICE uint32_t vertex_of_list(const event_index *index, uint32_t list)
{
    return vertex_of_entry(index, index->vertices.entries[index->vertices.starts[list]]);
}

/* The first position in the range whose event is not before `event`. `near` is in the range, or its end. */
HOST_DEVICE uint32_t seek_event(const event_lists *lists, index_range range, uint32_t near, uint32_t event)
{
    const uint32_t *entries = lists->entries;
    uint32_t key = 2 * event;
    uint32_t step = 1;
    if (near < range.end && entries[near] < key) {
        for (; near + step < range.end && entries[near + step] < key; step *= 2) {
            near += step;
        }
        range = range_of(near + 1, min_u32(near + step, range.end));
    } else {
        for (; near - range.first >= step && entries[near - step] >= key; step *= 2) {
            near -= step;
        }
        range = range_of(near - min_u32(step - 1, near - range.first), near);
    }
    return range.first + lower_bound_in_list(entries + range.first, range_length(range), key);
}

/* The part of a list that has some of these events. */
HOST_DEVICE index_range clip_list(const event_lists *lists, index_range list, uint32_t near,
                                  index_range events)
{
    uint32_t first = seek_event(lists, list, near, events.first);
    return range_of(first, seek_event(lists, range_of(first, list.end), first, events.end));
}

HOST_DEVICE uint32_t entries_of_side(const event_lists *lists, index_range range, unsigned side)
{
    uint32_t odd = lists->odd[range.end] - lists->odd[range.first];
    return side ? odd : range_length(range) - odd;
}

HOST_DEVICE uint32_t first_pair_slot(const event_index *index, packed_edge lists)
{
    return (uint32_t)((mix_bits(lists) >> 32) * index->pair_slots >> 32);
}

HOST_DEVICE uint32_t next_pair_slot(const event_index *index, uint32_t slot)
{
    return slot + 1 < index->pair_slots ? slot + 1 : 0;
}

/* Of the list of the pair that these two vertex lists make, the part that has some of these events. */
HOST_DEVICE index_range find_pair_events(const event_index *index, uint32_t one, uint32_t other,
                                         index_range events)
{
    packed_edge lists = edge_order_ends(edge_pack(one, other));
    uint32_t slot = first_pair_slot(index, lists);
    pair_slot found = index->pair_table[slot];
    for (; found.lists && found.lists != lists; found = index->pair_table[slot]) {
        slot = next_pair_slot(index, slot);
    }
    index_range list = found.range;
    list.first +=
        lower_bound_in_list(index->pairs.entries + list.first, range_length(list), 2 * events.first);
    return range_of(list.first, seek_event(&index->pairs, list, list.first, events.end));
}
