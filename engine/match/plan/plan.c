#include "engine/match/plan/plan.h"

#include "engine/pattern/symmetry.h"

/* For each set and step that a stored set could serve. */
typedef struct {
    candidate_rule *rule;
    unsigned bounds; /* Every level that bounds it, of which the rule names the last. */
    unsigned level;  /* Where its candidates are listed. */
} consumer;

typedef struct {
    const pattern_id *pattern;
    const plan_outline *outline;
    match_plan *plan;
    unsigned cover;
    unsigned bounds[MAX_PATTERN_SIZE]; /* By level, as in a consumer. */
    plan_set independents[MAX_PATTERN_SIZE];
    unsigned independent_count;
    consumer consumers[MAX_PATTERN_SIZE];
    unsigned consumer_count;
} builder;

bool can_stand_in(const pattern_id *pattern, unsigned other, unsigned vertex)
{
    uint64_t reversed = arcs_reversed(pattern->arcs);
    return pattern->labels[other] == pattern->labels[vertex] &&
           !(arcs_from(pattern->arcs, vertex) & ~arcs_from(pattern->arcs, other)) &&
           !(arcs_from(reversed, vertex) & ~arcs_from(reversed, other));
}

static uint8_t last_level(unsigned levels)
{
    return levels ? (uint8_t)(bit_width(levels) - 1) : NO_LEVEL;
}

static candidate_rule rule_for(const builder *b, unsigned vertex, unsigned level_count)
{
    unsigned sources = 0;
    unsigned targets = 0;
    for (unsigned level = 0; level < level_count; level++) {
        sources |= b->pattern->arcs & arc_bit(b->outline->order[level], vertex) ? 1U << level : 0;
        targets |= b->pattern->arcs & arc_bit(vertex, b->outline->order[level]) ? 1U << level : 0;
    }
    unsigned tests = b->plan->kind.induced ? (1U << level_count) - 1 : sources | targets;
    return (candidate_rule){.label = b->pattern->labels[vertex],
                            .sources = (uint8_t)sources,
                            .targets = (uint8_t)targets,
                            .tests = (uint8_t)(tests | (b->plan->kind.labelled ? LABEL_TEST : 0)),
                            .bound = NO_LEVEL,
                            .superset = NO_SET,
                            .anchor = NO_LEVEL};
}

/* Each vertex bounds all others of its orbit under the automorphisms that hold the earlier ones still. That
 * leaves one mapping of each class. */
static void add_step(builder *b, const pattern_symmetry *symmetry, const uint32_t *first_of_degree,
                     unsigned level)
{
    const uint8_t *order = b->outline->order;
    unsigned vertex = order[level];
    unsigned bounds = 0;
    unsigned same_label = 0;
    for (unsigned earlier = 0, held = 0; earlier < level; held |= 1U << order[earlier++]) {
        bounds |= (orbit_of(symmetry, held, order[earlier]) >> vertex & 1U) << earlier;
        same_label |= (unsigned)(b->pattern->labels[order[earlier]] == b->pattern->labels[vertex]) << earlier;
    }
    candidate_rule *rule = &b->plan->steps[level];
    *rule = rule_for(b, vertex, level);
    unsigned joined = rule->sources | rule->targets;
    b->bounds[level] = bounds;
    bool any_edge_passes = !b->plan->kind.directed && !b->plan->kind.induced;
    b->plan->joined[level] =
        any_edge_passes ? (uint8_t)(rule_for(b, vertex, b->outline->step_count).sources % LABEL_TEST) : 0;
    rule->bound = last_level(bounds);
    rule->distinct = (uint8_t)(same_label & ~joined & ~bounds);
    /* Free vertices may coincide with the cover, so only the cover's own edges are sure to be distinct. */
    rule->lowest_vertex =
        first_of_degree[count_ones(arcs_from(arcs_undirected(b->pattern->arcs), vertex) & b->cover)];
    if (joined) {
        b->consumers[b->consumer_count++] = (consumer){rule, bounds, level - 1};
    } else if (level) {
        rule->anchor = b->outline->anchors[level];
        b->plan->uses_tables = true;
    }
}

static void add_independent(builder *b, unsigned vertex)
{
    plan_set independent = {.rule = rule_for(b, vertex, b->outline->step_count)};
    for (unsigned other = 0; other < b->pattern->size; other++) {
        if (b->cover >> other & 1U) {
            independent.taken += can_stand_in(b->pattern, other, vertex);
        } else if (are_twins(b->pattern, other, vertex)) {
            if (other < vertex) {
                return;
            }
            independent.multiplicity++;
        }
    }
    unsigned joined = independent.rule.sources | independent.rule.targets;
    independent.level = (uint8_t)bit_width(joined >> 1); /* That of its last neighbour. */
    independent.kind =
        (uint8_t)counting_kind(b->plan->kind, b->outline->tables, count_ones(joined), joined & 1U);
    b->plan->uses_tables |= independent.kind == SET_COMMON;
    b->independents[b->independent_count] = independent;
    if (independent.kind == SET_SCANNED) {
        b->consumers[b->consumer_count++] =
            (consumer){&b->independents[b->independent_count].rule, 0, independent.level};
    }
    b->independent_count++;
}

