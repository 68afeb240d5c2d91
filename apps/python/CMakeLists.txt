# What a wheel holds beside the Python files. pyproject.toml installs only this component.

# A wheel would store each versioned link as a full copy.
set_property(TARGET gmine_shared PROPERTY VERSION)
set_property(TARGET gmine_shared PROPERTY SOVERSION)
install(TARGETS gmine_shared LIBRARY DESTINATION gmine COMPONENT python)
install(TARGETS gmine_cli RUNTIME DESTINATION ${SKBUILD_SCRIPTS_DIR} COMPONENT python)

find_program(GMINE_PATCHELF patchelf)
if(GMINE_PATCHELF)
    execute_process(COMMAND ${GMINE_PATCHELF} --help OUTPUT_VARIABLE abilities ERROR_VARIABLE abilities)
endif()
if(OpenMP_gomp_LIBRARY AND abilities MATCHES "rename-dynamic-symbols")
    set_property(TARGET gmine_shared APPEND PROPERTY INSTALL_RPATH "$ORIGIN")
    install(CODE "
        set(LIBRARY \"\$ENV{DESTDIR}\${CMAKE_INSTALL_PREFIX}/gmine/$<TARGET_FILE_NAME:gmine_shared>\")
        set(OPENMP [[${OpenMP_gomp_LIBRARY}]])
        set(NM [[${CMAKE_NM}]])
        set(PATCHELF [[${GMINE_PATCHELF}]])
        include([[${PROJECT_SOURCE_DIR}/cmake/PrivateOpenMP.cmake]])" COMPONENT python)
elseif(OpenMP_gomp_LIBRARY)
    message(WARNING "Without patchelf 0.18 the package uses the system's libgomp, and may not load after PyTorch")
endif()

# scripts/wheel names a folder with the licences of the libraries that it adds.
if(GMINE_LICENCES)
    install(DIRECTORY ${GMINE_LICENCES}/ DESTINATION gmine/licences COMPONENT python)
endif()
