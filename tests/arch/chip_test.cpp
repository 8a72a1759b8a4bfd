#include "arch/cost/chip.h"

#include <algorithm>
#include <random>

#include "arch/cost/provenance.h"
#include "common/arithmetic.h"
#include "tests/arch/chips.h"
#include "tests/support/catch.h"

namespace cimsim {
namespace {

using namespace testing;

TEST_CASE("edge holds 256 KiB of weights and reaches 8.192 TOPS") {
  const Chip chip = edge();
  CHECK(chip.core(0).array_capacity() == Bytes(262144));
  CHECK(chip.core(0).macro_clock() == Hertz(500e6));
  CHECK_THAT(chip.core(0).peak_macs_per_second(8, 8), WithinRel(16 * 128 * 32 / 8.0 * 500e6));
  CHECK_THAT(chip.core(0).peak_macs_per_second(4, 4), WithinRel(16 * 128 * 64 / 4.0 * 500e6));
}

TEST_CASE("a weight takes whole columns") {
  CHECK(edge().core(0).outputs_per_macro(3) == 85);
  CHECK(edge({"macro.bits_per_cell=3"}).core(0).outputs_per_macro(8) == 85);
  const Chip narrow = edge({"macro.cols=7"});
  CHECK(narrow.core(0).outputs_per_macro(8) == 0);
  CHECK(narrow.core(0).peak_macs_per_second(8, 8) == 0);
  CHECK(narrow.core(0).macro_peak_tops_per_watt(8, 8) == 0);
}

TEST_CASE("a vector takes input steps x row groups x rounds of conversion") {
  CHECK(edge().core(0).cycles_per_vector(block(27, 16)) == 8);
  const Overrides uneven{"macro.input_bits_per_cycle=3", "macro.rows_active=48"};
  CHECK(slow("sram-digital", uneven).core(0).cycles_per_vector(block(128, 32)) == 3 * 3);
  CHECK(slow("sram-digital", uneven).core(0).cycles_per_vector(block(96, 32)) == 3 * 2);
  const Chip shared = slow("rram", {"macro.bits_per_cell=2", "macro.adc_count=24"});
  CHECK(shared.core(0).cycles_per_vector(block(128, 64)) == 8 * 11);  // 256 conversions
  CHECK(shared.core(0).cycles_per_vector(block(128, 6)) == 8);
  const Chip merged = slow("sram-analog", {"macro.columns_per_conversion=3", "macro.adc_count=32"});
  CHECK(merged.core(0).cycles_per_vector(block(128, 32)) == 8 * 3);  // three for each weight
  const Chip magnitude = edge({"macro.input_encoding=sign-magnitude"});
  CHECK(magnitude.core(0).cycles_per_vector(block(128, 32)) == 7);
  CHECK(magnitude.core(0).cycles_per_vector(block(128, 32, 1)) == 1);
  const Chip integrating = slow("rram", {"macro.steps_per_conversion=4", "macro.adc_count=64"});
  CHECK(integrating.core(0).cycles_per_vector(block(128, 32)) == 8 + 2 * 3);
}

TEST_CASE("an ADC with a time of its own converts beside the array") {
  // ISAAC: one ADC of 1.28 GS/s serves 128 columns within each array cycle of 100 ns.
  const auto tops = [](const std::string& adc_time) {
    const Chip isaac = slow("rram", {"clock=1.2GHz", "core.count=168", "core.macros=96",
                                     "macro.cols=128", "macro.bits_per_cell=2", "macro.adc_count=1",
                                     "macro.cycle_time=100ns", "macro.adc_time=" + adc_time});
    return 2e-12 * isaac.peak_macs_per_second(16, 16);
  };
  const double published = 2e-12 * 168 * 96 * 128 * 16 / (16 * 100e-9);
  CHECK_THAT(tops("781.25ps"), WithinRel(published, 1e-9));
  CHECK_THAT(tops("1ps"), WithinRel(published, 1e-9));
  CHECK_THAT(tops("1562.5ps"), WithinRel(published / 2, 1e-9));
  CHECK_THAT(tops("auto"), WithinRel(published / 128, 1e-9));
  const Chip integrating =
      slow("rram", {"macro.steps_per_conversion=4", "macro.adc_count=64", "macro.adc_time=3us"});
  CHECK_THAT(integrating.core(0).cycles_per_vector(block(128, 32)),
             WithinRel(6.0 + 2 * 4 * 3, 1e-9));
}

TEST_CASE("a cycle's energy is paid once, however many conversions an ADC makes in it") {
  const Chip isaac = slow("rram", {"macro.cols=128", "macro.bits_per_cell=2", "macro.adc_count=1",
                                   "macro.adc_time=781.25ps", "macro.cycle_energy=300pJ"});
  CHECK_THAT(isaac.macro_peak_tops_per_watt(8, 8), WithinRel(2.0 * 128 * 32 / (8 * 300), 1e-9));
}

TEST_CASE("each bit of a pulse's width doubles its length, and needs no DAC") {
  const auto pulses = [](int bits) {
    return slow("pcm", {"technology.node=28", "technology.vdd=1", "macro.pipeline_stages=1",
                        "macro.input_encoding=pulse-width",
                        "macro.input_bits_per_cycle=" + std::to_string(bits)});
  };
  CHECK_THAT(pulses(8).cost(Cost::macro_cycle_time) - pulses(7).cost(Cost::macro_cycle_time),
             WithinRel(128 * 0.7e-9, 1e-9));
  CHECK_THAT(pulses(8).cost(Cost::cell_operation) / pulses(7).cost(Cost::cell_operation),
             WithinAbs(2, 0.1));
  const Chip levels =
      slow("pcm", {"technology.node=28", "technology.vdd=1", "macro.input_bits_per_cycle=8"});
  CHECK(pulses(8).cost(Cost::row_drive) < levels.cost(Cost::row_drive));
  CHECK_THROWS_WITH(edge({"macro.input_encoding=pulse-width"}), has_text("only an analog macro"));
}

TEST_CASE("multiplying counts what is switched") {
  const MacroActions actions =
      edge({"macro.rows_active=16"}).core(0).multiply_actions(block(27, 2), 10);
  CHECK(actions.cycles == 160);
  CHECK(actions.row_drives == 2160);
  CHECK(actions.cell_operations == 34560);
  CHECK(actions.conversions == 2560);
  CHECK(actions.shift_adds == 320);
  CHECK(actions.cell_cycles_in_use == 69120);
}

TEST_CASE("a diagonal block computes with its weights only, but is written whole") {
  const BlockUse diagonal{.rows = 126, .outputs = 14, .weights = 126};
  CHECK(edge().core(0).multiply_actions(diagonal, 1).cell_operations == 8064);
  CHECK(edge().core(0).write_actions(diagonal).cell_writes == 14112);
}

TEST_CASE("writes take their bytes over the width, times the programming pulses") {
  CHECK(edge().core(0).write_time(block(128, 32)) == Cycles(128));
  CHECK(edge().core(0).write_time(block(11, 3)) == Cycles(2));
  CHECK(edge({"macro.kind=rram"}).core(0).write_time(block(1, 64)) == Cycles(50));
  CHECK(edge({"macro.kind=rram", "macro.bits_per_cell=2"}).core(0).write_time(block(1, 64)) ==
        Cycles(150));
  CHECK(edge({"macro.kind=pcm", "macro.write_time=1us"}).core(0).write_time(block(1, 1)) ==
        Cycles(500));
}

TEST_CASE("no block beats the peak, even where sizes do not divide") {
  std::mt19937 random(1);
  const auto up_to = [&random](Count most) { return 1 + static_cast<Count>(random() % most); };
  for (int trial = 0; trial < 20; ++trial) {
    Arch arch = load_arch("edge_analog", {"core.count=1", "core.macros=1", "macro.rows=20"});
    arch.macro.rows_active = up_to(20);
    arch.macro.adc_count = up_to(100);
    arch.macro.columns_per_conversion = up_to(4);
    arch.macro.steps_per_conversion = up_to(3);
    const Chip chip(arch);
    const Count bits = up_to(8);
    double best = 0;
    for (Count rows = 1; rows <= 20; ++rows) {
      for (Count outputs = 1; outputs <= chip.core(0).outputs_per_macro(bits); ++outputs) {
        const BlockUse use = block(rows, outputs, 8, bits);
        best =
            std::max(best, static_cast<double>(use.weights) / chip.core(0).cycles_per_vector(use));
      }
    }
    CHECK_THAT(chip.core(0).peak_macs_per_second(8, bits), WithinRel(best * 500e6));
  }
}

TEST_CASE("a macro that cannot reach the clock runs slower, and says so") {
  const Chip chip = edge({"macro.cycle_time=5ns"});
  CHECK_THAT(chip.core(0).macro_clock().value(), WithinRel(200e6));
  CHECK_THAT(chip.core(0).cycles_per_vector(block(128, 32)), WithinRel(20.0));
  CHECK_THAT(chip_warnings(chip).at(0), has_text("500 MHz and run at 200 MHz"));
  CHECK(chip_warnings(edge({"macro.cycle_time=2ns"})).empty());

  const auto clock = [](const std::string& set) {
    return edge({"clock=50GHz", set}).core(0).macro_clock();
  };
  CHECK(clock("macro.pipeline_stages=1") < clock("macro.pipeline_stages=2"));
  CHECK(clock("macro.pipeline_stages=64") < Hertz(2e9));
  CHECK(clock("technology.vdd=0.6") < clock("technology.vdd=0.9"));
  CHECK(clock("technology.node=65") < clock("technology.node=7"));
  CHECK(clock("macro.rows=1024") < clock("macro.rows=64"));
}

TEST_CASE("a narrow ADC loses bits, and says so") {
  const auto lost = [](const Overrides& set) {
    return slow("sram-analog", set).core(0).adc_bits_lost();
  };
  CHECK(lost({"macro.adc_bits=7", "macro.rows_active=127"}) == 0);
  CHECK(lost({"macro.adc_bits=7"}) == 1);  // sums from 0 to 128
  CHECK(lost({"macro.adc_bits=12"}) == 0);
  CHECK(lost({"macro.input_bits_per_cycle=2", "macro.bits_per_cell=2"}) == 3);  // up to 1,152
  CHECK(lost({"macro.columns_per_conversion=4"}) == 3);                         // up to 1,920
  CHECK(lost({"macro.signed_weights=differential"}) == 1);
  CHECK(lost({"macro.input_encoding=sign-magnitude"}) == 1);
  CHECK(lost({"macro.input_bits_per_cycle=32", "macro.steps_per_conversion=32"}) == 1023);
  CHECK(edge().core(0).adc_bits_lost() == 0);
  CHECK_THAT(chip_warnings(slow("pcm", {"macro.adc_bits=5"})).at(0),
             has_text("5 bits") && has_text("needs 8"));
}

TEST_CASE("only non-volatile cells wear out") {
  CHECK_FALSE(edge().core(0).endurance());
  CHECK(slow("rram").core(0).endurance() == 1e6);
  CHECK(slow("pcm", {"macro.endurance=2e9"}).core(0).endurance() == 2e9);
}

TEST_CASE("counts of cells that pass 64 bits are refused, not wrapped") {
  // A full block meets 2^15 cells in each of 2^3 steps, so each half is 2^62.
  MacroActions actions = edge().core(0).multiply_actions(block(128, 32), Count{1} << 44);
  const MacroActions other_half = actions;
  CHECK_THROWS_AS(actions += other_half, OverflowError);
}

}  // namespace
}  // namespace cimsim
