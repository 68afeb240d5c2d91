/* Stands in for the CUDA back end in a build without a toolkit. */
#include "engine/runtime/device_choice.h"

#if !GMINE_HAS_CUDA
static const char reason[] = "this gmine was built without CUDA";

static gmine_status refuse(gmine_context *context)
{
    return SET_ERROR(context, GMINE_ERROR_DEVICE, "no GPU: %s", reason);
}

int cuda_list_devices(device_description *devices, int capacity, char why_none[MESSAGE_SIZE])
{
    (void)devices, (void)capacity;
    (void)snprintf(why_none, MESSAGE_SIZE, "%s", reason);
    return 0;
}

gmine_status cuda_begin_start(gmine_context *context, int index)
{
    return cuda_start(context, index);
}

gmine_status cuda_start(gmine_context *context, int index)
{
    (void)index;
    return refuse(context);
}

gmine_status cuda_build_graph(gmine_graph *graph, const edge_list *edges)
{
    (void)edges;
    return refuse(graph->context);
}

gmine_status cuda_upload_graph(gmine_graph *graph)
{
    return refuse(graph->context);
}

void cuda_free_graph(struct cuda_graph *graph)
{
    (void)graph;
}

cuda_graph_state cuda_state_of(const struct cuda_graph *graph)
{
    (void)graph;
    return (cuda_graph_state){0};
}
#endif
