# The libraries that gmine is built on, each as a target.

find_package(Threads REQUIRED)
find_package(ZLIB REQUIRED)

# gmine_find_library(NAME HEADER LIBRARY...) makes the target gmine_name, and sets NAME_LIBRARY.
function(gmine_find_library name header)
    find_path(${name}_INCLUDE_DIR ${header} REQUIRED)
    find_library(${name}_LIBRARY NAMES ${ARGN} REQUIRED)
    string(TOLOWER gmine_${name} target)
    add_library(${target} INTERFACE)
    target_include_directories(${target} SYSTEM INTERFACE ${${name}_INCLUDE_DIR})
    target_link_libraries(${target} INTERFACE ${${name}_LIBRARY})
endfunction()

gmine_find_library(GMP gmp.h gmp)
# The archive is preferred, so that the library does not need libyaml at run time.
gmine_find_library(YAML yaml.h libyaml.a yaml)

# What every layer of the library is compiled with.
add_library(gmine_internal_flags INTERFACE)
target_include_directories(gmine_internal_flags INTERFACE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(gmine_internal_flags INTERFACE
    gmine_flags OpenMP::OpenMP_C Threads::Threads $<$<BOOL:${GMINE_HAS_CUDA}>:CUDA::cudart_static>)
