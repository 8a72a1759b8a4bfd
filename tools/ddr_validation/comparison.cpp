#include "tools/ddr_validation/comparison.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <ctime>
#include <optional>

#include "arch/file/hardware_file.h"
#include "arch/file/traces/trace_file.h"
#include "common/error.h"
#include "common/text.h"
#include "driver/pricing.h"
#include "sim/timing/ddr/replay.h"

namespace cimsim {
namespace {

/// A row of results.csv.
struct Reference {
  const CsvRow& header;
  const CsvRow& row;

  std::string text(const std::string& column) const {
    const auto found = std::ranges::find(header.cells, column);
    if (found == header.cells.end()) throw InputError("results.csv has no column " + column);
    return std::string(row.cell(static_cast<std::size_t>(found - header.cells.begin())));
  }
  double number(const std::string& column) const { return parse_real(text(column)).value(); }
};

void add_pattern(DeviceErrors& device, const Chip& chip, const Reference& reference,
                 const std::filesystem::path& patterns) {
  const DdrSpec& ddr = chip.arch().ddr;
  const std::string pattern = reference.text("pattern");
  const auto accesses =
      read_ddr_trace(CsvReader::read_file(patterns / (pattern + ".csv")), pattern, ddr).accesses;
  const std::clock_t start = std::clock();
  const DdrReplay result = replay(ddr, accesses);
  device.host_time += Seconds(static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
  device.bursts += result.actions.read_bursts + result.actions.write_bursts;
  device.patterns.push_back(
      {.pattern = pattern,
       .time = result.time.value() * 1e9 / reference.number("time_ns") - 1,
       .energy = energy_of(result, chip).core / picojoules(reference.number("energy_pj")) - 1,
       .same_bus_bytes = result.bus_bytes.real() == reference.number("bus_bytes")});
}

}  // namespace

double DeviceErrors::mean(double PatternError::* figure) const {
  double sum = 0;
  for (const PatternError& error : patterns) sum += std::abs(error.*figure);
  return sum / static_cast<double>(patterns.size());
}

const PatternError& DeviceErrors::worst_time() const {
  return *std::ranges::max_element(patterns, {},
                                   [](const PatternError& error) { return std::abs(error.time); });
}

double DeviceErrors::worst_simple_time() const {
  double worst = 0;
  for (const PatternError& error : patterns) {
    if (error.pattern.starts_with("seq_") || error.pattern.starts_with("conflict_")) {
      worst = std::max(worst, std::abs(error.time));
    }
  }
  return worst;
}

std::vector<DeviceErrors> compare_with_dramsim3(const std::filesystem::path& folder) {
  CsvReader results = CsvReader::read_file(folder / "results.csv");
  const CsvRow header = results.next().value();
  std::vector<DeviceErrors> devices;
  std::optional<Chip> chip;
  while (const std::optional<CsvRow> row = results.next()) {
    const Reference reference{header, *row};
    const std::string device = reference.text("device");
    if (devices.empty() || devices.back().device != device) {
      devices.push_back({.device = device});
      chip.emplace(load_arch("reference/" + device));
    }
    add_pattern(devices.back(), *chip, reference, folder / "patterns");
  }
  return devices;
}

std::string error_table(const std::vector<DeviceErrors>& devices) {
  std::string table =
      "| Device | Patterns | Time, mean | Sequential and row-conflict, worst | Time, worst | "
      "Core energy, mean | Bus bytes exact |\n|---|--:|--:|--:|---|--:|--:|\n";
  for (const DeviceErrors& device : devices) {
    const PatternError& worst = device.worst_time();
    table += fmt::format("| `{}` | {} | {:.2f}% | {:.2f}% | {:+.1f}% (`{}`) | {:.2f}% | {} |\n",
                         device.device, device.patterns.size(),
                         100 * device.mean(&PatternError::time), 100 * device.worst_simple_time(),
                         100 * worst.time, worst.pattern, 100 * device.mean(&PatternError::energy),
                         std::ranges::count_if(device.patterns, &PatternError::same_bus_bytes));
  }
  return table;
}

}  // namespace cimsim
