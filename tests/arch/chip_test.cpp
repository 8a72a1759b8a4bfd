#include "arch/chip.h"

#include <algorithm>
#include <cmath>
#include <random>

#include "arch/cost_info.h"
#include "arch/hardware_file.h"
#include "arch/provenance.h"
#include "arch/sram_model.h"
#include "common/bundled.h"
#include "tests/support/catch.h"

namespace cimsim {
namespace {

using Overrides = std::vector<std::string>;

Chip edge(const Overrides& overrides = {}) { return Chip(load_arch("edge", overrides)); }

/// Slow enough for any macro, so that cycles are whole.
Chip slow(const std::string& kind, Overrides overrides = {}) {
  overrides.insert(overrides.begin(), {"macro.kind=" + kind, "clock=1MHz"});
  return edge(overrides);
}

BlockUse block(Count rows, Count outputs, Count activation_bits = 8, Count weight_bits = 8) {
  return {rows, outputs, rows * outputs, activation_bits, weight_bits};
}

double joules_per_mac(const Chip& chip, Count activation_bits = 8, Count weight_bits = 8) {
  return 2e-12 / chip.macro_peak_tops_per_watt(activation_bits, weight_bits);
}

double picojoules_in(const Chip& chip, const std::string& name, const Actions& actions,
                     Seconds elapsed = Seconds()) {
  const auto parts = chip.energy_breakdown(actions, elapsed);
  const auto found = std::ranges::find(parts, name, &ComponentEnergy::component);
  REQUIRE(found != parts.end());
  return found->energy.value() * 1e12;
}

Actions computing(const Chip& chip, const BlockUse& use) {
  return {.core = {.macro = chip.multiply_actions(use, 1)}};
}

CostFigure figure(const Chip& chip, const std::string& key) {
  const auto figures = cost_figures(chip);
  const auto found = std::ranges::find(figures, key, &CostFigure::key);
  REQUIRE(found != figures.end());
  return *found;
}

Actions some_of_everything() {
  return {{{11, 1300, 170000, 1900, 230, 2900, 31}, 3700, 410, Bytes(4300), Bytes(4700)},
          Bytes(530),
          Bytes(590),
          610,
          {2, 7, 3, 8, 1, Seconds(1e-7)}};
}

}  // namespace

TEST_CASE("edge holds 256 KiB of weights and reaches 8.192 TOPS") {
  const Chip chip = edge();
  CHECK(chip.array_capacity() == Bytes(262144));
  CHECK(chip.macro_clock() == Hertz(500e6));
  CHECK_THAT(chip.peak_macs_per_second(8, 8), WithinRel(16 * 128 * 32 / 8.0 * 500e6));
  CHECK_THAT(chip.peak_macs_per_second(4, 4), WithinRel(16 * 128 * 64 / 4.0 * 500e6));
}

TEST_CASE("the chips for general use raise no warning") {
  const std::string name =
      GENERATE("edge", "server", "edge_analog", "rram_resident", "single_macro");
  CHECK(chip_warnings(Chip(load_arch(name))).empty());
}

TEST_CASE("a weight takes whole columns") {
  CHECK(edge().outputs_per_macro(3) == 85);
  CHECK(edge({"macro.bits_per_cell=3"}).outputs_per_macro(8) == 85);
  const Chip narrow = edge({"macro.cols=7"});
  CHECK(narrow.outputs_per_macro(8) == 0);
  CHECK(narrow.peak_macs_per_second(8, 8) == 0);
  CHECK(narrow.macro_peak_tops_per_watt(8, 8) == 0);
}

TEST_CASE("a vector takes input steps x row groups x rounds of conversion") {
  CHECK(edge().cycles_per_vector(block(27, 16)) == 8);
  const Overrides uneven{"macro.input_bits_per_cycle=3", "macro.rows_active=48"};
  CHECK(slow("sram-digital", uneven).cycles_per_vector(block(128, 32)) == 3 * 3);
  CHECK(slow("sram-digital", uneven).cycles_per_vector(block(96, 32)) == 3 * 2);
  const Chip shared = slow("rram", {"macro.bits_per_cell=2", "macro.adc_count=24"});
  CHECK(shared.cycles_per_vector(block(128, 64)) == 8 * 11);  // 256 conversions
  CHECK(shared.cycles_per_vector(block(128, 6)) == 8);
  const Chip merged = slow("sram-analog", {"macro.columns_per_conversion=3", "macro.adc_count=32"});
  CHECK(merged.cycles_per_vector(block(128, 32)) == 8 * 3);  // three for each weight
  const Chip magnitude = edge({"macro.input_encoding=sign-magnitude"});
  CHECK(magnitude.cycles_per_vector(block(128, 32)) == 7);
  CHECK(magnitude.cycles_per_vector(block(128, 32, 1)) == 1);
  const Chip integrating = slow("rram", {"macro.steps_per_conversion=4", "macro.adc_count=64"});
  CHECK(integrating.cycles_per_vector(block(128, 32)) == 8 + 2 * 3);
}

TEST_CASE("multiplying counts what is switched") {
  const MacroActions actions = edge({"macro.rows_active=16"}).multiply_actions(block(27, 2), 10);
  CHECK(actions.cycles == 160);
  CHECK(actions.row_drives == 2160);
  CHECK(actions.cell_operations == 34560);
  CHECK(actions.conversions == 2560);
  CHECK(actions.shift_adds == 320);
  CHECK(actions.cell_cycles_in_use == 69120);
}

TEST_CASE("a diagonal block computes with its weights only, but is written whole") {
  const BlockUse diagonal{.rows = 126, .outputs = 14, .weights = 126};
  CHECK(edge().multiply_actions(diagonal, 1).cell_operations == 8064);
  CHECK(edge().write_actions(diagonal).cell_writes == 14112);
}

TEST_CASE("writes take their bytes over the width, times the programming pulses") {
  CHECK(edge().write_time(block(128, 32)) == Cycles(128));
  CHECK(edge().write_time(block(11, 3)) == Cycles(2));
  CHECK(edge({"macro.kind=rram"}).write_time(block(1, 64)) == Cycles(50));
  CHECK(edge({"macro.kind=rram", "macro.bits_per_cell=2"}).write_time(block(1, 64)) == Cycles(150));
  CHECK(edge({"macro.kind=pcm", "macro.write_time=1us"}).write_time(block(1, 1)) == Cycles(500));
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
      for (Count outputs = 1; outputs <= chip.outputs_per_macro(bits); ++outputs) {
        const BlockUse use = block(rows, outputs, 8, bits);
        best = std::max(best, static_cast<double>(use.weights) / chip.cycles_per_vector(use));
      }
    }
    CHECK_THAT(chip.peak_macs_per_second(8, bits), WithinRel(best * 500e6));
  }
}

