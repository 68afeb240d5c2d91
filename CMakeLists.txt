cmake_minimum_required(VERSION 3.22)
project(gmine VERSION 0.1.0 DESCRIPTION "Exact graph pattern mining on GPUs and CPUs" LANGUAGES C)

option(GMINE_CUDA "Build the CUDA back end if a toolkit is found" ON)
option(GMINE_TESTS "Build the tests if cmocka is found" ${PROJECT_IS_TOP_LEVEL})
option(GMINE_WERROR "Treat warnings as errors" OFF)
option(GMINE_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME gmine)

include(cmake/Toolchain.cmake)
include(cmake/Layers.cmake)

add_subdirectory(prims)
add_subdirectory(engine)
add_subdirectory(io)
add_subdirectory(api)
include(cmake/Library.cmake)
add_subdirectory(apps)
add_subdirectory(datasets)
if(PROJECT_IS_TOP_LEVEL AND NOT SKBUILD)
    include(cmake/Packages.cmake)
endif()

if(GMINE_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
