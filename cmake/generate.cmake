# Runs the generator while configuring, so that the table alone decides which files there are. A change to the table
# or to a hand-written header configures again.

find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)
set(SHEAF_GENERATED ${PROJECT_BINARY_DIR}/generated)

file(GLOB_RECURSE generator CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/api/*.py)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${generator})
execute_process(COMMAND ${Python3_EXECUTABLE} -B -m api ${SHEAF_GENERATED}
                WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} COMMAND_ERROR_IS_FATAL ANY)

# The public headers include each other by relative paths, so all kinds must share a folder.
foreach(root ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/compiler ${SHEAF_GENERATED})
  file(GLOB_RECURSE headers RELATIVE ${root} ${root}/include/*.h)
  foreach(header IN LISTS headers)
    configure_file(${root}/${header} ${PROJECT_BINARY_DIR}/${header} COPYONLY)
  endforeach()
endforeach()
