// The rules on programs that are simulated, with and without the change that a finding asks for.
#include <gmock/gmock.h>

#include "analysis/core/profile_report.hpp"
#include "analysis/core/trace_json.hpp"
#include "tests/analysis/simulated_run.hpp"

namespace meparalel::test {
namespace {

using namespace ::testing;
using enum Action;

std::vector<std::string> rules_of(const SimulatedRun& run) {
  std::vector<std::string> rules;
  for (const Finding& finding : run.profile().findings) rules.push_back(finding.rule);
  return rules;
}

template <class Turn>
SimulatedRun loop_of(int turns, const Turn& turn) {
  SimulatedRun run;
  for (int k = 0; k < turns; ++k) turn(run, k);
  return run;
}

void expect_saving(const SimulatedRun& before, const SimulatedRun& after, const std::string& rule) {
  const Profile profile = before.profile();
  const auto finding = std::ranges::find(profile.findings, rule, &Finding::rule);
  ASSERT_NE(finding, profile.findings.end()) << rule;
  EXPECT_THAT(finding->saved_seconds / (profile.trace.seconds - after.trace().seconds),
              AllOf(Gt(0.5), Lt(1.2)))
      << rule;
  EXPECT_THAT(rules_of(after), Not(Contains(rule)));
}

TEST(CopyRules, SayNothingOfArraysThatAreCopiedOnce) {
  SimulatedRun run;
  for (int array = 1; array <= 10; ++array) run.copy(upload, 5e7, array, array, true);
  run.kernel("solve", 1e-2);
  for (int array = 1; array <= 10; ++array) run.copy(download, 5e7, array, 0, true);
  Trace unknown_buffers = run.trace();
  for (Operation& copy : unknown_buffers.operations) copy.host_address = 0;
  EXPECT_THAT(rules_of(run), IsEmpty());
  EXPECT_THAT(analyse(unknown_buffers).findings, IsEmpty());
}

TEST(CopyRules, TellDataThatIsSentAgainFromNewDataInOneBuffer) {
  const auto sending = [](bool is_new, bool pageable) {
    return loop_of(50, [=](SimulatedRun& run, int k) {
      run.copy(upload, 5e7, 1, is_new ? k + 1 : 1, pageable).kernel("use", 1e-3).wait();
    });
  };
  const SimulatedRun once = loop_of(50, [](SimulatedRun& run, int k) {
    if (k == 0) run.copy(upload, 5e7, 1, 1, true);
    run.kernel("use", 1e-3).wait();
  });
  EXPECT_THAT(rules_of(sending(false, true)), ElementsAre("needless_copies", "pageable_copies"));
  expect_saving(sending(false, true), once, "needless_copies");
  EXPECT_THAT(rules_of(sending(true, true)), Not(Contains("needless_copies")));
  expect_saving(sending(true, true), sending(true, false), "pageable_copies");
}

TEST(CopyRules, AskForAPipelineAndLeaveOneAlone) {
  const auto chunks = [](bool overlapped) {
    return loop_of(50, [=](SimulatedRun& run, int k) {
      run.copy(upload, 5e7, k + 1, k + 1, false, 0);
      if (overlapped) run.join(1, 0);
      run.kernel("use", 1.2e-3, overlapped ? 1 : 0);
    });
  };
  expect_saving(chunks(false), chunks(true), "serial_copies");
  EXPECT_THAT(rules_of(chunks(true)), IsEmpty());
}

TEST(GapRules, FindAHostStepInTheLoopButNotTheStartUpOrOneOutput) {
  const auto steps = [](double host_step) {
    return loop_of(100, [=](SimulatedRun& run, int k) {
      if (k == 0) run.kernel("fill", 1e-4).wait().host(2);
      run.kernel("step", 5e-4);
      if (host_step > 0) run.wait().host(host_step);
      if (k == 50) run.wait().host(0.2);
    });
  };
  EXPECT_THAT(rules_of(steps(0)), IsEmpty());
  EXPECT_NEAR(steps(0).profile().find(stage::between)->gpu->start_up_seconds, 2, 1e-3);
  expect_saving(steps(8e-4), steps(0), "idle_gaps");
}

TEST(GapRules, DoNotAdviseAGraphForAGraph) {
  const SimulatedRun run =
      loop_of(1000, [](SimulatedRun& loop, int) { loop.kernel("tick", 1e-6); });
  EXPECT_THAT(rules_of(run), ElementsAre("tiny_launches"));
  Trace graph = run.trace();
  for (Operation& node : graph.operations) {
    node.queued = 0;
    node.returned = 1e-5;
    node.in_graph = true;
  }
  const Profile profile = analyse(graph);
  EXPECT_THAT(profile.findings, IsEmpty());
  EXPECT_DOUBLE_EQ(profile.find("tick")->host_seconds, 1e-5);
}

SimulatedRun small_grids(int streams) {
  return loop_of(64, [=](SimulatedRun& run, int k) {
    run.kernel("small", 1e-3, k % streams, 50)
        .counted({{Count::issue_busy_seconds, 0.12}, {Count::occupied_seconds, 0.12}});
  });
}

TEST(KernelRules, TakeSmallGridsThatFillTheGpuTogetherForFull) {
  EXPECT_THAT(rules_of(small_grids(1)), ElementsAre("low_occupancy"));
  EXPECT_THAT(rules_of(small_grids(8)), IsEmpty());
  EXPECT_EQ(small_grids(1).profile().find("small")->bound, Bound::latency);
  EXPECT_EQ(small_grids(8).profile().find("small")->bound, Bound::compute);
}

TEST(KernelRules, CallAFullSpecialFunctionUnitCompute) {
  const Profile profile =
      SimulatedRun()
          .kernel("sines", 1)
          .counted({{Count::issue_busy_seconds, 0.25}, {Count::special_busy_seconds, 0.96}})
          .profile();
  EXPECT_EQ(profile.find("sines")->bound, Bound::compute);
  EXPECT_NEAR(profile.find("sines")->roofline_share, 0.96, 1e-3);
}

TEST(KernelRules, GiveALibrarysKernelNoAdviceOnItsSource) {
  const auto strided = [](const char* name) {
    return SimulatedRun().kernel(name, 1).counted({{Count::load_sectors, 1e10},
                                                   {Count::loaded_bytes, 4e10},
                                                   {Count::dram_read_bytes, 9e11},
                                                   {Count::l1_wavefronts, 1}});
  };
  EXPECT_THAT(rules_of(strided("mine")), ElementsAre("strided_access"));
  EXPECT_THAT(rules_of(strided("gemv2T_kernel_val<int>")), IsEmpty());
  // The name is enough for this rule, so a profile without counters has it too.
  EXPECT_THAT(rules_of(SimulatedRun().kernel("ampere_sgemm_128x64_nn", 1)),
              ElementsAre("tensor_cores"));
  EXPECT_THAT(rules_of(SimulatedRun().kernel("sm90_xmma_gemm_f32f32_tf32f32_f32_tn_n", 1)),
              IsEmpty());
}

TEST(Counting, ScalesALaunchByItsTimeIfItsThreadsDoMoreWork) {
  SimulatedRun run;
  run.kernel("layer", 1e-3)
      .counted({{Count::dram_read_bytes, 8e8}})
      .kernel("layer", 4e-3)
      .kernel("layer", 2.1e-3, 0, 2e4);
  EXPECT_NEAR(run.profile().find("layer")->counters->dram_bytes(), 8e8 * (1 + 4 + 2), 1e3);
}

TEST(Counting, DoesNotTakeALargerGridThatStillFitsForALongerOne) {
  SimulatedRun run;
  run.kernel("level", 1e-4, 0, 1)
      .counted({{Count::issue_busy_seconds, 0.005}})
      .kernel("level", 1e-4, 0, 99);
  EXPECT_NEAR(run.profile().find("level")->counters->utilisation(1e12).issue, 0.25, 1e-6);
}

Trace with_lines() {
  Trace trace = SimulatedRun()
                    .kernel("turn", 1)
                    .counted({{Count::load_sectors, 1e10},
                              {Count::loaded_bytes, 4e10},
                              {Count::dram_read_bytes, 9e11},
                              {Count::l1_wavefronts, 1}})
                    .trace();
  line_at(trace.lines[0], {"src/<b>.cu", 7}).add(Stall::memory, Opcode::global_load, 30);
  line_at(trace.lines[0], {"src/<b>.cu", 9}).add(Stall::barrier, Opcode::other, 70);
  return trace;
}

TEST(SourceLines, AFindingNamesTheLineOfItsKindAndThePageTheHottest) {
  const Profile profile = analyse(trace_from(json_of(with_lines())));
  ASSERT_EQ(profile.findings.size(), 1);
  EXPECT_EQ(profile.findings[0].source, (SourceLine{"src/<b>.cu", 7}));
  EXPECT_THAT(to_text(profile), AllOf(ContainsRegex("<b>.cu:9 +turn +barrier 100% +700 ms +70%"),
                                      Not(HasSubstr("-lineinfo"))));
  EXPECT_THAT(to_html(profile), AllOf(HasSubstr("Hottest lines"), HasSubstr("src/&lt;b&gt;.cu:7"),
                                      Not(HasSubstr("<b>.cu"))));
}

TEST(SourceLines, AReportWithoutThemSaysHowToGetThem) {
  Trace trace = with_lines();
  trace.lines[0] = {sum_of(trace.lines[0])};
  EXPECT_EQ(analyse(trace).findings.at(0).source, std::nullopt);
  EXPECT_THAT(to_text(analyse(trace)), HasSubstr("nvcc -lineinfo."));
  EXPECT_THAT(to_text(SimulatedRun().kernel("plain", 1).profile()),
              HasSubstr("-lineinfo, and profile with --counters"));
}

TEST(FailedRun, ShowsItsErrorAndNoAdvice) {
  Trace trace = with_lines();
  trace.cuda_error = "The kernel turn failed with CUDA_ERROR_ILLEGAL_ADDRESS";
  const Profile profile = analyse(trace_from(json_of(trace)));
  EXPECT_THAT(profile.findings, IsEmpty());
  EXPECT_THAT(to_text(profile),
              AllOf(ContainsRegex("Error +The kernel turn failed"), Not(HasSubstr("No findings"))));
}

}  // namespace
}  // namespace meparalel::test
