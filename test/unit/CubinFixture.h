// For the tests that read a cubin, which lit compiles and names to them.
#ifndef WARPLINT_TEST_UNIT_CUBINFIXTURE_H
#define WARPLINT_TEST_UNIT_CUBINFIXTURE_H

#include "Recording/Sources.h"

#include <cstdlib>
#include <gtest/gtest.h>
#include <string>

namespace warplint::recorder {

class CubinFixture : public testing::Test {
protected:
  void SetUp() override {
    const char *Path = std::getenv("WARPLINT_TEST_CUBIN");
    if (!Path)
      GTEST_SKIP() << "needs a cubin, which lit provides";
    Image = recording::readFile(Path, 1 << 24);
  }
  std::string Image;
};

} // namespace warplint::recorder

#endif
