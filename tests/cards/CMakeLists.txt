# What happens with toolkits, drivers and cards other than the machine's own.

function(gmine_card_script name)
    add_test(NAME ${name} COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/${name}.sh)
    set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600
        ENVIRONMENT "GMINE_BUILD=${PROJECT_BINARY_DIR};CMAKE=${CMAKE_COMMAND};NVCC=${CMAKE_CUDA_COMPILER}")
endfunction()

gmine_card_script(toolkits)
gmine_test(pci_devices test_pci_devices.c)
if(NOT GMINE_HAS_CUDA)
    return()
endif()

gmine_test(bit_products test_bit_products.cpp)
target_compile_options(test_bit_products PRIVATE -Wno-unknown-pragmas)

add_library(gmine_mock_driver SHARED mock_driver.cpp)
target_link_libraries(gmine_mock_driver PRIVATE gmine_flags CUDA::toolkit)
target_include_directories(gmine_mock_driver PRIVATE ${PROJECT_SOURCE_DIR})
set_target_properties(gmine_mock_driver PROPERTIES OUTPUT_NAME cuda SOVERSION 1 CXX_VISIBILITY_PRESET default
    LIBRARY_OUTPUT_DIRECTORY mock)
gmine_card_script(old_driver)

# A working driver is beyond a mock, so this program replaces the runtime's calls too.
gmine_test(unusable_gpus test_unusable_gpus.cpp mock_runtime.cpp)
target_link_libraries(test_unusable_gpus PRIVATE gmine_mock_driver)
set(replaced cudaDriverGetVersion cudaGetDeviceCount cudaGetDeviceProperties cudaGetDeviceProperties_v2
    cudaLaunchKernel cudaMemGetInfo cudaSetDevice cudaStreamCreateWithFlags cudaStreamDestroy
    cudaStreamSynchronize pci_lists_nvidia_gpu)
list(TRANSFORM replaced PREPEND LINKER:--wrap=)
# The old kind of search path comes before LD_LIBRARY_PATH, which may hold a real driver.
target_link_options(test_unusable_gpus PRIVATE ${replaced} LINKER:--disable-new-dtags)