TEST_CASE("a macro that cannot reach the clock runs slower, and says so") {
  const Chip chip = edge({"macro.cycle_time=5ns"});
  CHECK_THAT(chip.macro_clock().value(), WithinRel(200e6));
  CHECK_THAT(chip.cycles_per_vector(block(128, 32)), WithinRel(20.0));
  CHECK_THAT(chip_warnings(chip).at(0), has_text("500 MHz and run at 200 MHz"));
  CHECK(chip_warnings(edge({"macro.cycle_time=2ns"})).empty());

  const auto clock = [](const std::string& set) {
    return edge({"clock=50GHz", set}).macro_clock();
  };
  CHECK(clock("macro.pipeline_stages=1") < clock("macro.pipeline_stages=2"));
  CHECK(clock("macro.pipeline_stages=64") < Hertz(2e9));
  CHECK(clock("technology.vdd=0.6") < clock("technology.vdd=0.9"));
  CHECK(clock("technology.node=65") < clock("technology.node=7"));
  CHECK(clock("macro.rows=1024") < clock("macro.rows=64"));
}

TEST_CASE("a narrow ADC loses bits, and says so") {
  const auto lost = [](const Overrides& set) { return slow("sram-analog", set).adc_bits_lost(); };
  CHECK(lost({"macro.adc_bits=7", "macro.rows_active=127"}) == 0);
  CHECK(lost({"macro.adc_bits=7"}) == 1);  // sums from 0 to 128
  CHECK(lost({"macro.adc_bits=12"}) == 0);
  CHECK(lost({"macro.input_bits_per_cycle=2", "macro.bits_per_cell=2"}) == 3);  // up to 1,152
  CHECK(lost({"macro.columns_per_conversion=4"}) == 3);                         // up to 1,920
  CHECK(lost({"macro.signed_weights=differential"}) == 1);
  CHECK(lost({"macro.input_bits_per_cycle=32", "macro.steps_per_conversion=32"}) == 1023);
  CHECK(edge().adc_bits_lost() == 0);
  CHECK_THAT(chip_warnings(slow("pcm", {"macro.adc_bits=5"})).at(0),
             has_text("5 bits") && has_text("needs 8"));
}

