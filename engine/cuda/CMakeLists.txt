if(NOT GMINE_HAS_CUDA)
    gmine_layer(cuda SOURCES absent.c USES gmine_backend)
    return()
endif()

gmine_layer(cuda
    SOURCES
        build.cu
        dense_core.cu
        device.cu
        device_memory.cu
        four_cycles.cu
        graph.cu
        neighbourhood_classes.cu
        operators.cu
        rank_tiles.cu
        root_classes.cu
        split_mapping.cu
        tasks.cu
        transfer.cu
        triangles.cu
    USES gmine_backend gmine_cuda_prims Threads::Threads)
