# This folder also builds by itself, against an installed gmine:
#
#   cmake -S . -B build -DCMAKE_PREFIX_PATH=PREFIX && cmake --build build --parallel
cmake_minimum_required(VERSION 3.22)
project(gmine_examples LANGUAGES C)

if(NOT TARGET gmine::gmine)
    find_package(gmine REQUIRED)
endif()

foreach(example IN ITEMS cliques clustering)
    add_executable(${example} ${example}.c)
    target_link_libraries(${example} PRIVATE gmine::gmine)
endforeach()

# By itself, this folder builds the CUDA example with -DGMINE_HAS_CUDA=ON.
if(GMINE_HAS_CUDA)
    enable_language(CUDA)
    add_executable(close_ids close_ids.cu)
    target_link_libraries(close_ids PRIVATE gmine::gmine)
endif()
