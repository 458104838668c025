add_library(warplintInterpreter STATIC
  # The machine.
  Forks.cpp Instructions.cpp Layouts.cpp Legend.cpp Memory.cpp Operators.cpp Store.cpp
  Tracer.cpp Unknowns.cpp Unrun.cpp
  # The evaluator.
  Addresses.cpp Branches.cpp Calls.cpp Expressions.cpp Forecast.cpp
  Induction.cpp Intrinsics.cpp Loops.cpp Narrowing.cpp Objects.cpp
  Statements.cpp Summary.cpp
  Unrolling.cpp
  Device/Assembly.cpp Device/Device.cpp Device/Groups.cpp Device/Intrinsics.cpp
  Device/Functors.cpp Device/Ptx.cpp Device/Threads.cpp)
target_link_libraries(warplintInterpreter PUBLIC warplintHardware warplintProgram)
