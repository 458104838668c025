# Each NameOfCheck.cpp but the two base classes is the check cuda-name-of. See
# docs/adding-a-check.md.
file(GLOB checks CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}
     *Check.cpp)
list(REMOVE_ITEM checks AccessCheck.cpp WarpCheck.cpp)
foreach(source ${checks})
  cmake_path(GET source STEM class)
  string(REGEX REPLACE "Check$" "" name ${class})
  string(REGEX REPLACE "[A-Z]" "-\\0" name ${name})
  string(TOLOWER cuda${name} name)
  if(NOT EXISTS ${PROJECT_SOURCE_DIR}/docs/checks/${name}.md)
    message(FATAL_ERROR "checks/${source} needs a page: docs/checks/${name}.md")
  endif()
  string(APPEND listed "WARPLINT_LISTED(\"${name}\", ${class})\n")
endforeach()
file(CONFIGURE OUTPUT CheckList.inc CONTENT "${listed}")
set_source_files_properties(RunChecks.cpp PROPERTIES
  INCLUDE_DIRECTORIES ${CMAKE_CURRENT_BINARY_DIR})

add_library(warplintChecks STATIC ${checks}
  AccessCheck.cpp CostlyOperations.cpp Diagnostics.cpp Occurrences.cpp
  Pricing.cpp Refusals.cpp RunChecks.cpp WarpCheck.cpp
  Advice/GlobalAdvice.cpp Advice/SharedAdvice.cpp Advice/Walk.cpp
  Advice/Waste.cpp Advice/Way.cpp
  Fixes/Alignment.cpp Fixes/Body.cpp Fixes/Bounds.cpp Fixes/DynamicShared.cpp
  Fixes/FlatPadding.cpp Fixes/FlatUses.cpp Fixes/Geometry.cpp
  Fixes/GridFormula.cpp Fixes/Guards.cpp Fixes/Helpers.cpp
  Fixes/IndexUses.cpp
  Fixes/KernelCode.cpp Fixes/LaunchBounds.cpp Fixes/LaunchCalls.cpp
  Fixes/LaunchText.cpp Fixes/Libraries.cpp Fixes/Mentions.cpp
  Fixes/OtherBuilds.cpp Fixes/OutsideLaunches.cpp Fixes/Padding.cpp
  Fixes/PaddingProof.cpp
  Fixes/Placements.cpp Fixes/ProjectText.cpp Fixes/RangeArithmetic.cpp
  Fixes/Sums.cpp Fixes/Swizzle.cpp Fixes/Trial.cpp
  Rewrites/Atomics.cpp Rewrites/Divisors.cpp Rewrites/DivisorTypes.cpp
  Rewrites/Editor.cpp Rewrites/Effects.cpp
  Rewrites/Floats.cpp Rewrites/LargerGrid.cpp Rewrites/Loops.cpp
  Rewrites/Reader.cpp Rewrites/Registers.cpp Rewrites/Rewriter.cpp
  Rewrites/SharedPointers.cpp Rewrites/SharedTrips.cpp Rewrites/StridedLoop.cpp
  Rewrites/Totals.cpp)
target_link_libraries(warplintChecks PUBLIC warplintAnalysis warplintPatches
  PRIVATE warplintScan)

# An object, since nothing refers to the registration that it holds.
add_library(warplintModule OBJECT Module.cpp)
target_link_libraries(warplintModule PUBLIC warplintChecks)

# Clang's symbols come from the clang-tidy that loads it.
add_library(warplint-tidy MODULE)
target_link_libraries(warplint-tidy PRIVATE warplintModule)
