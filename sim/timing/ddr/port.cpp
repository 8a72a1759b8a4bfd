#include "sim/timing/ddr/port.h"

#include <cmath>

#include "sim/timing/ddr/ddr.h"

namespace cimsim {
namespace {

constexpr Seconds kPicosecond{1e-12};
// So that a whole number of picoseconds on paper does not become one more.
constexpr double kRounding = 1e-6;
// Far past what the kernel can count to, and within 64 bits.
constexpr double kLongestTime = 0x1p60;

Count in_picoseconds(Seconds time) {
  return static_cast<Count>(std::min(std::ceil(time / kPicosecond - kRounding), kLongestTime));
}

}  // namespace

Port::Port(const sc_core::sc_module_name& name, Simulation& simulation, const DdrSpec& spec)
    : Process(name, simulation),
      picoseconds_(kPicosecond),
      rate_(spec.rate),
      latency_(std::llround(spec.latency / kPicosecond)) {}

sc_core::sc_time Port::on_request(MemoryRequest& request, const sc_core::sc_time& time) {
  const Bytes bytes = request.bytes();
  request.actions = {};
  (request.is_write() ? request.actions.write_bursts : request.actions.read_bursts) = bytes.value();
  request.posted = false;

  const Count start = std::max(picoseconds_.cycle_from(to_tick(time)), free_);
  free_ = start + in_picoseconds(Seconds(bytes.real() / rate_.value()));
  responses_.add(picoseconds_.tick_of(free_ + latency_), &request);
  wake_at(responses_.first_key());
  return to_sc_time(picoseconds_.tick_of(start));
}

void Port::run() {
  while (responses_.has_due(current_tick())) respond(*responses_.take());
  if (!responses_.empty()) wake_at(responses_.first_key());
}

std::unique_ptr<MemoryTarget> make_memory(Simulation& simulation, const DdrSpec& spec,
                                          FastForward fast_forward) {
  if (spec.is_port()) return std::make_unique<Port>("port", simulation, spec);
  return std::make_unique<Ddr>("ddr", simulation, spec, fast_forward);
}

}  // namespace cimsim
