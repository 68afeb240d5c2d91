gmine_layer(prims)
if(GMINE_HAS_CUDA)
    gmine_layer(cuda_prims SOURCES device_algorithms.cu USES gmine_prims CUDA::cudart_static)
endif()
