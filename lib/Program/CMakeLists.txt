add_library(warplintProgram STATIC Carried.cpp Dormant.cpp Facts.cpp Handed.cpp
  Index.cpp Launchers.cpp Library.cpp Listing.cpp Quoting.cpp Syntax.cpp
  UserCode.cpp Uses.cpp)
target_link_libraries(warplintProgram PRIVATE warplintSupport)
