#pragma once

#include <gtest/gtest.h>

#include <memory>

#include "lm_optimizer/exec/executor.hpp"

namespace grainpack::test {

/// A fixture whose tests run once per back end. Without a GPU, the CUDA ones are skipped.
class OnEveryBackend : public ::testing::TestWithParam<lm::Backend> {
 protected:
  void SetUp() override {
    try {
      // Three threads divide no chunk count evenly.
      exec_ = lm::make_executor(GetParam(), 3);
    } catch (const lm::BackendUnavailable& error) {
      GTEST_SKIP() << error.what();
    }
  }

  lm::Executor& exec() { return *exec_; }

 private:
  std::unique_ptr<lm::Executor> exec_;
};

}  // namespace grainpack::test

#define RUN_ON_EVERY_BACKEND(Suite)                                                         \
  INSTANTIATE_TEST_SUITE_P(                                                                 \
      , Suite, ::testing::Values(lm::Backend::serial, lm::Backend::cpu, lm::Backend::cuda), \
      [](const auto& test) { return std::string(lm::name(test.param)); })
