add_library(warplintAnalysis STATIC
  Analysis.cpp Census.cpp Choice.cpp EarlierRuns.cpp Elements.cpp Omissions.cpp
  Places.cpp Profile.cpp Sampling.cpp Sites.cpp TraceText.cpp Verdict.cpp
  LocalArrays.cpp WarpRuns.cpp Workloads.cpp)
target_link_libraries(warplintAnalysis PUBLIC warplintCost warplintLaunches)
