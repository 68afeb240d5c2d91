# What a wheel holds beside the Python files. pyproject.toml installs only this component.

# A wheel would store each versioned link as a full copy.
set_property(TARGET gmine_shared PROPERTY VERSION)
set_property(TARGET gmine_shared PROPERTY SOVERSION)
install(TARGETS gmine_shared LIBRARY DESTINATION gmine COMPONENT python)
install(TARGETS gmine_cli RUNTIME DESTINATION ${SKBUILD_SCRIPTS_DIR} COMPONENT python)

# scripts/wheel names a folder with the licences of the libraries that it adds.
if(GMINE_LICENCES)
    install(DIRECTORY ${GMINE_LICENCES}/ DESTINATION gmine/licences COMPONENT python)
endif()
