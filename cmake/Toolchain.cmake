# Compilers and the flags that all of gmine's own code gets, as the target gmine_flags.

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

set(GMINE_HAS_CUDA OFF)
if(GMINE_CUDA)
    include(CheckLanguage)
    check_language(CUDA)
    if(CMAKE_CUDA_COMPILER)
        # CMake would otherwise cache its own default, which is older than the kernels allow.
        if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
            set(CMAKE_CUDA_ARCHITECTURES "80-real;90" CACHE STRING "The GPU generations to build for")
        endif()
        enable_language(CXX)
        enable_language(CUDA)
        if(CMAKE_CUDA_COMPILER_VERSION VERSION_LESS 13.0)
            message(WARNING "The CUDA back end needs CUDA 13 or later; found ${CMAKE_CUDA_COMPILER_VERSION}")
        else()
            find_package(CUDAToolkit REQUIRED)
            # Host code of the CUDA back end is plain C++, which compiles several times faster.
            foreach(language IN ITEMS CXX CUDA)
                set(CMAKE_${language}_STANDARD 17)
                set(CMAKE_${language}_STANDARD_REQUIRED ON)
                set(CMAKE_${language}_VISIBILITY_PRESET hidden)
            endforeach()
            set(GMINE_HAS_CUDA ON)
        endif()
    endif()
endif()
if(GMINE_HAS_CUDA)
    message(STATUS "gmine back ends: CPU and CUDA (${CMAKE_CUDA_ARCHITECTURES})")
else()
    message(STATUS "gmine back ends: CPU only")
endif()

find_package(OpenMP REQUIRED COMPONENTS C)

add_library(gmine_flags INTERFACE)
target_compile_definitions(gmine_flags INTERFACE
    $<$<COMPILE_LANGUAGE:C>:_GNU_SOURCE> GMINE_HAS_CUDA=$<BOOL:${GMINE_HAS_CUDA}>)
target_compile_options(gmine_flags INTERFACE
    "$<$<COMPILE_LANGUAGE:C>:-Wall;-Wextra;-Wpedantic;-Wshadow;-Wconversion;-Wcast-qual;-Wstrict-prototypes>"
    "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wcast-qual>"
    "$<$<COMPILE_LANGUAGE:CUDA>:--extended-lambda;-Xcompiler=-Wall,-Wextra>")
if(GMINE_WERROR)
    target_compile_options(gmine_flags INTERFACE
        $<$<COMPILE_LANGUAGE:C,CXX>:-Werror> "$<$<COMPILE_LANGUAGE:CUDA>:-Werror=all-warnings;-Xcompiler=-Werror>")
endif()
if(GMINE_SANITIZE)
    target_compile_options(gmine_flags INTERFACE
        "$<$<COMPILE_LANGUAGE:C>:-fsanitize=address,undefined;-fno-sanitize-recover=all;-g>")
    target_link_options(gmine_flags INTERFACE -fsanitize=address,undefined)
endif()
