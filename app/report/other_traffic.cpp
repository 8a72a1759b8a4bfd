#include "app/report/other_traffic.h"

#include <fmt/core.h>

#include <cmath>

#include "app/report/terminal.h"

namespace cimsim {
namespace {

double rate_of(const OtherPrice& others) {
  return ratio(others.read_bytes + others.written_bytes, others.time.value());
}

const char* remedy_for(const DdrSpec& ddr) {
  // Refreshes, turnarounds and the chip's own turns take about so much of the peak.
  constexpr double kUsable = 0.7;
  const OtherTraffic& others = ddr.other_traffic;
  if (others.mean_rate().value() > kUsable * ddr.peak_bytes_per_second())
    return "give the DDR more bandwidth";
  return others.priority == Priority::high
             ? "raise ddr.other_traffic.chunk or .queue_depth, or the DDR's bandwidth"
             : "raise ddr.other_traffic.priority, or the DDR's bandwidth";
}

}  // namespace

void add_other_traffic(Row& row, const OtherPrice& others, bool starve) {
  row.add("other_traffic_read_bytes", Count{std::llround(others.read_bytes)},
          "What other masters read from the DDR meanwhile; in no other column of bytes");
  row.add("other_traffic_write_bytes", Count{std::llround(others.written_bytes)},
          "What they wrote");
  row.add("other_traffic_gb_per_s", rate_of(others) / 1e9, "The rate that they got");
  row.add("other_traffic_meets_rate", others.gets_rate() && !starve,
          "Whether they are behind by no more than 2% plus four chunks; true without any");
  row.add("other_traffic_longest_wait_us", others.longest_wait.value() * 1e6,
          "The longest that a request of theirs took, from when it was due");
  row.add("other_traffic_energy_uj", others.energy.value() * 1e6,
          "Of their transfers, in the DDR and its PHY; in no other column of energy or power");
  row.add("other_traffic_power_w", ratio(others.energy.value(), others.time.value()),
          "That energy over its time");
}

void warn_of_other_traffic(std::vector<std::string>& warnings, const DdrSpec& ddr,
                           const OtherPrice& others, std::string_view when) {
  if (others.gets_rate()) return;
  warnings.push_back(fmt::format(
      "the other masters on the DDR do not get their rate: {} of {}{}; {}",
      with_prefix(rate_of(others), "B/s"),
      with_prefix(ddr.other_traffic.mean_rate().value(), "B/s"), when, remedy_for(ddr)));
}

}  // namespace cimsim
