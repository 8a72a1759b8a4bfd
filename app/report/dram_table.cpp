#include "app/report/dram_table.h"

#include "app/report/input_tables.h"
#include "arch/file/hardware_file.h"
#include "driver/digest.h"
#include "driver/pricing.h"

namespace cimsim {
namespace {

std::string replay_id(const Arch& arch, std::span<const DdrAccess> accesses) {
  Digest digest;
  digest << cimsim_version() << arch_to_yaml(arch);
  for (const auto& [write, runs, arrival] : accesses) {
    digest << write << runs.address << runs.run.value() << runs.runs << runs.stride;
    if (arrival > Seconds(0)) digest << "at" << arrival.value();
  }
  return "r" + digest.text();
}

}  // namespace

Table dram_table(const Chip& chip, const std::string& trace, std::span<const DdrAccess> accesses,
                 const DdrReplay& result) {
  const DdrActions& actions = result.actions;
  const double nanoseconds = result.time.value() * 1e9;
  const auto bursts = static_cast<double>(actions.read_bursts + actions.write_bursts);
  const DdrReplayEnergy energy = energy_of(result, chip);
  Row row = row_of_run(replay_id(chip.arch(), accesses));
  add_version(row);
  row.add("trace", trace, "The trace file's name");
  row.add("arch", chip.arch().name, "The chip's name");
  row.add("useful_bytes", result.useful_bytes, "What the trace asks for");
  row.add("bus_bytes", result.bus_bytes, "With the unused part of each burst");
  row.add("ddr_cycles", result.cycles, "Of the DDR's command clock");
  row.add("time_ns", nanoseconds, "Until the last data has left the bus");
  row.add("useful_gb_per_s", ratio(result.useful_bytes.real(), nanoseconds),
          "`useful_bytes` over `time_ns`");
  row.add("ddr_peak_gb_per_s", chip.arch().ddr.peak_bytes_per_second() / 1e9, "Of all channels");
  row.add("burst_efficiency", ratio(result.useful_bytes.real(), result.bus_bytes.real()),
          "`useful_bytes` over `bus_bytes`");
  row.add("row_hit_rate", ratio(static_cast<double>(actions.row_hits), bursts),
          "The share of bursts that were not the first after an activate");
  row.add("activates", actions.activates, "Over all channels; rows reopen after each refresh");
  row.add("refreshes", actions.refreshes, "Over all channels");
  row.add("energy_pj", (energy.core + energy.io).value() * 1e12, "Of the DDR, with its I/O");
  row.add("core_energy_pj", energy.core.value() * 1e12,
          "Activates, reads, writes, refresh and background");
  return single_row("summary", std::move(row));
}

}  // namespace cimsim
