/* Putting an expansion together: its steps and filters, each checked as it is added. */
#include "api/arguments.h"
#include "api/jobs/jobs.h"
#include "api/user_expansion.h"
#include "engine/runtime/host_memory.h"

#define REFUSE(context, ...) SET_ERROR(context, GMINE_ERROR_ARGUMENT, __VA_ARGS__)

gmine_status gmine_expansion_create(const gmine_graph *graph, const char *const *options,
                                    gmine_expansion **expansion)
{
    CLEAR_OUT(expansion);
    gmine_context *context = graph ? graph->context : NULL;
    REQUIRE(context, expansion);
    option_values values;
    RETURN_IF_FAILED(options_read(context, SCOPE_EXPANSION, options, &values));
    RETURN_IF_FAILED(values.directed ? require_direction(graph) : GMINE_OK);
    RETURN_IF_FAILED(values.labels ? require_labels(graph) : GMINE_OK);
    RETURN_IF_FAILED(HOST_ALLOCATE(context, *expansion, 1));
    (*expansion)->graph = graph;
    (*expansion)->directed = values.directed;
    (*expansion)->program.by_labels = values.labels;
    return GMINE_OK;
}

void gmine_expansion_free(gmine_expansion *expansion)
{
    if (expansion) {
        host_free(expansion->ids);
        host_free(expansion);
    }
}

static gmine_status check_rule(const gmine_expansion *expansion, const gmine_rule *rule)
{
    gmine_context *context = expansion->graph->context;
    unsigned size = expansion->program.step_count;
    unsigned adjacent = rule->adjacent | rule->arc_from | rule->arc_to;
    unsigned named = adjacent | rule->not_adjacent | rule->above | rule->below;
    if (expansion->edge_steps > 1) {
        return REFUSE(context,
                      "a vertex step cannot follow two edge steps, since embeddings then differ in size");
    }
    if (size == MAX_PATTERN_SIZE) {
        return REFUSE(context, "an embedding has at most %d vertices", MAX_PATTERN_SIZE);
    }
    if (named >> size) {
        return REFUSE(context, "the rule names position %u, but the embedding has %u so far",
                      bit_width(named) - 1, size);
    }
    if (adjacent & rule->not_adjacent || rule->above & rule->below) {
        return REFUSE(context, "the rule contradicts itself at position %u",
                      lowest_one((adjacent & rule->not_adjacent) | (rule->above & rule->below)));
    }
    if (size && rule->not_adjacent + 1 == 1U << size) {
        return REFUSE(context, "the rule forbids every position, but embeddings are connected");
    }
    if ((rule->arc_from || rule->arc_to) && !expansion->directed) {
        return REFUSE(context, "a rule about arcs needs an expansion made with the option \"directed\"");
    }
    return rule->label ? require_labels(expansion->graph) : GMINE_OK;
}

static void add_step(gmine_expansion *expansion, expansion_step step)
{
    step.kind = expansion->program.step_count ? step.kind : STEP_START;
    step.directed = expansion->directed;
    expansion->program.steps[expansion->program.step_count++] = step;
}

gmine_status gmine_expansion_add_vertex(gmine_expansion *expansion, const gmine_rule *rule)
{
    static const gmine_rule no_demands = {0};
    REQUIRE(context_of_expansion(expansion), expansion);
    rule = rule ? rule : &no_demands;
    RETURN_IF_FAILED(check_rule(expansion, rule));
    const gmine_graph *graph = expansion->graph;
    uint32_t label = 0;
    if (rule->label && !name_find(&graph->label_names, graph->facts.label_count, rule->label, &label)) {
        context_tell(graph->context, GMINE_WARNING, "no vertex has the label '%.80s'", rule->label);
        label = graph->facts.label_count;
    }
    add_step(expansion, (expansion_step){
                            .kind = STEP_VERTEX,
                            .canonical = rule->canonical != 0,
                            .labelled = rule->label != NULL,
                            .label = label,
                            .adjacent = (uint8_t)(rule->adjacent | rule->arc_from | rule->arc_to),
                            .not_adjacent = (uint8_t)rule->not_adjacent,
                            .arc_from = (uint8_t)rule->arc_from,
                            .arc_to = (uint8_t)rule->arc_to,
                            .above = (uint8_t)rule->above,
                            .below = (uint8_t)rule->below,
                        });
    expansion->vertex_steps++;
    return GMINE_OK;
}

