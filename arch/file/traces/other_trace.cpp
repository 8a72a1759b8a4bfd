#include "arch/file/traces/other_trace.h"

#include <fmt/core.h>

#include <algorithm>

#include "arch/file/traces/request_trace.h"
#include "common/split_mix.h"
#include "common/text.h"
#include "common/text_file.h"

namespace cimsim {
namespace {

/// Puts the lines in the order of their times, since a file may list one master after another.
/// Without a stated period they start at once, wherever the clock stood that recorded them.
void follow_times(TrafficTrace& trace, Seconds stated_period, const std::string& source) {
  std::vector<DdrAccess>& accesses = trace.accesses;
  if (!std::ranges::is_sorted(accesses, {}, &DdrAccess::arrival)) {
    std::ranges::stable_sort(accesses, {}, &DdrAccess::arrival);
    trace.notes.push_back(source + ": its lines are taken in the order of their times");
  }
  if (stated_period > Seconds()) return;
  const Seconds first = accesses.front().arrival;
  for (DdrAccess& access : accesses) access.arrival -= first;
}

/// Without a stated period, the first line follows the last after the mean gap between lines.
Seconds period_of(const std::vector<DdrAccess>& accesses, Seconds stated_period,
                  const StatedSettings& stated) {
  const Seconds last = accesses.back().arrival;
  if (stated_period > Seconds()) {
    if (stated_period >= last) return stated_period;
    stated.at("ddr.other_traffic.period")
        .node.fail(fmt::format("ends before the trace's last line, at {:g} ns; make it longer",
                               last.value() * 1e9));
  }
  if (last == Seconds()) {
    stated.find(kOtherTraceKey)
        ->second.node.fail(
            "has no times that give it a pace; set ddr.other_traffic.rate or "
            "ddr.other_traffic.period");
  }
  return last + last / static_cast<double>(accesses.size() - 1);
}

TrafficTrace summed(DdrTrace read) {
  TrafficTrace trace{.accesses = std::move(read.accesses), .notes = std::move(read.notes)};
  for (const DdrAccess& access : trace.accesses) {
    trace.bytes += access.runs.bytes();
    if (!access.write) trace.read_bytes += access.runs.bytes();
  }
  return trace;
}

}  // namespace

void load_other_trace(DdrSpec& ddr, const StatedSettings& stated,
                      const std::filesystem::path& folder) {
  OtherTraffic& others = ddr.other_traffic;
  const std::string source = (folder / others.trace_file).string();
  // A pipe could not be read again for the next point of a sweep, or for a saved chip.
  if (std::error_code error; !std::filesystem::is_regular_file(source, error)) {
    stated.find(kOtherTraceKey)
        ->second.node.fail(
            fmt::format("is {}, which is not a file; check the path", excerpt(source)));
  }
  const std::string text = read_text_file(source);
  TrafficTrace trace = summed(read_any_trace(text, source, ddr, Arrivals::where_given));
  for (const unsigned char byte : text) trace.digest = split_mix(trace.digest, byte);
  if (others.rate.value() == 0) {
    follow_times(trace, others.period, source);
    trace.period = period_of(trace.accesses, others.period, stated);
  } else if (others.period > Seconds() ||
             std::ranges::max(trace.accesses, {}, &DdrAccess::arrival).arrival > Seconds()) {
    trace.notes.push_back(source +
                          ": ddr.other_traffic.rate sets its pace, in place of times and a period");
  }
  others.trace_file = std::filesystem::canonical(source).string();
  others.trace = std::make_shared<const TrafficTrace>(std::move(trace));
}

}  // namespace cimsim
