# The libraries that gmine is built on, each as a target.

find_package(Threads REQUIRED)

# gmine_find_library(NAME HEADER [EMBED]) makes the target gmine_NAME. With EMBED a static archive is preferred,
# and becomes part of libgmine, which then does not need that library at run time.
function(gmine_find_library name header)
    string(TOUPPER ${name} upper)
    if("EMBED" IN_LIST ARGN)
        set(archive lib${name}.a)
    endif()
    find_path(${upper}_INCLUDE_DIR ${header} REQUIRED)
    find_library(${upper}_LIBRARY NAMES ${archive} ${name} REQUIRED)
    add_library(gmine_${name} INTERFACE)
    target_include_directories(gmine_${name} SYSTEM INTERFACE ${${upper}_INCLUDE_DIR})
    target_link_libraries(gmine_${name} INTERFACE ${${upper}_LIBRARY})
    if(archive AND ${upper}_LIBRARY MATCHES "\\.a$")
        set(GMINE_EMBEDDED_ARCHIVES ${GMINE_EMBEDDED_ARCHIVES} ${${upper}_LIBRARY} PARENT_SCOPE)
    else()
        set(GMINE_SYSTEM_NAMES ${GMINE_SYSTEM_NAMES} ${name} PARENT_SCOPE)
        set(GMINE_SYSTEM_FILES ${GMINE_SYSTEM_FILES} ${${upper}_LIBRARY} PARENT_SCOPE)
    endif()
endfunction()

gmine_find_library(gmp gmp.h)
gmine_find_library(z zlib.h)
gmine_find_library(archive archive.h)
gmine_find_library(expat expat.h)
gmine_find_library(utf8proc utf8proc.h EMBED)
gmine_find_library(yaml yaml.h EMBED)

# glibc has iconv built in. Where GNU's library lies among the others, as in conda, its header hides glibc's.
find_library(ICONV_LIBRARY iconv)
if(ICONV_LIBRARY)
    gmine_find_library(iconv iconv.h)
else()
    add_library(gmine_iconv INTERFACE)
endif()

# What every layer of the library is compiled with.
add_library(gmine_internal_flags INTERFACE)
target_include_directories(gmine_internal_flags INTERFACE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(gmine_internal_flags INTERFACE
    gmine_flags Threads::Threads $<$<BOOL:${GMINE_HAS_CUDA}>:CUDA::cudart_static>)
