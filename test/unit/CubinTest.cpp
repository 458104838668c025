// test/record/cubin.test compiles Inputs/inlined.cu, and runs these on it.
#include "Recorder/Cubin.h"
#include "CubinFixture.h"
#include "Recording/Sources.h"

#include <gmock/gmock.h>
#include <random>
#include <set>

using namespace warplint::recorder;
using namespace warplint::recording;
using testing::ElementsAre;

namespace {

using CubinTest = CubinFixture;

TEST_F(CubinTest, FollowsInlinedCallsOutOfTheToolkit) {
  Cubin Parsed(Image);
  std::map<Op, std::multiset<std::string>> Chains;
  unsigned Fp32 = 0, Fp64 = 0;
  for (const auto &[Does, At] : Parsed.instructions("kernel")) {
    std::string Chain;
    for (const Frame &F : At)
      Chain += Parsed.sources()[F.Source].Path.ends_with("/inlined.cu")
                   ? std::to_string(F.Line) + " "
                   : "toolkit ";
    Chains[Does.Kind].insert(Chain);
    Fp32 += Does.Fp32;
    Fp64 += Does.Fp64;
  }
  EXPECT_THAT(Chains[Op::Load],
              ElementsAre("7 ", "toolkit 1 2 4 ", "toolkit 1 5 "));
  EXPECT_THAT(Chains[Op::Store], ElementsAre("7 "));
  EXPECT_THAT(Chains[Op::Atomic], ElementsAre("toolkit 6 "));
  EXPECT_THAT(Chains[Op::Exit], ElementsAre("8 "));
  EXPECT_EQ(Fp32, 2u);
  EXPECT_EQ(Fp64, 1u);
  EXPECT_TRUE(Parsed.instructions("absent").empty());
}

TEST_F(CubinTest, VouchesForTheCompiledSource) {
  std::vector<Source> Sources = Cubin(Image).sources();
  Source Touched = Sources[0];
  ++Touched.Modified;
  Sources.push_back(Touched);
  size_t Last = Sources.size() - 1;
  vouchForSources(Sources);
  EXPECT_EQ(Sources[0].Hash.size(), 16u);
  EXPECT_EQ(compare(Sources[0], Touched.Path), Sameness::Same);
  EXPECT_EQ(compare(Sources[0], Sources[1].Path), Sameness::Different);
  EXPECT_EQ(compare(Sources[Last], Touched.Path), Sameness::Unknown);
}

TEST_F(CubinTest, DamageIsRefusedOrLeavesIndicesInRange) {
  std::mt19937 Random(4);
  unsigned Refused = 0;
  for (int Round = 0; Round < 2000; ++Round) {
    std::string Damaged = Image;
    for (int N = 0; N < 16; ++N)
      Damaged[Random() % Damaged.size()] = char(Random());
    try {
      Cubin Parsed(Damaged);
      for (const CubinInstruction &I : Parsed.instructions("kernel"))
        for (const Frame &F : I.At)
          ASSERT_LT(F.Source, Parsed.sources().size());
    } catch (const std::runtime_error &) {
      ++Refused;
    }
  }
  EXPECT_GT(Refused, 100u);
}

} // namespace
