cmake_minimum_required(VERSION 3.22)
project(gmine VERSION 0.1.0 DESCRIPTION "Exact graph pattern mining on GPUs and CPUs" LANGUAGES C)

option(GMINE_CUDA "Build the CUDA back end if a toolkit is found" ON)
option(GMINE_REQUIRE_CUDA "Fail, instead of building for the CPU alone, without a toolkit that suits" OFF)
option(GMINE_TESTS "Build the tests if cmocka is found" ${PROJECT_IS_TOP_LEVEL})
option(GMINE_REQUIRE_GPU "Fail the tests that need a GPU, instead of skipping them, where there is none" OFF)
option(GMINE_WERROR "Treat warnings as errors" OFF)
option(GMINE_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME gmine)

include(cmake/Toolchain.cmake)
include(cmake/Dependencies.cmake)
include(cmake/Layers.cmake)

gmine_layer(prims)
gmine_layer(prims/cuda USES prims)

gmine_layer(engine/runtime USES prims)
gmine_layer(engine/runtime/cluster USES engine/runtime)
gmine_layer(engine/runtime/cuda USES engine/runtime prims/cuda)
gmine_layer(engine/graph USES engine/runtime/cluster)
gmine_layer(engine/graph/cuda USES engine/graph engine/runtime/cuda)
gmine_layer(engine/pattern USES engine/runtime/cluster)

gmine_method(engine/packed)
gmine_method(engine/expand USES engine/packed)
gmine_method(engine/match)
gmine_method(engine/clique LIBRARIES gmine_gmp)
gmine_method(engine/conditioning)
gmine_method(engine/graphlet USES engine/clique engine/conditioning)
gmine_method(engine/typed USES engine/packed engine/clique)
gmine_method(engine/null)
gmine_method(engine/temporal)
gmine_method(engine/sample USES engine/packed engine/match)
gmine_layer(engine/substructure USES engine/graph engine/pattern)
gmine_layer(engine/equations USES engine/graphlet engine/match)
gmine_layer(engine/jobs USES engine/equations engine/expand engine/typed engine/sample engine/null
    engine/temporal LIBRARIES gmine_gmp)

gmine_layer(io USES engine/graph engine/pattern
    LIBRARIES gmine_archive gmine_expat gmine_iconv gmine_utf8proc gmine_yaml gmine_z)
gmine_layer(api USES engine/jobs engine/substructure io LIBRARIES gmine_gmp)
gmine_add_layers()
set_source_files_properties(api/contexts.c PROPERTIES COMPILE_DEFINITIONS GMINE_VERSION="${PROJECT_VERSION}")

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
