# gmine_layer(NAME [ALL_SOURCES | SOURCES ...] [USES ...] [USES_PRIVATELY ...])
#
# Makes the current folder the target gmine_NAME. A layer sees the headers of the layers that it uses and
# of no others, so an include that points the wrong way does not compile. The global property
# GMINE_LAYERS lists the layers whose objects make up the library.
function(gmine_layer name)
    cmake_parse_arguments(PARSE_ARGV 1 LAYER "ALL_SOURCES" "" "SOURCES;USES;USES_PRIVATELY")
    set(target gmine_${name})
    if(LAYER_ALL_SOURCES)
        file(GLOB LAYER_SOURCES CONFIGURE_DEPENDS *.c *.cu)
    endif()
    if(LAYER_SOURCES)
        add_library(${target} OBJECT ${LAYER_SOURCES})
        target_include_directories(${target} PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
        target_link_libraries(${target} PUBLIC gmine_flags ${LAYER_USES} PRIVATE ${LAYER_USES_PRIVATELY})
        set_property(GLOBAL APPEND PROPERTY GMINE_LAYERS ${target})
    else()
        add_library(${target} INTERFACE)
        target_include_directories(${target} INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})
        target_link_libraries(${target} INTERFACE gmine_flags ${LAYER_USES})
    endif()
endfunction()
