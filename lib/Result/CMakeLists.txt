add_library(warplintResult STATIC Coverage.cpp Cutoffs.cpp Gain.cpp Merge.cpp
                                  Ranking.cpp Serialize.cpp)
target_link_libraries(warplintResult PUBLIC warplintSupport)
