#include "analysis/calibrate/calibration.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include "analysis/calibrate/probes.hpp"
#include "analysis/calibrate/rates.hpp"
#include "analysis/harness/gpu.hpp"

namespace meparalel {
namespace {

constexpr int mebibyte = 1 << 20;
constexpr int largest_transfer = 64 * mebibyte;
constexpr int usual_block = 256;

/// `least`, and then each `factor` times the last, up to `most`.
Curve curve(const char* name, long least, long factor, long most,
            const std::function<Spread(int)>& rate_at) {
  Curve curve{.name = name};
  for (long setting = least; setting <= most; setting *= factor) {
    curve.points.emplace_back(setting, rate_at(static_cast<int>(setting)));
  }
  return curve;
}

/// Two large arrays on the device, and the probes' rates on them.
class GpuRates {
 public:
  explicit GpuRates(bool quick)
      : on_device_{.clock = Clock::device, .seconds = probe_seconds(quick)},
        on_host_{.seconds = probe_seconds(quick)},
        bytes_(static_cast<int>(
            std::min<std::size_t>((quick ? 64 : 1024) * std::size_t{mebibyte},
                                  std::bit_floor(gpu::properties().free_bytes / 3)))),
        source_(bytes_ / 4),
        target_(bytes_ / 4) {
    probe::gpu_fill(first(bytes_));
  }

  int bytes() const { return bytes_; }
  Spread of(const Probe& probe) const { return rate(probe, on_device_); }

  Spread read(int bytes) const {
    const auto passes = static_cast<int>(4L * bytes_ / bytes);
    return of([&](lm::Observer* o) { probe::gpu_read(first(bytes), passes, o); });
  }
  Spread read_l2() const {
    return read(static_cast<int>(std::bit_floor(gpu::properties().l2_bytes / 3)));
  }
  Spread copy(int block_size) const {
    return of(
        [&](lm::Observer* o) { probe::gpu_copy(first(bytes_), target_.data(), block_size, o); });
  }
  Spread read_strided(int stride) const {
    return of([&](lm::Observer* o) { probe::gpu_read_strided(first(bytes_), stride, o); });
  }
  /// The rate of a probe that needs no arrays, as a function of its setting.
  std::function<Spread(int)> by_setting(void (*probe)(int, lm::Observer*)) const {
    return [this, probe](int setting) { return of([&](lm::Observer* o) { probe(setting, o); }); };
  }

  Spread upload(unsigned* host, int bytes) const {
    probe::cpu_fill({host, first(bytes).count}, 1);
    const auto run = [&](lm::Observer* o) {
      gpu::fill(target_.data(), 0xff, bytes);
      transfer(target_.data(), host, bytes, o);
      probe::gpu_check({target_.data(), first(bytes).count});
    };
    return rate(run, on_host_);
  }
  Spread download(unsigned* host, int bytes) const {
    const auto run = [&](lm::Observer* o) {
      std::memset(host, 0xff, bytes);
      transfer(host, source_.data(), bytes, o);
      probe::cpu_read({host, first(bytes).count}, 1, nullptr);
    };
    return rate(run, on_host_);
  }

  Spread launch_seconds(bool wait_for_each) const {
    constexpr int launches = 200;
    const Subject subject{[&](lm::Observer* o) { probe::gpu_launch(launches, wait_for_each, o); }};
    const Spread all = measure(subject, wait_for_each ? on_host_ : on_device_).stages_only;
    return {all.low / launches, all.median / launches, all.high / launches};
  }

 private:
  probe::Words first(int bytes) const { return {source_.data(), bytes / sizeof(unsigned)}; }

  static void transfer(void* to, const void* from, int bytes, lm::Observer* observer) {
    gpu::wait();
    const lm::ScopedStage stage(observer, "transfer", {.bytes = 1.0 * bytes});
    gpu::copy(to, from, bytes);
    // A copy from pageable memory returns before its last part has arrived.
    gpu::wait();
  }