gmine_status gmine_expansion_add_edge(gmine_expansion *expansion)
{
    gmine_context *context = context_of_expansion(expansion);
    REQUIRE(context, expansion);
    if (expansion->vertex_steps &&
        expansion->program.steps[expansion->program.step_count - 1].kind == STEP_VERTEX) {
        return REFUSE(context, "an edge step cannot follow a vertex step other than the first");
    }
    if (expansion->program.step_count == MAX_LEVELS) {
        return REFUSE(context, "an embedding has at most %d edges", MAX_LEVELS - 1);
    }
    if (!expansion->program.step_count) {
        add_step(expansion, (expansion_step){.kind = STEP_START});
    }
    add_step(expansion, (expansion_step){.kind = STEP_EDGE, .canonical = true});
    expansion->edge_steps++;
    return GMINE_OK;
}

static gmine_status call_filter(void *opaque, const flat_rows *rows, const device_handles *handles)
{
    const user_filter *filter = opaque;
    gmine_batch batch = {rows->count,
                         rows->width,
                         rows->vertices,
                         rows->arcs,
                         filter->on_device ? handles->ids : filter->expansion->ids,
                         rows->valid};
    if (filter->on_device ? filter->on_device(filter->user, &batch, handles->stream)
                          : filter->on_host(filter->user, &batch)) {
        return SET_ERROR(filter->expansion->graph->context, GMINE_CANCELLED, "cancelled by a filter");
    }
    return GMINE_OK;
}

static gmine_status tabulate_ids(gmine_expansion *expansion)
{
    const gmine_graph *graph = expansion->graph;
    if (!expansion->ids && names_are_numbers(&graph->ids)) {
        RETURN_IF_FAILED(HOST_ALLOCATE(graph->context, expansion->ids, graph->facts.vertex_count));
        for (uint32_t vertex = 0; vertex < graph->facts.vertex_count; vertex++) {
            expansion->ids[vertex] = name_number(&graph->ids, graph->slots[vertex]);
        }
        expansion->program.ids = expansion->ids;
    }
    return GMINE_OK;
}

static gmine_status add_filter(user_filter filter)
{
    gmine_expansion *expansion = filter.expansion;
    expansion_program *program = &expansion->program;
    if (!program->step_count) {
        return REFUSE(expansion->graph->context, "a filter needs a step before it");
    }
    if (program->visitor_count == ARRAY_LENGTH(expansion->filters)) {
        return REFUSE(expansion->graph->context, "an expansion has at most %u filters",
                      program->visitor_count);
    }
    RETURN_IF_FAILED(tabulate_ids(expansion));
    user_filter *stored = &expansion->filters[program->visitor_count];
    *stored = filter;
    program->visitors[program->visitor_count++] =
        (batch_visitor){program->step_count - 1, filter.on_device != NULL, call_filter, stored};
    return GMINE_OK;
}

gmine_status gmine_expansion_add_filter(gmine_expansion *expansion, gmine_filter filter, void *user)
{
    REQUIRE(context_of_expansion(expansion), filter);
    return add_filter((user_filter){expansion, filter, NULL, user});
}

gmine_status gmine_expansion_add_device_filter(gmine_expansion *expansion, gmine_device_filter filter,
                                               void *user)
{
    REQUIRE(context_of_expansion(expansion), filter);
    return add_filter((user_filter){expansion, NULL, filter, user});
}
