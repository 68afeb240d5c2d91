# The manual page and the bash completion, from the list of commands and the table of options.
add_executable(gmine_describe describe.c ../cli/commands.c)
target_include_directories(gmine_describe PRIVATE ../cli)
target_link_libraries(gmine_describe PRIVATE gmine::static gmine_flags)

set(manual ${PROJECT_BINARY_DIR}/gmine.1)
set(completion ${PROJECT_BINARY_DIR}/gmine.bash)
add_custom_command(OUTPUT ${manual} ${completion}
    COMMAND gmine_describe manual > ${manual}
    COMMAND ${CMAKE_COMMAND} -E copy ${CMAKE_CURRENT_SOURCE_DIR}/completion.sh ${completion}
    COMMAND gmine_describe completion >> ${completion}
    DEPENDS gmine_describe completion.sh
    COMMENT "Writing the manual page and the bash completion"
    VERBATIM)
add_custom_target(gmine_manual ALL DEPENDS ${manual} ${completion})

install(FILES ${manual} DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${completion} DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME gmine)
