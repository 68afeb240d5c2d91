add_executable(list_options list_options.c)
target_link_libraries(list_options PRIVATE gmine::static gmine_flags)

add_test(NAME interface COMMAND sh -c "command -v python3 || exit 77; exec python3 \"$@\"" sh
    ${CMAKE_CURRENT_SOURCE_DIR}/check.py ${PROJECT_BINARY_DIR})
set_tests_properties(interface PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600)
