#include <numbers>

#include "arch/file/hardware_file.h"
#include "tests/sim/accuracy/bench.h"
#include "tests/support/catch.h"

namespace cimsim {
namespace {

/// Whole weights in pairs of devices, whole inputs, and no ADC.
Arithmetic whole_operands(const std::string& kind, std::vector<std::string> settings,
                          Seconds age = {}) {
  settings.insert(settings.end(), {"macro.kind=" + kind, "macro.signed_weights=differential",
                                   "macro.bits_per_cell=8", "macro.input_bits_per_cycle=8"});
  return without(arithmetic_of(load_arch("edge", settings).macro, {}, age),
                 ErrorSources().set(static_cast<std::size_t>(ErrorSource::adc)));
}

Arithmetic only(ErrorSource source, const Arithmetic& arithmetic) {
  return without(arithmetic, ErrorSources().set().reset(static_cast<std::size_t>(source)));
}

struct Moments {
  double mean = 0;
  double deviation = 0;
};

Moments moments_of(const std::vector<double>& values, double unit) {
  Moments moments;
  const auto count = static_cast<double>(values.size());
  for (const double value : values) moments.mean += value / unit / count;
  for (const double value : values)
    moments.deviation += std::pow(value / unit - moments.mean, 2) / count;
  moments.deviation = std::sqrt(moments.deviation);
  return moments;
}

bool is_near(double found, double wanted, double tolerance) {
  UNSCOPED_INFO("found " << found << ", wanted " << wanted);
  return std::abs(found - wanted) <= tolerance * std::abs(wanted);
}

/// Each output is one pair of devices, of which one is at its top level, under a full input.
LayerBench top_cells(Count vectors, Count columns) {
  LayerBench bench = linear_bench(vectors, 1, columns);
  bench.set_moving([](Count /*at*/) { return 1; });
  bench.set_held([](Count /*at*/) { return 1; });
  return bench;
}

TEST_CASE("an analog SRAM's capacitors differ by 0.664%, and stay as they are") {
  const std::vector<double> outputs =
      top_cells(2, 20000).on_chip(whole_operands("sram-analog", {}));
  const Moments moments = moments_of(outputs, 1);
  CHECK(is_near(moments.mean, 1, 2e-4));
  CHECK(is_near(moments.deviation, 0.00664, 0.02));
  CHECK(std::equal(outputs.begin(), outputs.begin() + 20000, outputs.begin() + 20000));
}

TEST_CASE("PCM reads differ by 1.75% of the top conductance, anew for each vector") {
  for_each_instruction_set([] {
    const std::vector<double> outputs =
        top_cells(20000, 1).on_chip(only(ErrorSource::read, whole_operands("pcm", {})));
    CHECK(is_near(moments_of(outputs, 1).deviation, 0.0175, 0.02));
  });
}

TEST_CASE("a read never finds less than zero") {
  const Arithmetic macro = whole_operands(
      "sram-analog", {"macro.read_noise.model=independent", "macro.read_noise.sigma=0.1"});
  const Moments moments =
      moments_of(top_cells(40000, 1).on_chip(only(ErrorSource::read, macro)), 1);
  // The idle device of the pair shows half a normal distribution.
  CHECK(is_near(moments.mean, 1 - 0.1 / std::sqrt(2 * std::numbers::pi), 0.002));
  CHECK(is_near(moments.deviation, 0.1 * std::sqrt(1.5 - 0.5 / std::numbers::pi), 0.02));
}

TEST_CASE("cells stick at either end at their rates") {
  const Arithmetic macro =
      whole_operands("rram", {"macro.stuck_cells.low=0.1", "macro.stuck_cells.high=0.2"});
  std::map<long, double> shares;
  for (const double output : top_cells(1, 40000).on_chip(only(ErrorSource::stuck, macro)))
    shares[std::lround(output)] += 1.0 / 40000;
  CHECK(is_near(shares[-1], 0.1 * 0.2, 0.1));
  CHECK(is_near(shares[1], 0.9 * 0.8, 0.01));
  CHECK(shares.size() == 3);
}

TEST_CASE("PCM drifts by a power law, and compensation takes away its mean but not its spread") {
  const Seconds day(86400);
  // At the top conductance, the exponent has a mean of 0.049 and a deviation of 0.008.
  const double time = std::log((86400.0 + 20) / 20);
  const double mean = std::exp(-0.049 * time + std::pow(0.008 * time, 2) / 2);
  const double spread = std::sqrt(std::expm1(std::pow(0.008 * time, 2)));
  const LayerBench bench = top_cells(1, 20000);
  const Moments plain = moments_of(
      bench.on_chip(
          only(ErrorSource::drift, whole_operands("pcm", {"macro.drift_compensation=false"}, day))),
      1);
  CHECK(is_near(plain.mean, mean, 0.002));
  CHECK(is_near(plain.deviation, mean * spread, 0.02));
  const Moments compensated =
      moments_of(bench.on_chip(only(ErrorSource::drift, whole_operands("pcm", {}, day))), 1);
  CHECK(is_near(compensated.mean, 1, 1e-5));
  CHECK(is_near(compensated.deviation, spread, 0.02));
}

TEST_CASE("a wire's resistance takes most from the rows that are furthest along it") {
  constexpr Count kRows = 128;
  LayerBench bench = linear_bench(1, kRows, 1);
  bench.set_moving([](Count row) { return static_cast<double>(255 - row); });
  bench.set_held([](Count row) { return row % 4 == 0 ? -127 : 60; });
  double load = 0;
  double exposed = 0;
  for (std::size_t row = 0; row < kRows; ++row) {
    const double product = bench.moving()[row] * bench.held()[row];
    load += kRows * 2.0 * 39e-6 * std::abs(product) / (255 * 127);
    exposed += product * (1 - std::pow(1 - static_cast<double>(row) / kRows, 2));
  }
  const double loss = (0.5 * load - 0.2 * std::pow(load, 2) + 0.05 * std::pow(load, 3)) * exposed;
  const double found = bench.on_chip(
      only(ErrorSource::wire, whole_operands("rram", {"macro.wire_resistance=2ohm"})))[0];
  CHECK(is_near(bench.interpreted()[0] - found, loss, 1e-4));
}

TEST_CASE("the lowest conductance is taken away again, on every coding") {
  LayerBench bench = linear_bench(3, 20, 4);
  bench.set_moving([](Count at) { return static_cast<double>(127 - at * 37 % 255); });
  bench.set_held([](Count at) { return static_cast<double>(127 - at * 53 % 255); });
  const std::vector<double> exact = bench.interpreted();
  for (const SignedWeights form :
       {SignedWeights::twos_complement, SignedWeights::differential, SignedWeights::offset}) {
    for (const Count cell_bits : {1, 3}) {
      const std::vector<double> found = bench.on_chip(
          {.is_analog = true, .slicing = {form, 8, cell_bits}, .cells = {.floor = 0.2}});
      for (std::size_t at = 0; at < exact.size(); ++at)
        CHECK(std::abs(found[at] - exact[at]) < 0.5);
    }
  }
}

TEST_CASE("every instruction set gives the same noisy values, and another seed others") {
  LayerBench bench = linear_bench(5, 200, 70);
  bench.set_moving([](Count at) { return std::sin(static_cast<double>(at)); });
  bench.set_held([](Count at) { return std::cos(static_cast<double>(at)); });
  const Arithmetic macro = arithmetic_of(
      load_arch("edge", {"macro.kind=pcm", "macro.adc_bits=6"}).macro, {}, Seconds(100));
  const std::vector<double> first = bench.on_chip(macro);
  for_each_instruction_set([&] { CHECK(bench.on_chip(macro) == first); });
  CHECK(bench.on_chip(macro, nullptr, 2) != first);
}

}  // namespace
}  // namespace cimsim
