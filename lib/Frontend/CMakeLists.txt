add_library(warplintFrontend STATIC HeavyHeaders.cpp KernelWords.cpp Lenders.cpp
  Parse.cpp ParseLog.cpp Precompiled.cpp TokenOutline.cpp)
target_link_libraries(warplintFrontend
  PUBLIC warplintCache warplintPatches warplintScan
  PRIVATE warplintResult)

# Programs find these headers at ../share/warplint.
set(resources ${PROJECT_BINARY_DIR}/share/warplint)
file(GLOB_RECURSE headers CONFIGURE_DEPENDS
     RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/headers headers/*)
foreach(header ${headers})
  configure_file(headers/${header} ${resources}/${header} COPYONLY)
endforeach()
