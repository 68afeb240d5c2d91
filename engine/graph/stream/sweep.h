/* Mining a graph that does not fit the memory where the job runs.
 *
 * Idea: reading lists at random over a bus, or from a disk, is slow, and copying them in bulk is fast. So one
 * range of vertices at a time stays *resident*, and the ranges that it must meet are *streamed* past it, one
 * being copied while the one before is worked on. A method is written as work on such a pair. This is the
 * block nested loop of databases, as TriCore (Hu, Liu, Huang, SC 2018) uses it for triangles.
 *
 * A method that needs three lists at once keeps two ranges resident.
 *
 * Limits: a graph r times the room is copied about r / 2 times, or with two resident ranges r^2 times. A
 * vertex whose list is larger than a range gets one of its own, which a GPU then reads from host memory. */
#pragma once

#include "engine/graph/stream/contents.h"
#include "engine/graph/stream/room.h"

/* The work's `range` is the resident one. */
typedef gmine_status (*resident_visitor)(void *state, work_unit work);
typedef gmine_status (*streamed_visitor)(void *state, const vertex_range *streamed, work_unit work);

/* Where the ranges lie that a resident one meets. The range that is left over is best put where it meets
 * fewest. */
typedef enum { MEETS_LOWER, MEETS_HIGHER } sweep_direction;

/* Needs work with a room. Ranks divide the resident ranges among them. If the whole graph is one range, all
 * take it, and the visitor's work still has their partition. */
gmine_status for_each_resident_range(const gmine_graph *graph, work_unit work, const range_contents *contents,
                                     sweep_direction direction, resident_visitor visit, void *state);

/* The same for every two ranges, and for each range with itself, which comes first. The work's is the higher
 * one. */
gmine_status for_each_resident_pair(const gmine_graph *graph, work_unit work, const range_contents *contents,
                                    streamed_visitor visit, void *state);

/* For a resident visitor. Streams the ranges on that side of it, and if `with_own` its own vertices too. */
gmine_status stream_ranges(work_unit work, const range_contents *contents, sweep_direction direction,
                           bool with_own, streamed_visitor visit, void *state);

/* The same where the resident range has those contents too, and so is visited as it lies. */
gmine_status visit_own_and_stream(work_unit work, const range_contents *contents, sweep_direction direction,
                                  streamed_visitor visit, void *state);
