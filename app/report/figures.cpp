#include "app/report/figures.h"

#include <algorithm>

#include "app/report/chip_columns.h"
#include "app/report/input_tables.h"
#include "app/report/other_options.h"
#include "app/report/other_traffic.h"
#include "app/report/run_warnings.h"
#include "driver/deadline.h"
#include "driver/roofline.h"
#include "mapper/graph/conv_transform.h"

namespace cimsim {
namespace {

constexpr double kGiga = 1e9;
constexpr double kTera = 1e12;

constexpr std::array<std::string_view, kCauseNames.size()> kCauseMeanings{
    "A network input, the first time that a group reads it",
    "Another group's result, the first time that a group reads it",
    "State that lasts between inferences, such as a KV cache",
    "Data read again because neighbouring tiles overlap",
    "Data read again through loop order or after an eviction",
    "Weights, biases and norm parameters, the first time in a group",
    "Weights, biases and norm parameters read again",
    "Evicted intermediates and partial sums, coming back",
    "Read for a copy that only changes layout",
    "Network outputs",
    "Results for a later group",
    "State written for a later inference",
    "Evicted intermediates and partial sums, going out",
    "Written by a copy that only changes layout"};

constexpr std::array<std::string_view, kActivityNames.size()> kActivityMeanings{
    "Of `cycles`: macros computing",    "Of `cycles`: vector units computing",
    "Of `cycles`: waiting for the DDR", "Of `cycles`: waiting for the SRAM",
    "Of `cycles`: waiting for the NoC", "Of `cycles`: waiting for weights to be written",
    "Of `cycles`: launching groups"};

}  // namespace

std::string_view cause_meaning(std::size_t cause) { return kCauseMeanings.at(cause); }

std::string_view activity_meaning(std::size_t activity) { return kActivityMeanings.at(activity); }

Figures::Figures(const RunResult& result)
    : result_(result), tally_(result.counters.total), price_(result.price.total), whole_run_(true) {
  for (OpId op = 0; op < result.inputs.graph->op_count(); ++op) add_operator(op);
  for (const GroupEstimate& estimate : result.estimates) add_estimate(estimate);
}

Figures::Figures(const RunResult& result, std::size_t group)
    : result_(result),
      tally_(result.counters.groups.at(group)),
      price_(result.price.groups.at(group)),
      whole_run_(false) {
  for (const OpId op : result.plan.groups.at(group).ops) add_operator(op);
  add_estimate(result.estimates.at(group));
}

void Figures::add_operator(OpId id) {
  const Graph& graph = *result_.inputs.graph;
  const Operator& op = graph.op(id);
  ++op_count_;
  macs_ += nominal_macs(op);
  const OpTally& tally = result_.counters.ops.at(to_index(id));
  if (tally.actions.macro.cycles == 0) return;
  macro_macs_ += nominal_macs(op);
  // What masks and zeros let the macros skip keeps none of them busy.
  const double done = ratio(static_cast<double>(tally.executed_macs - tally.recomputed_macs),
                            static_cast<double>(macs(op)));
  time_at_peak_ += time_at_array_peak(graph, op, *result_.inputs.chip) * std::min(done, 1.0);
}

void Figures::add_estimate(const GroupEstimate& estimate) {
  estimated_cycles_ += estimate.cycles;
  estimated_ddr_bytes_ += estimate.ddr_bytes;
  estimated_energy_ += estimate.energy;
}

void Figures::add_columns(Row& row) const {
  row.add("op_count", op_count_, "Operators");
  row.add("macs", macs_, "Multiply-accumulates of the network as it is written");
  if (whole_run_) {
    row.add("warning_count", std::ssize(run_warnings(result_)), "Warnings on standard error");
  }
  add_speed(row);
  add_traffic(row);
  add_frame_rate(row);
  add_causes(row);
  add_efficiency(row);
  row.add("estimated_cycles", estimated_cycles_, "Cycles that the mapper expected");
  row.add("estimated_ddr_bytes", estimated_ddr_bytes_,
          "Traffic that the mapper expected, without evictions");
  add_time_split(row);
  add_ddr_quality(row);
  if (whole_run_) add_residency(row);
  add_memories(row);
  row.add("estimated_energy_uj", estimated_energy_.value() * 1e6,
          "Energy that the mapper expected");
  row.add("chip_energy_uj", price_.chip_energy.value() * 1e6,
          "Energy for one batch, without the DDR's");
  row.add("executed_macs", tally_.executed_macs,
          "Those that were done: with halos repeated, and without what a mask, a transform or "
          "skipped zeros save");
  if (!whole_run_) return;
  row.add("meets_deadline", meets_deadline(result_.inputs, tally_.cycles),
          "Whether the latency is within `--deadline`; true without one");
  add_power(row);
  add_warnings(row, *result_.inputs.chip, run_warnings(result_));
  add_chip_in_brief(row, *result_.inputs.chip);
  add_other_traffic(row, result_.price.other_traffic);
  row.add("other_traffic_power_at_fps_w", result_.price.other_power_at_fps.value(),
          "Their mean power at `fps`, with the gaps between frames");
  row.add("transformed_convs",
          Count{std::ranges::count(result_.inputs.graph->ops, kOutputTransform, &Operator::type)},
          "Convs that ran by Winograd's method or an FFT");
  add_other_options(row, result_.inputs.options);
}

void Figures::add_power(Row& row) const {
  const RunPrice& price = result_.price;
  row.add("energy_low_uj", price.energy_low.value() * 1e6,
          "The low end of an 80% band around `energy_uj`");
  row.add("energy_high_uj", price.energy_high.value() * 1e6, "Its high end");
  row.add("idle_power_w", price.idle_power.value(),
          "Of the die and the DDR, between frames that are far apart");
  row.add("die_power_at_fps_w", price.power_at_fps.die.value(),
          "The die's part of `power_at_fps_w`");
  row.add("ddr_power_at_fps_w", price.power_at_fps.ddr.value(), "The DDR's part");
}

void Figures::add_speed(Row& row) const {
  const MacroActions& macro = tally_.actions.core.macro;
  double cell_cycles = 0;
  for (int kind = 0; kind < std::ssize(tally_.kinds); ++kind) {
    const MacroSpec& spec = result_.inputs.chip->core(kind).macro();
    cell_cycles += static_cast<double>(tally_.kinds[to_index(kind)].actions.macro.cycles) *
                   static_cast<double>(spec.rows * spec.cols);
  }
  const Cycles computing = tally_.time[static_cast<std::size_t>(Activity::compute)] +
                           tally_.time[static_cast<std::size_t>(Activity::vector)];
  row.add("cycles", tally_.cycles, "Cycles of the chip's clock, for one batch");
  row.add("latency_ms", seconds() * 1e3, "The time for one batch");
  if (whole_run_) {
    row.add("inferences_per_s", ratio(batch(), result_.period.value()),
            "Batch x `replicas` / latency, or the steady rate under `--inferences`");
  }
  row.add("array_utilization", ratio(time_at_peak_.value(), batch_seconds()),
          "MACs done in macros over their peak in that time, from 0 to 1");
  row.add("array_fill", ratio(static_cast<double>(macro.cell_cycles_in_use), cell_cycles),
          "The share of a working macro's cells that hold weights");
  row.add("compute_time_fraction", ratio(computing.real(), tally_.cycles.real()),
          "The share of the time in which macros or vector units compute");
}

void Figures::add_traffic(Row& row) const {
  const Traffic& traffic = tally_.traffic;
  const auto achieved = [this](Bytes bytes) {
    return ratio(bytes.real(), batch_seconds()) / kGiga;
  };
  row.add("ddr_read_bytes", traffic.read(), "Useful bytes read: the sum of the `read_` columns");
  row.add("ddr_write_bytes", traffic.written(),
          "Useful bytes written: the sum of the `write_` columns");
  row.add("ddr_total_bytes", traffic.total(), "Useful bytes read and written");
  row.add("ddr_bus_bytes", tally_.ddr_bus_bytes,
          "Bytes on the bus, with the unused part of each burst");
  if (whole_run_) {
    row.add("ddr_floor_bytes", result_.floor,
            "What no schedule avoids: touched inputs, weight matrices and outputs");
  }
  row.add("ddr_read_gb_per_s", achieved(traffic.read()),
          "Achieved: bytes read x `replicas` / latency");
  row.add("ddr_write_gb_per_s", achieved(traffic.written()),
          "Achieved: bytes written x `replicas` / latency");
  row.add("ddr_total_gb_per_s", achieved(traffic.total()),
          "Achieved: bytes read and written x `replicas` / latency");
}

void Figures::add_frame_rate(Row& row) const {
  const double fps = result_.inputs.options.fps;
  const double batches_per_second = fps / batch();
  const auto required = [&](Bytes bytes) { return bytes.real() * batches_per_second / kGiga; };
  row.add("fps", fps, "Samples a second, from `--fps`");
  row.add("required_read_gb_per_s", required(tally_.traffic.read()),
          "Bytes read for each sample x `fps`");
  row.add("required_write_gb_per_s", required(tally_.traffic.written()),
          "Bytes written for each sample x `fps`");
  row.add("required_total_gb_per_s", required(tally_.traffic.total()),
          "Bytes read and written for each sample x `fps`");
  if (!whole_run_) return;
  row.add("meets_fps", result_.price.meets_fps, "Whether `inferences_per_s` reaches `fps`");
  row.add("power_at_fps_w", result_.price.power_at_fps.total().value(),
          "Mean power at `fps`, with the gaps between frames; flat out if it cannot keep up");
}

void Figures::add_causes(Row& row) const {
  for (std::size_t i = 0; i < kCauseNames.size(); ++i) {
    row.add(std::string(kCauseNames[i]) + "_bytes", tally_.traffic[static_cast<Cause>(i)],
            kCauseMeanings[i]);
  }
  row.add("spill_count", tally_.spill_count, "Evictions of data that was still needed");
  row.add("eviction_bytes", tally_.eviction_bytes,
          "All DDR bytes that evictions caused, with reloads of clean data");
  row.add("sram_peak_bytes", tally_.sram_peak,
          "The most that the shared SRAM held, for all replicas");
  row.add("array_write_bytes", tally_.array_write_bytes, "Written into macros, with all copies");
  row.add("recomputed_macs", tally_.recomputed_macs, "MACs repeated for halos");
}

void Figures::add_efficiency(Row& row) const {
  const double tera_operations = 2 * static_cast<double>(macs_) / kTera;
  const double tops = ratio(tera_operations, batch_seconds());
  const double energy = price_.energy.value();
  row.add("energy_uj", energy * 1e6, "Energy for one batch, with the DDR's");
  row.add("power_w", ratio(energy, batch_seconds()), "Energy x `replicas` / latency");
  row.add("tops", tops, "2 x `macs` x `replicas` / latency, in 10^12 a second");
  row.add("system_tops_per_w", ratio(tera_operations, energy),
          "Operations over all energy, the DDR's included");
  row.add("chip_tops_per_w", ratio(tera_operations, price_.chip_energy.value()),
          "Operations over the energy without the DDR's");
  row.add("macro_tops_per_w",
          ratio(2 * static_cast<double>(macro_macs_) / kTera, price_.macro_energy.value()),
          "The operations that macros do, over their energy alone");
  if (!whole_run_) return;
  const Chip& chip = *result_.inputs.chip;
  add_area(row, chip);
  row.add("tops_per_mm2", ratio(tops, chip.area().value()), "`tops` / `area_mm2`");
  add_macro_limits(row, chip);
}

void Figures::add_time_split(Row& row) const {
  for (std::size_t i = 0; i < kActivityNames.size(); ++i) {
    row.add(std::string(kActivityNames[i]) + "_cycles", tally_.time[i], kActivityMeanings[i]);
  }
  auto longest =
      static_cast<std::size_t>(std::ranges::max_element(tally_.time) - tally_.time.begin());
  if (tally_.cycles == Cycles(0)) longest = static_cast<std::size_t>(Activity::launch);
  row.add_word("bound", std::string(kActivityNames[longest]), kActivityNames,
               "The largest of those seven parts; `launch` where no time passes");
}

void Figures::add_residency(Row& row) const {
  row.add("inferences", result_.inferences, "Batches in the simulated stream");
  row.add("inferences_in_flight", result_.in_flight, "Of those, how many ran at once");
  row.add("programmed_weight_bytes", result_.resident_weights,
          "Weights that stay in macros between inferences, and cost no traffic");
  row.add_or_endless(
      "lifetime_days", result_.price.lifetime_days,
      "At `fps`, with writes spread evenly over the cells that are not resident; empty if "
      "nothing wears");
}

void Figures::add_memories(Row& row) const {
  if (whole_run_) {
    const Assignment& assignment = result_.plan.assignment;
    Bits warm;
    for (const auto& [memory, size] : assignment.residency.warm_sizes) warm += size;
    row.add("warm", assignment.warm, "From `--warm`, or the mapping file");
    row.add("replicas", assignment.replicas,
            "Copies of the network that ran at once. Bytes and energy are for one batch, and rates "
            "for the chip");
    row.add("warm_sram_bytes", to_bytes(warm),
            "Constants and state that each replica keeps in the SRAMs between inferences");
  }
  row.add("sram_traffic_bytes",
          (tally_.actions.sram_read + tally_.actions.sram_written) / tally_.replicas,
          "The shared SRAM's reads and writes");
  row.add("local_sram_peak_bytes", tally_.local_sram_peak,
          "The most that any core's local SRAM held");
  row.add("core_to_core_bytes", tally_.core_to_core_bytes,
          "Passed from one core to another over the NoC");
}

void Figures::add_ddr_quality(Row& row) const {
  const DdrActions& ddr = tally_.actions.ddr;
  row.add("ddr_row_hit_rate",
          ratio(static_cast<double>(ddr.row_hits),
                static_cast<double>(ddr.read_bursts + ddr.write_bursts)),
          "The share of bursts that found their row open");
  row.add("ddr_burst_efficiency", ratio(tally_.traffic.total().real(), tally_.ddr_bus_bytes.real()),
          "Useful bytes / bus bytes");
  if (!whole_run_) return;
  Bytes busiest;
  for (const Sample& sample : result_.counters.samples) {
    busiest = std::max(busiest, sample.ddr_read + sample.ddr_written);
  }
  const Seconds window = result_.counters.sample_period / arch().clock;
  row.add("ddr_peak_window_gb_per_s", ratio(busiest.real(), window.value()) / kGiga,
          "Useful bandwidth in the run's busiest window");
  row.add("ddr_window_us", window.value() * 1e6, "The length of those windows");
}

}  // namespace cimsim
