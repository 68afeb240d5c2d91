# Gives gmine::shared, gmine::static, and gmine::gmine, which is the shared library unless
# gmine_USE_STATIC_LIBS is set.
include(${CMAKE_CURRENT_LIST_DIR}/gmineTargets.cmake)

if(NOT TARGET gmine::gmine)
    add_library(gmine::gmine INTERFACE IMPORTED)
    if(gmine_USE_STATIC_LIBS)
        target_link_libraries(gmine::gmine INTERFACE gmine::static)
    else()
        target_link_libraries(gmine::gmine INTERFACE gmine::shared)
    endif()
endif()
