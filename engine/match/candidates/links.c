#include "engine/match/candidates/links.h"

static query_link *add_links(query_link *link, role_set others, uint32_t layer)
{
    FOR_EACH_ROLE (other, others) {
        *link++ = (query_link){layer, (uint16_t)other, true};
    }
    return link;
}

void query_links(const query_graph *query, query_link *links, uint32_t *starts)
{
    query_link *link = links;
    for (unsigned v = 0; v < query->size; v++) {
        role_set others = query->induced ? first_roles(query->size) & ~role_bit(v) : 0;
        role_set forbidden[2] = {others, query->directed ? others : 0};
        starts[v] = (uint32_t)(link - links);
        for (const query_edge *edge = query->edges; edge < query->edges + query->edge_count; edge++) {
            if (edge->from != v && edge->to != v) {
                continue;
            }
            unsigned other = edge->from == v ? edge->to : edge->from;
            bool backward = query->directed && edge->from == v;
            if (edge->forbidden) {
                forbidden[backward] |= role_bit(other);
            } else {
                forbidden[backward] &= ~role_bit(other);
                *link++ = (query_link){layer_of(edge->label, backward), (uint16_t)other, false};
            }
        }
        link = add_links(link, forbidden[0], layer_of(ANY_LABEL, false));
        link = add_links(link, forbidden[1], layer_of(ANY_LABEL, true));
    }
    starts[query->size] = (uint32_t)(link - links);
}
