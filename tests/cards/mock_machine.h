/* The machine that mock_driver.cpp and mock_runtime.cpp pretend to be. */
#pragma once

#include <cuda_runtime_api.h>

struct mock_machine {
    bool has_pci_gpu = true;
    int driver_version = CUDART_VERSION;
    cudaError_t counting = cudaSuccess;
    int capability = 90;
    cudaError_t launching = cudaSuccess;
    bool forbids_host_pages = false;

    int launches = 0;
    int contexts_created = 0;
    int held = 0; /* Contexts, address ranges, pages and mappings. */
};

extern mock_machine machine;
