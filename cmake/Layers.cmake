# gmine_layer(FOLDER [USES FOLDER...] [LIBRARIES TARGET...])
#
# A layer is a folder, with those of its subfolders that are not layers themselves. Its files may include
# headers of the layers that it uses, directly or through others, and the build fails on any other include.
# A layer can only use those declared before it, so includes cannot run in a circle.
#
# Files in a folder named cuda are compiled only with a toolkit. gmine_add_layers() makes the targets, and
# lists those whose objects make up the library in the global property GMINE_LAYERS.
function(gmine_layer folder)
    cmake_parse_arguments(PARSE_ARGV 1 LAYER "" "" "USES;LIBRARIES")
    get_property(declared GLOBAL PROPERTY GMINE_LAYER_FOLDERS)
    set(visible ${folder})
    foreach(used IN LISTS LAYER_USES)
        if(NOT used IN_LIST declared)
            message(FATAL_ERROR "The layer ${folder} uses ${used}, which must be declared before it")
        endif()
        get_property(through GLOBAL PROPERTY GMINE_VISIBLE_${used})
        list(APPEND visible ${through})
    endforeach()
    list(REMOVE_DUPLICATES visible)
    set_property(GLOBAL PROPERTY GMINE_VISIBLE_${folder} ${visible})
    set_property(GLOBAL PROPERTY GMINE_LIBRARIES_${folder} ${LAYER_LIBRARIES})
    set_property(GLOBAL APPEND PROPERTY GMINE_LAYER_FOLDERS ${folder})
endfunction()

# A method is three layers, so that neither its shared logic nor one back end can see into the other.
function(gmine_method folder)
    cmake_parse_arguments(PARSE_ARGV 1 METHOD "" "" "USES;LIBRARIES")
    gmine_layer(${folder} USES engine/graph engine/pattern ${METHOD_USES} LIBRARIES ${METHOD_LIBRARIES})
    gmine_layer(${folder}/cpu USES ${folder})
    gmine_layer(${folder}/cuda USES ${folder} engine/graph/cuda)
endfunction()

function(gmine_add_layers)
    get_property(folders GLOBAL PROPERTY GMINE_LAYER_FOLDERS)
    set(stamps)
    foreach(folder IN LISTS folders)
        file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
            ${folder}/*.c ${folder}/*.h ${folder}/*.cpp ${folder}/*.cu ${folder}/*.cuh)
        foreach(other IN LISTS folders)
            if(other MATCHES "^${folder}/")
                list(FILTER files EXCLUDE REGEX "^${other}/")
            endif()
        endforeach()
        string(REPLACE "/" "_" name ${folder})

        get_property(visible GLOBAL PROPERTY GMINE_VISIBLE_${folder})
        set(stamp ${PROJECT_BINARY_DIR}/CMakeFiles/${name}.includes)
        add_custom_command(OUTPUT ${stamp}
            COMMAND ${CMAKE_COMMAND} "-DLAYERS=${folders}" "-DVISIBLE=${visible}" "-DFILES=${files}"
                -P cmake/CheckIncludes.cmake
            COMMAND ${CMAKE_COMMAND} -E touch ${stamp}
            DEPENDS ${files} CMakeLists.txt
            WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
            COMMENT "Checking the includes of ${folder}"
            VERBATIM)
        list(APPEND stamps ${stamp})

        list(FILTER files EXCLUDE REGEX "h$")
        if(NOT GMINE_HAS_CUDA)
            list(FILTER files EXCLUDE REGEX "/cuda/")
        endif()
        if(files)
            get_property(libraries GLOBAL PROPERTY GMINE_LIBRARIES_${folder})
            add_library(gmine_${name} OBJECT ${files})
            target_link_libraries(gmine_${name} PUBLIC gmine_internal_flags ${libraries})
            set_property(GLOBAL APPEND PROPERTY GMINE_LAYERS gmine_${name})
        endif()
    endforeach()
    add_custom_target(gmine_includes DEPENDS ${stamps})
endfunction()
