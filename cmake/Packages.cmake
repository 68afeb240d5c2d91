# The target `package`: a tarball of everything, and .deb files. The component `mpi` is a .deb of its own,
# so that the main one does not need MPI.

set(CPACK_GENERATOR TGZ)
# Without these two, a .deb could not say what it depends on.
find_program(GMINE_DPKG_SHLIBDEPS dpkg-shlibdeps)
find_program(GMINE_FILE_PROGRAM file)
if(GMINE_DPKG_SHLIBDEPS AND GMINE_FILE_PROGRAM)
    list(APPEND CPACK_GENERATOR DEB)
endif()

set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
set(CPACK_PACKAGE_FILE_NAME gmine-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_CONTACT "The gmine maintainers" CACHE STRING "The maintainer that a .deb names")
set(CPACK_STRIP_FILES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)

set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)

set(CPACK_DEBIAN_GMINE_PACKAGE_NAME gmine)
set(CPACK_DEBIAN_GMINE_DESCRIPTION "The command, and the C library with its headers.")
# Only a program that links the static library needs these.
set(CPACK_DEBIAN_GMINE_PACKAGE_SUGGESTS "libarchive-dev, libexpat1-dev, libgmp-dev, zlib1g-dev")

set(CPACK_DEBIAN_MPI_PACKAGE_NAME gmine-mpi)
set(CPACK_DEBIAN_MPI_DESCRIPTION "The command for several GPUs or machines, to run under mpirun.")
set(CPACK_DEBIAN_MPI_PACKAGE_DEPENDS "gmine (= ${PROJECT_VERSION})")
set(CPACK_DEBIAN_MPI_PACKAGE_RECOMMENDS mpi-default-bin)

include(CPack)
