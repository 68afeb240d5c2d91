# Runs while a wheel is installed, and gives LIBRARY a copy of the libgomp at OPENMP beside it.
#
# PyTorch brings a libgomp of its own, often an older one, and loads it for the whole process. It would then
# stand in for any other of the same name, and its functions for any of the same names. So the copy gets new
# names for both.
cmake_path(GET LIBRARY PARENT_PATH folder)
set(name libgomp-gmine.so.1)
set(copy ${folder}/${name})
set(renamings ${folder}/renamings.txt)

file(REAL_PATH ${OPENMP} original)
file(COPY_FILE ${original} ${copy})
file(CHMOD ${copy} PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ WORLD_READ)

execute_process(COMMAND ${NM} --dynamic --defined-only ${copy} OUTPUT_VARIABLE listing COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL " [TW] [A-Za-z0-9_]+" functions "${listing}")
list(REMOVE_DUPLICATES functions)
list(TRANSFORM functions REPLACE " . (.+)" "\\1 gmine_\\1\n")
file(WRITE ${renamings} ${functions})

function(patch)
    execute_process(COMMAND ${PATCHELF} ${ARGN} COMMAND_ERROR_IS_FATAL ANY)
endfunction()

patch(--rename-dynamic-symbols ${renamings} ${copy} ${LIBRARY})
patch(--set-soname ${name} ${copy})
patch(--replace-needed libgomp.so.1 ${name} ${LIBRARY})
file(REMOVE ${renamings})
