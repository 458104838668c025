#include "Result/Cutoffs.h"

#include <gtest/gtest.h>

#include <random>

using namespace warplint;

namespace {

TEST(Cutoffs, AllowExactlyTheSettingsThatAnswerAlike) {
  std::mt19937 Random(1);
  // In coarse steps, so that a gain often equals a setting.
  auto Share = [&] { return double(Random() % 12) / 200; };
  auto Level = [&] { return Confidence(Random() % 3); };
  for (unsigned Round = 0; Round < 2000; ++Round) {
    Leeway Room;
    Confidence OtherLevel = Level(), OwnLevel = Level();
    double OtherGain = Share();
    Cutoffs Own(OwnLevel, Share(), &Room), Other(OtherLevel, OtherGain);
    bool Alike = true;
    for (unsigned Left = Random() % 3; Left; --Left) {
      Confidence Certainty = Level();
      double Gain = Share(), Sole = Share();
      Alike &= Own.shows(Certainty) == Other.shows(Certainty);
      Alike &= Own.isEnough(Gain) == Other.isEnough(Gain);
      Alike &= Own.pays(Sole) == Other.pays(Sole);
    }
    ASSERT_EQ(Room.allows(OtherLevel, OtherGain, {}), Alike) << Round;
  }
}

TEST(Cutoffs, AllowOnlyIdleChecksToBeDropped) {
  Leeway Room{.Checks = {"a", "b", "c"}};
  Cutoffs Own(Confidence::Likely, DefaultMinGain, &Room);
  for (const char *Check : {"c", "a", "c"})
    Own.noteActive(Check);
  auto Allows = [&](const std::vector<std::string> &Enabled) {
    return Room.allows(Confidence::Likely, DefaultMinGain, Enabled);
  };
  EXPECT_TRUE(Allows({"a", "c"}));
  EXPECT_FALSE(Allows({"a", "b"}));
  EXPECT_FALSE(Allows({"a", "c", "d"}));
}

} // namespace
