# This folder also builds by itself, against an installed gmine:
#
#   cmake -S . -B build -DCMAKE_PREFIX_PATH=PREFIX && cmake --build build
cmake_minimum_required(VERSION 3.22)
project(gmine_examples LANGUAGES C)

if(NOT TARGET gmine::gmine)
    find_package(gmine REQUIRED)
endif()

add_executable(clustering clustering.c)
target_link_libraries(clustering PRIVATE gmine::gmine)