/* As much of a rule as is known at a level. */
static candidate_rule rule_so_far(const consumer *user, unsigned level)
{
    unsigned known = (2U << level) - 1;
    return (candidate_rule){.label = user->rule->label,
                            .sources = (uint8_t)(user->rule->sources & known),
                            .targets = (uint8_t)(user->rule->targets & known),
                            .tests = (uint8_t)(user->rule->tests & (known | LABEL_TEST)),
                            .bound = last_level(user->bounds & known),
                            .superset = user->rule->superset,
                            .anchor = NO_LEVEL};
}

static uint8_t find_stored(const match_plan *plan, const candidate_rule *rule)
{
    for (uint8_t i = 0; i < plan->set_count; i++) {
        const candidate_rule *stored = &plan->sets[i].rule;
        if (stored->label == rule->label && stored->sources == rule->sources &&
            stored->targets == rule->targets && stored->tests == rule->tests &&
            stored->bound == rule->bound) {
            return i;
        }
    }
    return NO_SET;
}

static void add_set(match_plan *plan, plan_set set)
{
    uint16_t *at_level =
        set.kind == SET_STORED || set.kind == SET_SCANNED ? plan->scans_at : plan->lookups_at;
    at_level[set.level] |= (uint16_t)(1U << plan->set_count);
    plan->sets[plan->set_count++] = set;
}

/* Nothing is chosen from it, but it must hold those of the cover that meet its rule, and one for its user. */
static plan_set stored_set(const builder *b, const candidate_rule *rule, unsigned level)
{
    plan_set set = {.rule = *rule, .kind = SET_STORED, .level = (uint8_t)level};
    for (unsigned other = 0; other < b->outline->step_count; other++) {
        candidate_rule met = rule_for(b, b->outline->order[other], level + 1);
        unsigned missing = (rule->sources & ~met.sources) | (rule->targets & ~met.targets);
        unsigned further = (met.sources & ~rule->sources) | (met.targets & ~rule->targets);
        bool is_in = met.label == rule->label && !missing && !(further && b->plan->kind.induced) &&
                     (rule->bound == NO_LEVEL || b->bounds[other] >> rule->bound & 1U);
        set.taken += is_in;
    }
    set.multiplicity = !set.taken;
    return set;
}

/* Stores what a level narrows for those that list their candidates later. Those that list them at this level
 * only share what is there. */
static void hoist_sets(builder *b, unsigned level, bool may_store)
{
    match_plan *plan = b->plan;
    for (consumer *user = b->consumers; user < b->consumers + b->consumer_count; user++) {
        candidate_rule part = rule_so_far(user, level);
        unsigned joined = part.sources | part.targets;
        bool narrows = joined >> level && (count_ones(joined) > 1 || plan->kind.labelled);
        if (!narrows || (may_store ? user->level <= level : user->level != level)) {
            continue;
        }
        if (may_store && find_stored(plan, &part) == NO_SET && plan->set_count < MAX_STORED_SETS) {
            add_set(plan, stored_set(b, &part, level));
        }
        uint8_t stored = find_stored(plan, &part);
        user->rule->superset = stored == NO_SET ? user->rule->superset : stored;
    }
}

void plan_build(const pattern_id *pattern, match_kind kind, const plan_outline *outline,
                const uint32_t first_of_degree[MAX_PATTERN_SIZE], match_plan *plan)
{
    *plan = (match_plan){.step_count = outline->step_count, .kind = kind, .rising = outline->rising};
    builder b = {.pattern = pattern, .outline = outline, .plan = plan};
    for (unsigned level = 0; level < outline->step_count; level++) {
        plan->order[level] = outline->order[level];
        b.cover |= 1U << outline->order[level];
        if (outline->order[level] < kind.pinned) {
            plan->pin_levels[outline->order[level]] = (uint8_t)level;
        }
    }
    pattern_symmetry symmetry;
    pattern_id marked = pattern_with_pins(pattern, kind.pinned);
    symmetry_find(&marked, b.cover, &symmetry);
    plan->symmetries = symmetry.count;
    for (unsigned level = 0; level < outline->step_count; level++) {
        add_step(&b, &symmetry, first_of_degree, level);
    }
    for (unsigned left = all_vertices(pattern) & ~b.cover; left; left &= left - 1) {
        add_independent(&b, lowest_one(left));
    }
    /* A root is divided among many tasks, each of which would repeat a set of level 0. */
    for (unsigned level = 1; level < outline->step_count; level++) {
        hoist_sets(&b, level, true);
        hoist_sets(&b, level, false);
    }
    plan->stored_count = plan->set_count;
    for (unsigned i = 0; i < b.independent_count; i++) {
        add_set(plan, b.independents[i]);
    }
    /* One hub can be the root of much of a deep plan's work, but a root's own table is best built once. */
    bool has_root_table = plan->uses_tables && outline->tables == TABLES_ROOT;
    plan->steps[outline->step_count > 2 && !has_root_table].divides = true;
    /* The first three levels are divided among ranks and tasks. */
    unsigned last = outline->step_count - 1;
    plan->counts_last_step = outline->step_count > 3 && !kind.pinned && !plan->scans_at[last] &&
                             !plan->lookups_at[last] && plan->steps[last].anchor == NO_LEVEL;
    plan->sums_last_step = outline->step_count > 2 && !kind.pinned && !plan->scans_at[last] &&
                           count_ones(plan->lookups_at[last]) == 1 && plan->steps[last].anchor == NO_LEVEL &&
                           plan->sets[lowest_one(plan->lookups_at[last])].kind == SET_COMMON;
}