TEST_CASE("energy rises with voltage, node, precision and activity") {
  const std::string kind = GENERATE("sram-digital", "sram-analog", "rram", "pcm");
  const auto energy = [&](const std::string& set) { return joules_per_mac(slow(kind, {set})); };
  CHECK_THAT(energy("technology.vdd=1.2") / energy("technology.vdd=0.6"), WithinRel(4.0, 1e-9));
  CHECK(energy("macro.input_activity=0.2") < energy("macro.input_activity=0.4"));
  CHECK(energy("macro.weight_sparsity=0.5") < energy("macro.weight_sparsity=0"));
  const Chip chip = slow(kind);
  CHECK(joules_per_mac(chip, 4, 8) < joules_per_mac(chip, 8, 8));
  CHECK(joules_per_mac(chip, 8, 4) < joules_per_mac(chip, 8, 8));
  CHECK(chip.peak_macs_per_second(4, 8) > chip.peak_macs_per_second(8, 8));
  CHECK(chip.peak_macs_per_second(8, 4) > chip.peak_macs_per_second(8, 8));

  const std::vector<int> nodes{4, 7, 14, 22, 28, 32, 45, 65, 180};
  for (std::size_t i = 1; i < nodes.size(); ++i) {
    const Chip small = slow(kind, {"technology.node=" + std::to_string(nodes[i - 1])});
    const Chip large = slow(kind, {"technology.node=" + std::to_string(nodes[i])});
    const double least = std::pow(static_cast<double>(nodes[i]) / nodes[i - 1], 0.7);
    CHECK(joules_per_mac(large) >= least * joules_per_mac(small));
    CHECK(large.cost(Cost::sram_read) >= least * small.cost(Cost::sram_read));
    CHECK(large.area() > small.area());
  }
}

TEST_CASE("each ADC bit costs energy and area, and taller arrays amortise it") {
  const std::string kind = GENERATE("sram-analog", "rram", "pcm");
  for (int bits = 1; bits < 14; ++bits) {
    const Chip narrow = slow(kind, {"macro.adc_bits=" + std::to_string(bits)});
    const Chip wide = slow(kind, {"macro.adc_bits=" + std::to_string(bits + 1)});
    CHECK(joules_per_mac(narrow) < joules_per_mac(wide));
    CHECK(narrow.macro_area() < wide.macro_area());
  }
  for (int rows = 16; rows < 2048; rows *= 2) {
    const auto with_rows = [&](int count) {
      return joules_per_mac(
          slow(kind, {"macro.adc_bits=4", "macro.rows=" + std::to_string(count)}));
    };
    CHECK(with_rows(2 * rows) < with_rows(rows));
  }
  CHECK(slow(kind, {"macro.adc_count=32"}).macro_area() < slow(kind).macro_area());
}

