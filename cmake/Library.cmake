# libgmine, shared and static, from the layers; and the rules that install it.
#
# The layers and the archives that they need are first linked into one object in which only gmine_* stays
# global. Neither library can then clash with a user's own names, libyaml or CUDA runtime.

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

# What the library needs at run time, as the linker names it.
set(system_libraries ${GMINE_SYSTEM_NAMES} m pthread)
set(archives ${GMINE_EMBEDDED_ARCHIVES})
if(GMINE_HAS_CUDA)
    list(APPEND archives $<TARGET_FILE:CUDA::cudart_static>)
    list(APPEND system_libraries stdc++ dl rt)
    # objcopy cannot make a "unique" symbol local.
    target_compile_options(gmine_flags INTERFACE
        $<$<COMPILE_LANG_AND_ID:CXX,GNU>:-fno-gnu-unique> $<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-fno-gnu-unique>)
endif()
list(REMOVE_DUPLICATES system_libraries)

get_property(layers GLOBAL PROPERTY GMINE_LAYERS)
list(TRANSFORM layers REPLACE ".+" "$<TARGET_OBJECTS:\\0>" OUTPUT_VARIABLE objects)
set(whole ${PROJECT_BINARY_DIR}/libgmine.o)
# Section groups are dissolved, or the user's linker could drop ours for a namesake that we can no longer see.
# That needs GNU's linker, and beside clang CMake prefers LLVM's.
if(CMAKE_LINKER MATCHES "lld[^/]*$")
    find_program(joining_linker ld.bfd REQUIRED NO_CACHE)
else()
    set(joining_linker ${CMAKE_LINKER})
endif()
add_custom_command(OUTPUT ${whole}
    COMMAND ${joining_linker} -r -d --force-group-allocation -o ${whole}.all ${objects} ${archives}
    COMMAND ${CMAKE_OBJCOPY} --wildcard --keep-global-symbol=gmine_* --localize-hidden ${whole}.all ${whole}
    COMMAND ${CMAKE_COMMAND} -E rm ${whole}.all
    DEPENDS ${layers} ${objects}
    COMMENT "Joining the layers of libgmine"
    COMMAND_EXPAND_LISTS VERBATIM)
add_custom_target(gmine_whole DEPENDS ${whole})
add_dependencies(gmine_whole gmine_includes)

set(system_folders)
foreach(library IN LISTS GMINE_SYSTEM_FILES)
    cmake_path(GET library PARENT_PATH folder)
    list(APPEND system_folders $<BUILD_INTERFACE:${folder}>)
endforeach()

foreach(kind IN ITEMS shared static)
    string(TOUPPER ${kind} type)
    add_library(gmine_${kind} ${type} ${whole})
    add_library(gmine::${kind} ALIAS gmine_${kind})
    add_dependencies(gmine_${kind} gmine_whole)
    set_target_properties(gmine_${kind} PROPERTIES OUTPUT_NAME gmine EXPORT_NAME ${kind} LINKER_LANGUAGE C)
    target_include_directories(gmine_${kind} INTERFACE
        $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
    target_link_libraries(gmine_${kind} PRIVATE ${system_libraries})
    if(GMINE_SANITIZE)
        target_link_options(gmine_${kind} PUBLIC -fsanitize=address,undefined)
    endif()
endforeach()
add_library(gmine::gmine ALIAS gmine_shared)
set_target_properties(gmine_shared PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
target_link_options(gmine_shared PRIVATE LINKER:--no-undefined)
target_link_directories(gmine_shared PRIVATE ${system_folders})
target_link_directories(gmine_static INTERFACE ${system_folders})

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/gmine)
install(TARGETS gmine_shared gmine_static EXPORT gmine)
install(DIRECTORY include/gmine TYPE INCLUDE)
install(EXPORT gmine NAMESPACE gmine:: FILE gmineTargets.cmake DESTINATION ${package_folder})
write_basic_package_version_file(gmineConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES cmake/gmineConfig.cmake ${PROJECT_BINARY_DIR}/gmineConfigVersion.cmake DESTINATION ${package_folder})

# Paths are relative to the file itself, so that `cmake --install --prefix` and moving the tree both work.
file(RELATIVE_PATH pkgconfig_to_prefix ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_PREFIX})
file(RELATIVE_PATH prefix_to_libraries ${CMAKE_INSTALL_PREFIX} ${CMAKE_INSTALL_FULL_LIBDIR})
file(RELATIVE_PATH prefix_to_headers ${CMAKE_INSTALL_PREFIX} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
string(REGEX REPLACE "/$" "" pkgconfig_to_prefix ${pkgconfig_to_prefix})
list(JOIN system_libraries " -l" system_flags)
configure_file(cmake/gmine.pc.in gmine.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/gmine.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
