# sheaf_hip_objects(VARIABLE FOLDER SOURCES file... OPTIONS option...)
# Compiles the sources with this build's own hipcc, into a subfolder, and sets the variable to the objects.
function(sheaf_hip_objects variable folder)
  cmake_parse_arguments(PARSE_ARGV 2 hip "" "" "SOURCES;OPTIONS")
  if(SHEAF_SANITIZE)
    list(APPEND hip_OPTIONS -g1 -fsanitize=${SHEAF_SANITIZE} -fno-sanitize-recover=all)
  endif()
  file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/${folder})
  set(objects "")
  foreach(source IN LISTS hip_SOURCES)
    cmake_path(GET source STEM name)
    set(object ${CMAKE_CURRENT_BINARY_DIR}/${folder}/${name}.o)
    add_custom_command(OUTPUT ${object} DEPENDS hipcc ${source} DEPFILE ${object}.d VERBATIM
                       COMMAND hipcc -std=c++17 ${hip_OPTIONS} -MD -MF ${object}.d -c
                               ${CMAKE_CURRENT_SOURCE_DIR}/${source} -o ${object})
    list(APPEND objects ${object})
  endforeach()
  set(${variable} ${objects} PARENT_SCOPE)
endfunction()
