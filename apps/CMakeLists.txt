add_subdirectory(cli)
if(PROJECT_IS_TOP_LEVEL)
    add_subdirectory(examples)
endif()
