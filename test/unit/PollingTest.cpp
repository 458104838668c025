#include "Recorder/Polling.h"
#include "CubinFixture.h"
#include "Recorder/Cubin.h"

#include <gtest/gtest.h>
#include <random>

using namespace warplint::recorder;

namespace {

/// Reads test/record/Inputs/polling.cu, which lit compiles.
class PollingTest : public CubinFixture {
protected:
  std::string ptxText() const { return Cubin(Image).ptx(); }

  /// Holds each kernel whose name begins so, and returns their number.
  unsigned expectOfAll(std::string_view Prefix, bool MayWait) {
    std::string Text = ptxText();
    Polling Loops(Text);
    std::string Code = ptx::withoutComments(Text);
    unsigned Count = 0;
    for (const auto &[Name, Defined] : ptx::definitions(Code))
      if (Defined.IsKernel && Name.starts_with(Prefix)) {
        EXPECT_EQ(Loops.mayWait(Name), MayWait) << Name;
        ++Count;
      }
    return Count;
  }
};

TEST_F(PollingTest, FindsEveryWayToWait) {
  EXPECT_EQ(expectOfAll("waits", true), 11u);
  EXPECT_TRUE(Polling("").mayWait("aKernelWithoutText"));
}

TEST_F(PollingTest, LeavesLoopsThatEndByThemselves) {
  EXPECT_EQ(expectOfAll("ends", false), 8u);
}

TEST_F(PollingTest, TakesTextThatIsCutShortForAWait) {
  std::mt19937 Random(1);
  std::string Text = ptxText();
  size_t Kernel = Text.find("endsAfterGridSync");
  for (int Round = 0; Round < 20; ++Round) {
    Polling Loops(Text.substr(0, Random() % Kernel));
    Loops.mayWait("waitsThroughPointer");
    EXPECT_TRUE(Loops.mayWait("endsAfterGridSync"));
  }
}

} // namespace