TEST_CASE("a partly used macro pays for whole word lines, but only for its own columns") {
  const Chip chip = slow("sram-analog");
  const auto share = [&chip](const std::string& name, const BlockUse& use) {
    return picojoules_in(chip, name, computing(chip, use)) /
           picojoules_in(chip, name, computing(chip, block(128, 32)));
  };
  CHECK_THAT(share("macro_drivers", block(128, 8)), WithinRel(1.0));
  CHECK_THAT(share("macro_cells", block(128, 8)), WithinRel(0.25));
  CHECK_THAT(share("macro_adc", block(128, 8)), WithinRel(0.25));
  CHECK_THAT(share("macro_drivers", block(32, 32)), WithinRel(0.25));
  CHECK_THAT(share("macro_adc", block(32, 32)), WithinRel(1.0));
}

TEST_CASE("components sum to the total, which is linear") {
  for (const std::string& name : bundled_names(Bundle::kHardware)) {
    const Chip chip(load_arch(name));
    Actions actions = some_of_everything();
    Joules sum;
    for (const ComponentEnergy& part : chip.energy_breakdown(actions, Seconds(1e-6))) {
      CHECK(part.energy >= Joules());
      sum += part.energy;
    }
    CHECK_THAT(chip.energy(actions, Seconds(1e-6)).value(), WithinRel(sum.value()));
    actions += some_of_everything();
    CHECK_THAT(chip.energy(actions, Seconds(2e-6)).value(), WithinRel(2 * sum.value(), 1e-12));
  }
}

TEST_CASE("each component is its actions times their price") {
  const auto [setting, component, expected] = GENERATE(table<std::string, std::string, double>({
      {"energy.row_drive=2pJ", "macro_drivers", 2600},
      {"energy.cell_operation=1fJ", "macro_cells", 170},
      {"energy.adder_tree=2fJ", "macro_adder_tree", 340},
      {"energy.macro_control=1pJ", "macro_control", 11},
      {"energy.cell_write=1pJ", "macro_write", 2900},
      {"energy.vector_operation=1pJ", "vector_unit", 3700},
      {"energy.accumulation=1pJ", "accumulator", 410},
      {"energy.sram_read=1pJ", "sram", 530 + 590 * 27.29 / 32},
      {"energy.noc_hop=1pJ", "noc", 610},
      {"leakage.macro=1mW", "macro_leakage", 16000},
      {"leakage.core=1mW", "core_leakage", 4000},
      {"leakage.sram=1mW", "sram_leakage", 1000},
      {"ddr.energy.activate=1nJ", "ddr_activate", 2000},
      {"ddr.energy.read_burst=1nJ", "ddr_read", 7000},
      {"ddr.energy.write_burst=1nJ", "ddr_write", 3000},
      {"ddr.energy.io_per_bit=1pJ", "ddr_io", 2560},
      {"ddr.energy.idle_background=10mW", "ddr_background", 1900 * 10 + 100 * 47.4},
  }));
  CHECK_THAT(picojoules_in(edge({setting}), component, some_of_everything(), Seconds(1e-6)),
             WithinRel(expected, 1e-9));
}

TEST_CASE("figures for the whole macro replace the model's") {
  const Chip chip = edge({"macro.cycle_energy=100pJ", "macro.area=0.5mm2"});
  CHECK_THAT(chip.macro_peak_tops_per_watt(8, 8), WithinRel(2.0 * 128 * 32 / 800, 1e-9));
  CHECK_THAT(chip.energy(computing(chip, block(128, 32)), Seconds()).value(),
             WithinRel(800e-12, 1e-9));
  CHECK_THAT((chip.area() - edge().area()).value(),
             WithinRel(16 * (0.5 - edge().macro_area().value()), 1e-9));
}

TEST_CASE("the chip's area counts every instance") {
  const Chip chip = edge({"macro.area=1mm2", "area.input_buffer=10mm2", "area.accumulator=100mm2",
                          "area.vector_unit=1000mm2", "area.sram=0.1mm2", "area.noc=0.01mm2",
                          "ddr.interface_area=0.001mm2"});
  CHECK_THAT(chip.area().value(), WithinRel(4456.112, 1e-9));
}

