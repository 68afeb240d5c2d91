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
set(why_no_cuda "")
if(GMINE_CUDA)
    include(cmake/CudaCompiler.cmake)
    gmine_choose_cuda()
else()
    set(why_no_cuda "GMINE_CUDA is off")
endif()
if(NOT why_no_cuda)
    enable_language(CXX)
    enable_language(CUDA)
    find_package(CUDAToolkit REQUIRED)
    # Host code of the CUDA back end is plain C++, which compiles several times faster.
    foreach(language IN ITEMS CXX CUDA)
        set(CMAKE_${language}_STANDARD 17)
        set(CMAKE_${language}_STANDARD_REQUIRED ON)
        set(CMAKE_${language}_VISIBILITY_PRESET hidden)
    endforeach()
    set(GMINE_HAS_CUDA ON)
    message(STATUS "gmine back ends: CPU and CUDA ${CUDAToolkit_VERSION} (${CMAKE_CUDA_ARCHITECTURES})")
elseif(GMINE_REQUIRE_CUDA)
    message(FATAL_ERROR "GMINE_REQUIRE_CUDA is on, but ${why_no_cuda}")
elseif(found_nvcc)
    message(WARNING "gmine back ends: CPU only, since ${why_no_cuda}")
else()
    message(STATUS "gmine back ends: CPU only, since ${why_no_cuda}")
endif()

find_package(OpenMP REQUIRED COMPONENTS C)

add_library(gmine_flags INTERFACE)
target_compile_definitions(gmine_flags INTERFACE
    $<$<COMPILE_LANGUAGE:C>:_GNU_SOURCE> GMINE_HAS_CUDA=$<BOOL:${GMINE_HAS_CUDA}>)
target_compile_options(gmine_flags INTERFACE
    "$<$<COMPILE_LANGUAGE:C>:-Wall;-Wextra;-Wpedantic;-Wshadow;-Wconversion;-Wcast-qual;-Wstrict-prototypes>"
    "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wcast-qual>"
    "$<$<COMPILE_LANGUAGE:CUDA>:--extended-lambda;-Xcompiler=-Wall,-Wextra>")
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
    # GCC 13 may move a value through an MMX register and not release it, which spoils the thread's next long double.
    target_compile_options(gmine_flags INTERFACE
        $<$<COMPILE_LANGUAGE:C,CXX>:-mno-mmx> $<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-mno-mmx>)
endif()
if(GMINE_WERROR)
    target_compile_options(gmine_flags INTERFACE
        $<$<COMPILE_LANGUAGE:C,CXX>:-Werror> "$<$<COMPILE_LANGUAGE:CUDA>:-Werror=all-warnings;-Xcompiler=-Werror>")
endif()
if(GMINE_SANITIZE)
    target_compile_definitions(gmine_flags INTERFACE GMINE_SANITIZE)
    target_compile_options(gmine_flags INTERFACE
        "$<$<COMPILE_LANGUAGE:C>:-fsanitize=address,undefined;-fno-sanitize-recover=all;-g>")
    target_link_options(gmine_flags INTERFACE -fsanitize=address,undefined)
endif()
