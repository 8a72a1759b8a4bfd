#include "mapper/estimate/ddr_pace.h"

#include <algorithm>
#include <numeric>

#include "arch/spec/ddr_fields.h"

namespace cimsim {
namespace {

// Of the DDR's time, between refreshes. It keeps the pace finite under absurd refresh timings.
constexpr double kLeastUsefulShare = 0.05;
// The timing `faw` is the shortest window that may hold this many.
constexpr double kActivatesInWindow = 4;
// In bytes: so long that its start and its end cost nothing.
constexpr Count kEndlessRun = Count{1} << 40U;

// How many of a field's values the runs meet: a stride can keep hitting the same few.
double values_met(const DdrSpec& ddr, AddressField field, const RunShape& shape) {
  const Count size = size_of(field, ddr);
  if (shape.runs == 1 || size == 1) return static_cast<double>(size);
  const Count step = field_stride(ddr, field);
  const Count lattice = std::gcd(shape.stride, step * size);
  if (lattice <= step) return static_cast<double>(size);
  return static_cast<double>(
      std::min(size, step * size / lattice * ceil_div(shape.run.value(), step)));
}

// How many of a round's refreshes stop the traffic. Of single banks, only the last in a round
// cannot be chosen to miss those at work.
double blocking_share(const DdrSpec& ddr) {
  if (ddr.timing.rfc_pb == 0) return 1;
  const auto at_work = static_cast<double>(field_stride(ddr, AddressField::column)) /
                       (ddr.burst * ddr.channels).real();
  return std::min(
      std::max(at_work, 1.0) / static_cast<double>(ddr.bank_groups * ddr.banks_per_group), 1.0);
}

// A chunk keeps its place in the DMA's queue until it has arrived, so a long latency slows even a
// long transfer.
double port_pace(const Arch& arch, double latency, double share) {
  const double pace = arch.clock.value() / arch.ddr.rate.value() / share;
  return std::max(
      pace, (pace + latency / arch.dma.chunk.real()) / static_cast<double>(arch.dma.queue_depth));
}

}  // namespace

Count field_stride(const DdrSpec& ddr, AddressField field) {
  Count stride = ddr.burst.value();
  for (const AddressField lower : ddr.address_mapping) {
    if (lower == field) break;
    stride *= size_of(lower, ddr);
  }
  return stride;
}

DdrPace::DdrPace(const Chip& chip, double refreshed)
    : arch_(&chip.arch()), replicas_(static_cast<double>(chip.replicas())) {
  const DdrSpec& ddr = arch_->ddr;
  const auto price = [&](const Actions& actions) { return chip.energy(actions, Seconds(0)); };
  activate_ = price({.ddr = {.activates = 1}});
  read_burst_ = price({.ddr = {.read_bursts = 1}});
  write_burst_ = price({.ddr = {.write_bursts = 1}});
  hop_ = price({.noc_byte_hops = 1});
  sram_read_ = price({.sram_read = Bytes(1)});
  sram_write_ = price({.sram_written = Bytes(1)});
  const Seconds cycle = Cycles(1) / arch_->clock;
  if (ddr.is_port()) {
    latency_ = ddr.latency.value() * arch_->clock.value() + arch_->noc.hop_latency.real();
    store_latency_ = latency_;
    upkeep_ = chip.energy({}, cycle);
  } else {
    set_dram_timing(refreshed);
    const double ddr_cycle = ddr.clock_period.value() * arch_->clock.value();
    const double channels = static_cast<double>(ddr.channels) / replicas_;
    upkeep_ = chip.energy({.ddr = {.open_time = cycle * (channels * ddr_cycle / tick_)}}, cycle) +
              price({.ddr = {.refreshes = 1}}) *
                  (refreshed * channels / (ddr_cycle * static_cast<double>(ddr.timing.refi)));
  }
  if (ddr.other_traffic.any()) make_room_for_others();

  const RunShape endless{.runs = 1, .run = Bytes(kEndlessRun), .stride = 0};
  sequential_ = per_byte(endless, false);
  chip_lag_ =
      std::max(sequential_.time, bank_pace()) - memory_per_byte(endless, false).time * replicas_;
  cheapest_ = {sequential_.time, std::min(sequential_.energy, per_byte(endless, true).energy)};
}

void DdrPace::set_dram_timing(double refreshed) {
  const DdrSpec& ddr = arch_->ddr;
  const DdrTiming& timing = ddr.timing;
  const double ddr_cycle = ddr.clock_period.value() * arch_->clock.value();
  const double refresh_pause = refreshed * blocking_share(ddr) *
                               static_cast<double>(timing.refresh_time() + timing.rp + timing.rcd);
  tick_ =
      ddr_cycle / std::max(1 - refresh_pause / static_cast<double>(timing.refi), kLeastUsefulShare);
  latency_ = static_cast<double>(timing.rcd + timing.cl + ddr.burst_cycles) * ddr_cycle +
             arch_->noc.hop_latency.real();
  row_opening_ = static_cast<double>(timing.rcd) * ddr_cycle;
  store_latency_ = arch_->noc.hop_latency.real();

  refresh_pause_ = refresh_pause * ddr_cycle;
  refresh_period_ = static_cast<double>(timing.refi) * ddr_cycle;
  turnaround_ = static_cast<double>(timing.cl + timing.rtrs + timing.wtr_l + timing.rp) * tick_ *
                replicas_ / (ddr.burst * (ddr.write_queue * ddr.channels)).real();
}

// The other masters take the time of their bursts, and of the turnarounds that their writes bring.
// A request of the chip's may find one of theirs under way, and then waits for half of it. If they
// never pause, it waits for the one that the memory serves and for the one that it has taken next.
void DdrPace::make_room_for_others() {
  const OtherTraffic& others = arch_->ddr.other_traffic;
  const double bus = arch_->ddr.is_port()
                         ? arch_->clock.value() / arch_->ddr.rate.value()
                         : dram_per_byte({.runs = 1, .run = Bytes(kEndlessRun)}, false).time;
  const double pace = bus + (1 - others.mean_read_share()) * turnaround_ / replicas_;
  const double wanted = pace * others.mean_rate().value() / arch_->clock.value();
  left_ = others.share_left(wanted);
  const double wait = (wanted < 1 ? wanted / 2 : 2) * pace * others.chunk.real();
  latency_ += wait;
  store_latency_ += wait;
  turnaround_ /= left_;
}

double DdrPace::latency(Bytes moved, Count tiles) const {
  if (arch_->ddr.is_port()) return latency_;
  const double opened = (1 + moved / arch_->ddr.row_size) / static_cast<double>(tiles);
  return latency_ - row_opening_ * std::max(1 - opened, 0.0);
}

DdrCost DdrPace::memory_per_byte(const RunShape& shape, bool write) const {
  return arch_->ddr.is_port()
             ? DdrCost{port_pace(*arch_, latency_, left_), write ? write_burst_ : read_burst_}
             : dram_per_byte(shape, write);
}

DdrCost DdrPace::per_byte(const RunShape& shape, bool write) const {
  const DdrCost memory = memory_per_byte(shape, write);
  const double dma_time = 1 / (arch_->noc.width * arch_->dma.ports).real();
  return {std::max(memory.time, dma_time) * replicas_, memory.energy + hop_};
}

DdrCost DdrPace::dram_per_byte(const RunShape& shape, bool write) const {
  const DdrSpec& ddr = arch_->ddr;
  const DdrTiming& timing = ddr.timing;
  const Count burst = ddr.burst.value();
  const Count run = std::max<Count>(shape.run.value(), 1);
  // Runs start anywhere on the grid that their length and stride share with the bursts.
  const Count grid = std::gcd(std::gcd(run, shape.runs > 1 ? shape.stride : 0), burst);
  const double bursts = static_cast<double>(run + burst - grid) / static_cast<double>(burst);
  const double pitch =
      shape.runs > 1 ? static_cast<double>(std::max(shape.stride, run)) : static_cast<double>(run);
  const double rows_crossed = static_cast<double>(run) / ddr.row_size.real();
  const double activates = std::min({bursts, 1 + rows_crossed, pitch / ddr.row_size.real()});

  const double groups = values_met(ddr, AddressField::group, shape);
  const double banks = groups * values_met(ddr, AddressField::bank, shape);
  const double burst_gap = std::max(static_cast<double>(std::max(ddr.burst_cycles, timing.ccd_s)),
                                    static_cast<double>(timing.ccd_l) / groups);
  const double activate_gap = std::max(
      {static_cast<double>(timing.rrd_s), static_cast<double>(timing.faw) / kActivatesInWindow,
       static_cast<double>(timing.ras + timing.rp + (write ? timing.wr : 0)) / banks});
  const double time = std::max(bursts * burst_gap, activates * activate_gap) * tick_ / left_ /
                      values_met(ddr, AddressField::channel, shape) / static_cast<double>(run);
  const Joules energy = (write ? write_burst_ : read_burst_) * bursts + activate_ * activates;
  return {time, energy / static_cast<double>(run)};
}

}  // namespace cimsim
