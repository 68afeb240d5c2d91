find_path(CMOCKA_INCLUDE_DIR cmocka.h)
find_library(CMOCKA_LIBRARY cmocka)
if(NOT CMOCKA_INCLUDE_DIR OR NOT CMOCKA_LIBRARY)
    message(STATUS "gmine tests: not built, because cmocka was not found")
    return()
endif()

# Every layer in one archive, so that tests can reach what the library hides.
get_property(layers GLOBAL PROPERTY GMINE_LAYERS)
add_library(gmine_internals STATIC)
target_link_libraries(gmine_internals PUBLIC ${layers} ${CMOCKA_LIBRARY} m)
target_include_directories(gmine_internals SYSTEM PUBLIC ${CMOCKA_INCLUDE_DIR})

# gmine_test(NAME SOURCES...): one cmocka program. It exits with 77 when it had to skip everything.
function(gmine_test name)
    add_executable(test_${name} ${ARGN})
    target_link_libraries(test_${name} PRIVATE gmine_internals)
    add_test(NAME ${name} COMMAND test_${name})
    set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600)
endfunction()

# gmine_gpu_test(NAME COMMAND...): a test that exits with 77 where there is no GPU. They run one at a time,
# because processes that share a card wait for each other at every launch.
function(gmine_gpu_test name)
    add_test(NAME ${name} COMMAND ${ARGN})
    set_tests_properties(${name} PROPERTIES TIMEOUT 600 LABELS gpu RESOURCE_LOCK gpu)
    if(NOT GMINE_REQUIRE_GPU)
        set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77)
    endif()
endfunction()

add_test(NAME layers COMMAND ${CMAKE_COMMAND} -E env CMAKE=${CMAKE_COMMAND} bash ${CMAKE_CURRENT_SOURCE_DIR}/layers.sh)

add_subdirectory(cards)
add_subdirectory(engine)
add_subdirectory(fuzz)
add_subdirectory(io)
add_subdirectory(prims)

add_subdirectory(api)
add_subdirectory(apps)
add_subdirectory(interface)
