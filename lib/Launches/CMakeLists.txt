add_library(warplintLaunches STATIC CalledRun.cpp Containers.cpp Crossing.cpp
  Frameworks.cpp Guesses.cpp HostLibrary.cpp HostRun.cpp HostSide.cpp
  InvokedRun.cpp Launches.cpp Parsing.cpp Symbols.cpp Texts.cpp)
target_link_libraries(warplintLaunches PUBLIC warplintInterpreter warplintResult warplintPasses)
