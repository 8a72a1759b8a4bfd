#include <sstream>

#include "app/report/comparison.h"
#include "app/report/run_tables.h"
#include "app/report/table_json.h"
#include "app/report/terminal.h"
#include "app/report/verification.h"
#include "arch/cost/error_bands.h"
#include "arch/file/hardware_file.h"
#include "tests/support/catch.h"

namespace cimsim {
namespace {

constexpr std::string_view kLinear = R"(
name: "=net"
inputs: [{name: x, shape: [2, 1000, 512]}]
ops: [{name: fc, type: linear, out_features: 500}]
)";

/// 512,000,000 MACs for two samples, in 2 ms, with counts chosen to divide evenly.
RunResult made_up_run(const std::vector<std::string>& settings = {}) {
  RunResult result =
      blank_result({.graph = std::make_shared<Graph>(parse_workload_yaml(kLinear, "net.yaml")),
                    .chip = std::make_shared<Chip>(load_arch("edge", settings))});
  result.period = Seconds(2e-3);
  Tally& tally = result.counters.total;
  tally.cycles = Cycles(1'000'000);
  tally.time = {Cycles(200'000), Cycles(50'000), Cycles(750'000)};
  tally.traffic[Cause::read_input] = Bytes(1'000'000);
  tally.traffic[Cause::read_weight] = Bytes(3'000'000);
  tally.traffic[Cause::write_output] = Bytes(2'000'000);
  tally.ddr_bus_bytes = Bytes(8'000'000);
  tally.actions.ddr = {.read_bursts = 150'000, .write_bursts = 100'000, .row_hits = 200'000};
  tally.actions.core.macro = {.cycles = 1000, .cell_cycles_in_use = Count{1000} * 128 * 64};
  tally.kinds = {{.actions = tally.actions.core}};
  result.counters.groups = {tally};
  result.counters.ops[0].actions = tally.actions.core;
  result.counters.ops[0].executed_macs = 512'000'000;
  result.counters.sample_period = Cycles(1000);
  result.counters.samples = {{Bytes(100), Bytes(0)}, {Bytes(6000), Bytes(4000)}};
  return result;
}

Table priced_summary(RunResult result) {
  result.price =
      price_run(*result.network, result.counters, {result.period, result.inputs.options.fps});
  return run_tables(result).front();
}

TEST_CASE("rates and shares follow from the counters") {
  const Table summary = priced_summary(made_up_run());
  const std::vector<std::pair<std::string, double>> expected = {
      {"macs", 512e6},
      {"latency_ms", 2},
      {"inferences_per_s", 1000},
      {"tops", 0.512},
      {"array_utilization", 0.512 / 8.192},
      {"array_fill", 0.25},
      {"compute_time_fraction", 0.25},
      {"ddr_read_gb_per_s", 2},
      {"ddr_write_gb_per_s", 1},
      {"required_read_gb_per_s", 2e6 * 30 / 1e9},
      {"required_total_gb_per_s", 3e6 * 30 / 1e9},
      {"ddr_row_hit_rate", 0.8},
      {"ddr_burst_efficiency", 0.75},
      {"ddr_peak_window_gb_per_s", 5}};
  for (const auto& [column, value] : expected) {
    INFO(column);
    CHECK_THAT(summary.number(0, column), WithinRel(value, 1e-9));
  }
  CHECK(summary.text(0, "bound") == "ddr");
}

TEST_CASE("the power at a frame rate includes idling between frames") {
  RunResult result = made_up_run({"ddr.timing.xsr=0"});
  const auto summary_at = [&result](double fps) {
    result.inputs.options.fps = fps;
    return priced_summary(result);
  };
  const Table quarter = summary_at(250);
  const double idle = quarter.number(0, "idle_power_w");
  CHECK_THAT(quarter.number(0, "power_at_fps_w"),
             WithinRel(quarter.number(0, "power_w") / 4 + idle * 3 / 4, 1e-9));
  CHECK_THAT(quarter.number(0, "die_power_at_fps_w") + quarter.number(0, "ddr_power_at_fps_w"),
             WithinRel(quarter.number(0, "power_at_fps_w"), 1e-9));
  CHECK_THAT(summary_at(5000).number(0, "power_at_fps_w"),
             WithinRel(quarter.number(0, "power_w"), 1e-9));
  CHECK(summary_at(1000).text(0, "meets_fps") == "true");
  CHECK(summary_at(1001).text(0, "meets_fps") == "false");
}

TEST_CASE("batches that overlap in a stream pay the idle power once") {
  RunResult result =
      made_up_run({"leakage.macro=1mW", "leakage.core=1mW", "leakage.sram=1mW", "leakage.noc=1mW",
                   "ddr.energy.idle_background=4mW", "ddr.energy.refresh=0pJ",
                   "leakage.control=0mW", "power.ddr_phy=0mW", "energy.clock_tree=0pJ",
                   "energy.sequencer=0pJ", "ddr.idle_state=standby"});
  result.counters.total.actions = {};
  result.counters.total.kinds = {{}};
  result.inputs.options.inferences = 8;
  result.period = Seconds(0.5e-3);
  result.inputs.options.fps = GENERATE(30, 3000, 4000);
  // Nothing switches, so at any rate the chip draws 16 + 4 + 1 + 1 mW, and its DDR 2 x 4 mW.
  CHECK_THAT(priced_summary(result).number(0, "power_at_fps_w"), WithinRel(0.030, 1e-9));
}

TEST_CASE("each part of the energy brings its own band") {
  const Table summary = priced_summary(
      made_up_run({"energy.macro_control=1nJ", "power.fixed=1mW", "leakage.noc=2mW"}));
  // The macros' control, the fixed power and the NoC's leakage are given: 1, 2 and 4 uJ.
  const double chip = summary.number(0, "chip_energy_uj");
  const double ddr = summary.number(0, "energy_uj") - chip;
  CHECK_THAT(summary.number(0, "energy_low_uj"),
             WithinRel(7 + kChipBand.low * (chip - 7) + kDdrBand.low * ddr, 1e-9));
  CHECK_THAT(summary.number(0, "energy_high_uj"),
             WithinRel(7 + kChipBand.high * (chip - 7) + kDdrBand.high * ddr, 1e-9));
}

TEST_CASE("the macros' efficiency counts only what macros compute") {
  RunResult result = made_up_run({"leakage.macro=1mW", "energy.macro_control=0pJ"});
  const auto efficiency = [&result] {
    return priced_summary(result).number(0, "macro_tops_per_w");
  };
  CHECK_THAT(efficiency(), WithinRel(0.512 / 0.016, 1e-9));  // 0.512 TOPS from 16 leaking macros
  result.counters.ops[0].actions = {.vector_operations = 512'000'000};
  CHECK(efficiency() == 0);
}

TEST_CASE("a verdict holds each mode against both baselines") {
  RunResult result = made_up_run();
  Table summary;
  for (const auto& [fusion, written] : {std::pair{Fusion::none, 4'000'000},
                                        {Fusion::pattern, 1'000'000},
                                        {Fusion::naive, 2'000'000}}) {
    result.inputs.options.planning.fusion = fusion;
    result.counters.total.traffic[Cause::write_output] = Bytes(written);
    summary.add(summary_row(result));
  }
  const Table verdicts = verdict_table(summary);
  CHECK(verdicts.number(2, "ddr_total_ratio") == 0.75);
  CHECK(verdicts.text(2, "verdict") == "better");
  CHECK(verdicts.number(5, "ddr_total_ratio") == 1.2);
  CHECK(verdicts.text(5, "verdict") == "worse");
  CHECK_THAT(comparison_headline(summary, verdicts), has_text("WORSE  moves 20% more"));
}

TEST_CASE("one byte between the executor and the simulator fails a verification") {
  const RunResult result = made_up_run();
  Verification verification{.ddr_read = Bytes(4'000'000), .ddr_written = Bytes(2'000'000)};
  CHECK_NOTHROW(check_against_counters(verification, result));
  verification.ddr_written += Bytes(1);
  CHECK_THROWS_AS(check_against_counters(verification, result), VerificationError);
}

TEST_CASE("numbers are plain, and text stays text") {
  CHECK(csv_line({1.5e-7, 2e12, -0.25, Count{-3}, Value(), true, "-a,b"}) ==
        "0.00000015,2000000000000,-0.25,-3,,true,\"'-a,b\"\n");
  std::ostringstream json;
  write_json(json, Table{.columns = {{"a"}, {"b"}}, .rows = {{1.5e-7, Value()}, {2e16, "x"}}});
  CHECK(json.str() ==
        "[\n  {\"a\": 0.00000015, \"b\": null},\n  {\"a\": 20000000000000000, \"b\": \"x\"}\n]");
  CHECK(to_text(1.0 / 3) == "0.3333333333");
  CHECK(json_string("</script>\"\n\xFF") == "\"\\u003c/script>\\\"\\n\xEF\xBF\xBD\"");
  CHECK_THROWS_AS(Row().add("x", std::numeric_limits<double>::infinity(), ""), InternalError);
}

TEST_CASE("a terminal shows three digits") {
  CHECK(with_prefix(0.0042, "s") == "4.20 ms");
  CHECK(with_prefix(999'700, "B") == "1.00 MB");
  CHECK(with_prefix(16, "B") == "16 B");
  CHECK(rounded(12345.6) == "12,346");
  CHECK(capacity_text(Bytes(262'144)) == "256 KiB");
}

TEST_CASE("a part is never shown as none or as all") {
  const auto [fraction, text] = GENERATE(table<double, std::string>({{0, "0%"},
                                                                     {0.0004, "under 0.1%"},
                                                                     {0.042, "4.2%"},
                                                                     {0.994, "99%"},
                                                                     {0.996, "99.6%"},
                                                                     {0.9999, "over 99.9%"},
                                                                     {1, "100%"},
                                                                     {1.3, "130%"}}));
  CHECK(percent(fraction) == text);
}

}  // namespace
}  // namespace cimsim
