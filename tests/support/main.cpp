#include <gtest/gtest.h>

int main(int argc, char** argv) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");  // Neither CUDA nor OpenMP survives a fork.
  testing::InitGoogleTest(&argc, argv);
  return RUN_ALL_TESTS();
}