TEST_CASE("an idle chip leaks, and its DDR refreshes") {
  const Chip chip = edge({"leakage.macro=1mW", "leakage.core=2mW", "leakage.sram=3mW",
                          "leakage.noc=4mW", "ddr.preset=hbm2"});
  CHECK_THAT(chip.idle_power().value() * 1e3, WithinRel(31 + 2 * (48 + 60840.0 / 3900), 1e-9));
  CHECK(edge({"sram.device=high-performance"}).cost(Cost::sram_leakage) >
        100 * edge().cost(Cost::sram_leakage));
}

TEST_CASE("only non-volatile cells wear out") {
  CHECK_FALSE(edge().endurance());
  CHECK(slow("rram").endurance() == 1e6);
  CHECK(slow("pcm", {"macro.endurance=2e9"}).endurance() == 2e9);
}

TEST_CASE("SRAM costs rise with capacity, inside the table and beyond it") {
  const Technology technology{Nanometres(28), Volts(0.9)};
  SramCosts smaller;
  for (Count size = 64; size < (Count{1} << 34); size += size / 2) {
    const SramCosts costs = sram_costs(Bytes(size), Bytes(48), SramDevice::low_standby, technology);
    CHECK(costs.read > smaller.read);
    CHECK(costs.write > smaller.write);
    CHECK(costs.leakage > smaller.leakage);
    CHECK(costs.area > smaller.area);
    smaller = costs;
  }
}

TEST_CASE("every figure says where it came from") {
  for (std::size_t i = 0; i < kCostCount; ++i)
    CHECK(cost_table().at(i).cost == static_cast<Cost>(i));
  const Chip chip =
      edge({"energy.noc_hop=300fJ", "macro.factors.cells=2", "ddr.energy.refresh=1nJ"});
  CHECK_THAT(figure(chip, "energy.noc_hop").value, WithinRel(0.3));
  CHECK(figure(chip, "energy.noc_hop").unit == "pJ");
  CHECK_THAT(figure(chip, "energy.noc_hop").source, has_text("set by"));
  CHECK_THAT(figure(chip, "energy.adder_tree").source, has_text("factor of 2"));
  CHECK_THAT(figure(chip, "energy.sram_read").source, has_text("CACTI"));
  CHECK_THAT(figure(chip, "ddr.energy.refresh").source, has_text("set by"));
  CHECK_THAT(figure(chip, "ddr.energy.activate").source, has_text("assumption"));
}

TEST_CASE("macro costs are blind, calibrated or overridden") {
  CHECK(macro_cost_basis(edge({"macro.factors.area=2"})).name == "blind");
  CHECK(macro_cost_basis(Chip(load_arch("wang_vlsi_2022"))).name == "calibrated");
  CHECK(macro_cost_basis(edge({"macro.cycle_energy=1pJ"})).name == "overridden");
}

TEST_CASE("costs stay finite at the ends of every range") {
  const std::string kind = GENERATE("sram-digital", "rram");
  const std::string vdd = GENERATE("technology.vdd=0.3", "technology.vdd=5");
  const Overrides tiny{vdd,
                       "technology.node=4",
                       "macro.rows=1",
                       "macro.cols=1",
                       "sram.size=1B",
                       "macro.input_activity=0"};
  const Overrides huge{vdd,
                       "technology.node=180",
                       "macro.rows=1048576",
                       "macro.cols=1048576",
                       "sram.size=256TiB",
                       "macro.bits_per_cell=16",
                       "macro.input_bits_per_cycle=32"};
  for (const Overrides& overrides : {tiny, huge}) {
    const Chip chip = slow(kind, overrides);
    for (const CostFigure& each : cost_figures(chip)) {
      INFO(each.key);
      CHECK((std::isfinite(each.value) && each.value >= 0));
    }
    CHECK(chip.macro_clock() > Hertz());
    CHECK(chip.macro_peak_tops_per_watt(1, 1) > 0);
  }
}

}  // namespace cimsim
