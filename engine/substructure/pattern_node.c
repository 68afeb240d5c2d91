#include "engine/substructure/pattern_node.h"

#include "engine/runtime/host_memory.h"

/* What a thread keeps of one class. */
enum { MOST_CACHED_NODES = 32, MOST_CACHED_OCCURRENCES = 1 << 16 };

static void push_spare(spare_nodes *spares, pattern_node *node)
{
    node->parent = spares->first;
    spares->first = node;
    spares->count++;
}

static pattern_node *pop_spare(spare_nodes *spares)
{
    pattern_node *node = spares->first;
    if (node) {
        spares->first = node->parent;
        spares->count--;
    }
    return node;
}

static void keep_spare(node_cache *cache, pattern_node *node)
{
    spare_nodes *own = &cache->spares[node->size_class];
    if (own->count < min_u64(MOST_CACHED_NODES, (uint64_t)MOST_CACHED_OCCURRENCES >> 2 * node->size_class)) {
        push_spare(own, node);
        return;
    }
    pthread_mutex_lock(&cache->pool->lock);
    push_spare(&cache->pool->spares[node->size_class], node);
    pthread_mutex_unlock(&cache->pool->lock);
}

static pattern_node *find_spare(node_cache *cache, uint32_t size_class)
{
    pattern_node *node = pop_spare(&cache->spares[size_class]);
    if (!node) {
        pthread_mutex_lock(&cache->pool->lock);
        node = pop_spare(&cache->pool->spares[size_class]);
        pthread_mutex_unlock(&cache->pool->lock);
    }
    return node;
}

gmine_status node_create(node_cache *cache, uint32_t occurrence_count, pattern_node **node)
{
    gmine_context *context = cache->pool->context;
    uint32_t size_class = (bit_width(occurrence_count) + 1) / 2;
    pattern_node *made = find_spare(cache, size_class);
    RETURN_IF_FAILED(made ? GMINE_OK : HOST_ALLOCATE(context, made, 1));
    made->parent = NULL;
    made->holders = 1;
    made->leg_count = 0;
    made->size_class = size_class;
    gmine_status status = HOST_GROW(context, made->states, made->state_capacity, occurrence_count);
    if (status != GMINE_OK) {
        keep_spare(cache, made);
    }
    *node = status == GMINE_OK ? made : NULL;
    return status;
}

void node_hold(pattern_node *node)
{
    __atomic_add_fetch(&node->holders, 1, __ATOMIC_RELAXED);
}

void node_release(node_cache *cache, pattern_node *node)
{
    while (node && !__atomic_sub_fetch(&node->holders, 1, __ATOMIC_ACQ_REL)) {
        pattern_node *parent = node->parent;
        keep_spare(cache, node);
        node = parent;
    }
}

static void free_spares(spare_nodes spares[NODE_SIZE_CLASSES])
{
    for (unsigned size_class = 0; size_class < NODE_SIZE_CLASSES; size_class++) {
        while (spares[size_class].count) {
            pattern_node *node = pop_spare(&spares[size_class]);
            host_free(node->states);
            host_free(node->legs);
            host_free(node->occurrences);
            host_free(node);
        }
    }
}

void node_cache_free(node_cache *cache)
{
    free_spares(cache->spares);
}

void node_pool_free(node_pool *pool)
{
    free_spares(pool->spares);
}
