#include "Result/Merge.h"
#include "Result/Serialize.h"

#include <gtest/gtest.h>

using namespace warplint;

static FileResult fileWith(const std::string &Name, double Actual) {
  Finding Found;
  Found.Check = "cuda-bank-conflict";
  Found.Where = Found.Statement = {"/p/helper.cuh", 3, 5, 3, 9};
  Found.Kernel = "transpose";
  Found.Subject = "tile";
  Found.Actual = Actual;
  Found.Ideal = 1;
  FileResult File{Name};
  File.Findings = {Found};
  return File;
}

TEST(Serialize, KeepsBytesThatAreNotUtf8) {
  FileResult File = fileWith("/caf\xE9.cu", 2.5);
  File.Findings[0].Remedy = Fix{true, "pad", {{"/a.cu", 7, "\xFF", "33"}}};
  std::optional<FileResult> Copy = deserialize(serialize(File));
  ASSERT_TRUE(Copy);
  EXPECT_EQ(Copy->File, File.File);
  EXPECT_EQ(Copy->Findings[0].Actual, 2.5);
  EXPECT_EQ(Copy->Findings[0].Remedy, File.Findings[0].Remedy);
  EXPECT_FALSE(Copy->Findings[0].Before);
}

TEST(Serialize, RejectsEveryTruncation) {
  std::string Bytes = serialize(fileWith("/a.cu", 32));
  for (size_t Size = 0; Size < Bytes.size(); ++Size)
    EXPECT_FALSE(deserialize(Bytes.substr(0, Size))) << Size;
}

TEST(Serialize, RejectsTrailingBytesAndImpossibleLengths) {
  std::string Bytes = serialize(fileWith("/a.cu", 32));
  EXPECT_FALSE(deserialize(Bytes + '\0'));
  EXPECT_FALSE(deserialize(std::string(Bytes.size(), '\xFF')));
}

TEST(Merge, KeepsTheWorstInAnyOrder) {
  FileResult Mild = fileWith("/a.cu", 2), Bad = fileWith("/b.cu", 32);
  for (const RunResult &Run : {merge({Mild, Bad}), merge({Bad, Mild})}) {
    ASSERT_EQ(Run.Findings.size(), 1U);
    EXPECT_EQ(Run.Findings[0].Actual, 32);
    EXPECT_EQ(Run.Files[0].File, "/a.cu");
  }
}

TEST(Merge, KeepsOtherKernelsAndArraysApart) {
  FileResult Kernel = fileWith("/b.cu", 2), Array = fileWith("/c.cu", 2);
  Kernel.Findings[0].Kernel = "reduce";
  Array.Findings[0].Subject = "halo";
  EXPECT_EQ(merge({fileWith("/a.cu", 2), Kernel, Array}).Findings.size(), 3U);
}
