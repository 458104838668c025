add_library(warplintDriver STATIC Assumptions.cpp Config.cpp Confirmation.cpp
  Console.cpp DumpDatabase.cpp Exchange.cpp FixScope.cpp Fixes.cpp
  FlagDependence.cpp FolderScan.cpp Gate.cpp Includers.cpp JobMaker.cpp
  Linker.cpp Lint.cpp Options.cpp Patch.cpp Plan.cpp PythonFlags.cpp
  PythonLint.cpp Run.cpp Schedule.cpp Scope.cpp StoredResults.cpp Workers.cpp)
target_link_libraries(warplintDriver PUBLIC
  warplintConfirm warplintGate warplintLosses warplintPython
  PRIVATE nlohmann_json::nlohmann_json)
set_source_files_properties(Options.cpp PROPERTIES COMPILE_DEFINITIONS
  WARPLINT_VERSION="${PROJECT_VERSION}")