  Protocol on_device_;
  Protocol on_host_;
  int bytes_;
  gpu::Array<unsigned> source_;
  gpu::Array<unsigned> target_;
};

std::unique_ptr<unsigned, void (*)(void*)> pinned_words(int bytes) {
  return {static_cast<unsigned*>(gpu::allocate_pinned(bytes)), gpu::release_pinned};
}

std::vector<Curve> transfer_curves(const GpuRates& rates) {
  const int most = std::min(largest_transfer, rates.bytes());
  std::vector<unsigned> pageable(most / sizeof(unsigned));
  const auto pinned = pinned_words(most);
  const auto by_size = [&](const char* name, auto direction, unsigned* host) {
    return curve(name, 1024, 4, most, [&](int bytes) { return (rates.*direction)(host, bytes); });
  };
  return {by_size("to device, pageable", &GpuRates::upload, pageable.data()),
          by_size("to device, pinned", &GpuRates::upload, pinned.get()),
          by_size("to host, pageable", &GpuRates::download, pageable.data()),
          by_size("to host, pinned", &GpuRates::download, pinned.get())};
}

}  // namespace

Ceilings gpu_ceilings(const std::string& device, bool quick) {
  const GpuRates rates(quick);
  const int most = std::min(largest_transfer, rates.bytes());
  return {.device = device,
          .bandwidth = better(rates.read(rates.bytes()), rates.copy(usual_block)),
          .fp32 = rates.of(probe::gpu_multiply_add<float>),
          .fp64 = rates.of(probe::gpu_multiply_add<double>),
          .integer = rates.of(probe::gpu_multiply_add<unsigned>),
          .pinned_bandwidth = rates.upload(pinned_words(most).get(), most),
          .l2_bandwidth = rates.read_l2()};
}

void add_gpu_details(Calibration& calibration, bool quick) {
  const GpuRates rates(quick);
  const auto attempt = [&](const std::string& title, const std::function<void()>& add) {
    try {
      add();
    } catch (const std::exception& error) {
      calibration.failures.push_back(title + ": " + error.what());
    }
  };
  const auto limit = [&](const Limit& named, const std::function<Spread()>& value) {
    attempt(named.title, [&] {
      const Spread measured = value();
      calibration.limits.emplace_back(named).value = measured;
    });
  };
  const auto effect = [&](const Effect& named, const std::function<std::vector<Curve>()>& curves) {
    attempt(named.title, [&] {
      std::vector<Curve> measured = curves();
      calibration.effects.emplace_back(named).curves = std::move(measured);
    });
  };
  const auto doubling = [](long least, long most, const std::function<Spread(int)>& rate_at) {
    return [=] { return std::vector{curve("", least, 2, most, rate_at)}; };
  };
  const auto shared = rates.by_setting(probe::gpu_read_shared);
  // Some GPUs keep a copy of the data in each half of the cache.

  limit({"dram_read", "DRAM, reading", "B/s"}, [&] { return rates.read(rates.bytes()); });
  limit({"dram_copy", "DRAM, copying", "B/s"}, [&] { return rates.copy(usual_block); });
  limit({"l2_read", "L2 cache, reading", "B/s"}, [&] { return rates.read_l2(); });
  limit({"shared_read", "Shared memory, reading", "B/s"}, [&] { return shared(1); });
  limit({"launch_queued", "Launch, in a queue", "s"}, [&] { return rates.launch_seconds(false); });
  limit({"launch_and_wait", "Launch and wait", "s"}, [&] { return rates.launch_seconds(true); });

  effect({"transfer", "Copies between host and device", "bytes", "B/s"},
         [&] { return transfer_curves(rates); });
  effect({"working_set", "Reading the same memory over and over", "bytes", "B/s"},
         doubling(mebibyte, rates.bytes(), [&](int bytes) { return rates.read(bytes); }));
  effect({"stride", "Strided reads from DRAM, counting the words used", "stride in words", "B/s"},
         doubling(1, 64, [&](int stride) { return rates.read_strided(stride); }));
  effect({"bank_conflicts", "Bank conflicts in shared memory", "lanes per bank", "B/s"},
         doubling(1, 32, shared));
  effect({"divergence", "Divergence in fp32 arithmetic", "branches per warp", "op/s"},
         doubling(1, 32, rates.by_setting(probe::gpu_diverge)));
  effect({"atomics", "Atomic additions", "addresses", "op/s"}, [&] {
    return std::vector{curve("global", 1, 4, 1 << 16, rates.by_setting(probe::gpu_add_global)),
                       curve("shared", 1, 4, 256, rates.by_setting(probe::gpu_add_shared))};
  });
  effect({"block_size", "Block size in a copy of 16 bytes per thread", "threads per block", "B/s"},
         doubling(32, 1024, [&](int threads) { return rates.copy(threads); }));
}

}  // namespace meparalel
