#include "mapper/placement/interconnect.h"

#include <algorithm>
#include <cmath>

namespace cimsim {

Interconnect::Interconnect(const Chip& chip, int kind, const Locality& locality, Count cores,
                           Count multicast, Count first)
    : chip_(&chip), kind_(kind), locality_(locality), bus_(chip.noc().is_bus()) {
  const Arch& arch = chip.arch();
  const NocLayout& noc = chip.noc();
  const Count busy = cores * chip.replicas();
  const auto pace = [&](Count spoke_users, Count bank_users) {
    return std::max(static_cast<double>(spoke_users) / arch.noc.width.real(),
                    static_cast<double>(bank_users) / (arch.sram.width * arch.sram.banks).real());
  };
  spoke_pace_ = pace(ceil_div(busy, noc.spokes()), 0);
  both_ways_pace_ = pace(bus_ ? busy : 0, busy);
  bus_pace_ = pace(bus_ ? busy : 0, 0);
  bank_pace_ = pace(0, busy);
  weight_pace_ = pace(ceil_div(busy, std::max(noc.spokes(), multicast)), 0);
  weight_bank_pace_ = pace(0, ceil_div(busy, multicast));
  const CoreModel& core = chip.core(kind);
  hops_ = chip.replicas() == 1
              ? noc.mean_hops(core.first_core() + first, cores)
              : noc.mean_hops(core.first_core(), core.spec().count * chip.replicas());
  // A multicast goes down each spoke once, as far as the last of its cores.
  const auto spokes = static_cast<double>(std::min(multicast, noc.spokes()));
  weight_hops_ = bus_ ? 1 : spokes * hops_ + (static_cast<double>(multicast) - spokes) / 2;
}

double Interconnect::local_time(Bytes read, Bytes written) const {
  if (read + written == Bytes(0)) return 0;
  const auto banks = [this](int kind, Bytes bytes) {
    const LocalSramSpec& local = chip_->core(kind).spec().local_sram;
    return bytes / (local.width * local.banks);
  };
  // The reader of a result uses the same banks as its writer, at the same time.
  const double time =
      banks(kind_, read) + (written > Bytes(0) ? banks(locality_.result_kind, written) : 0);
  return std::max(time, locality_.result_hops > 0 ? written.real() * spoke_pace_ : 0);
}

double Interconnect::time(const CoreWork& work) const {
  const Arch& arch = chip_->arch();
  const auto whole = [](Bytes bytes, Bytes unit) { return std::ceil(bytes / unit) * unit.real(); };
  const double to_core = whole(work.to_core, arch.noc.width);
  const double from_core = whole(work.from_core, arch.noc.width);
  const double words =
      whole(work.to_core, arch.sram.width) + whole(work.from_core, arch.sram.width);
  return std::max({work.busy.real(), std::max(to_core, from_core) * spoke_pace_,
                   (to_core + from_core) * bus_pace_, words * bank_pace_,
                   local_time(work.local_read, work.local_written)});
}

Joules Interconnect::energy(CoreActions core, const CoreWork& work) const {
  const double byte_hops = (work.to_core + work.from_core).real() * hops_;
  core.local_sram_read = work.local_read;
  core.busy = work.busy;
  const Joules own = chip_->energy({.core = core,
                                    .sram_read = work.to_core,
                                    .sram_written = work.from_core,
                                    .noc_byte_hops = static_cast<Count>(byte_hops)},
                                   Seconds(0), kind_);
  if (work.local_written == Bytes(0)) return own;
  return own + chip_->energy({.core = {.local_sram_written = work.local_written},
                              .noc_byte_hops = work.local_written.value() * locality_.result_hops},
                             Seconds(0), locality_.result_kind);
}

double command_latency(const Chip& chip, int kind) {
  const CoreModel& core = chip.core(kind);
  const Count last = core.first_core() + core.spec().count * chip.replicas() - 1;
  return (chip.arch().noc.hop_latency * chip.noc().hops(last)).real();
}

}  // namespace cimsim
