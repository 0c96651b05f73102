// Black-Scholes prices of a million European calls and puts, averaged over market scenarios, day
// by day. The host fetches each day's prices and values a book that holds some of the options.
//   unintended_fp64: evaluate the normal distribution in single precision.
//   pageable_copies: pin the host's price buffer.
//   needless_copies: pick the book's prices on the device, and fetch only those.
#include "benchmarks/advice/programs/common.cuh"

constexpr int options = 1 << 20;
constexpr int scenarios = 64;  // spot shocks from -16% to +16%
constexpr int days = 200;      // less than the shortest maturity, a year
constexpr int holdings = 512;
constexpr int block = 256;
constexpr float rate = 0.03f, volatility = 0.25f, days_a_year = 252;

template <bool single>
__device__ float normal_cdf(float x) {
  if constexpr (single)
    return 0.5f * erfcf(-x * 0.70710678f);
  else
    return 0.5 * erfc(-x * 0.70710678);  // fault: unintended_fp64
}

template <bool single>
__global__ void price(const float* spots, const float* strikes, const float* maturities,
                      float elapsed, float* calls, float* puts) {
  const int i = blockIdx.x * block + threadIdx.x;
  const float years = maturities[i] - elapsed, today = spots[i];
  const float spread = volatility * sqrtf(years), per_spread = 1 / spread;
  const float discounted = strikes[i] * expf(-rate * years), per_discounted = 1 / discounted;
  float call = 0, forward = 0;
  for (int s = 0; s < scenarios; ++s) {
    const float spot = today * (1 + 0.005f * (s - scenarios / 2));
    const float d1 = __logf(spot * per_discounted) * per_spread + 0.5f * spread;
    call += spot * normal_cdf<single>(d1) - discounted * normal_cdf<single>(d1 - spread);
    forward += spot - discounted;
  }
  calls[i] = call / scenarios;
  puts[i] = (call - forward) / scenarios;  // put-call parity
}

__global__ void pick(const float* prices, float* held) {
  held[threadIdx.x] = prices[random_bits(4, threadIdx.x) % (2 * options)];
}

int main(int argc, char** argv) {
  const Mends mends(argc, argv, {"unintended_fp64", "pageable_copies", "needless_copies"});
  const bool picks = mends.has("needless_copies");
  const auto kernel = mends.has("unintended_fp64") ? price<true> : price<false>;
  std::vector<float> host_prices(2 * options);
  return measure("black_scholes", [&] {
    const Pin pin(host_prices, mends.has("pageable_copies"));
    DeviceBuffer<float> spots(options), strikes(options), maturities(options), prices(2 * options);
    randomise(spots, 1, 80, 120);
    randomise(strikes, 2, 80, 120);
    randomise(maturities, 3, 1, 3);
    DeviceBuffer<float> held(holdings);
    double book = 0;
    for (int day = 0; day < days; ++day) {
      kernel<<<options / block, block>>>(spots.data(), strikes.data(), maturities.data(),
                                         day / days_a_year, prices.data(), prices.data() + options);
      if (picks) pick<<<1, holdings>>>(prices.data(), held.data());
      (picks ? held : prices).download(host_prices.data());
      for (int h = 0; h < holdings; ++h)
        book += host_prices[picks ? h : random_bits(4, h) % prices.size()];
    }
    return book;
  });
}
