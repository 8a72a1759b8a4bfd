#include "mapper/estimate/ddr_pace.h"

#include <algorithm>
#include <cmath>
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

// A request or an answer that crosses from one clock to the other waits for the next edge.
constexpr double kClockCrossing = 0.5;
// In the DDR's cycles. A burst enters its bank's queue in one, and the bank hears of it in the
// next.
constexpr Count kQueueing = 2;
// Of another master's requests, if they never pause: half of one in service, and the one after it.
constexpr double kRequestsAhead = 1.5;

// How many of a field's values the runs meet: a stride can keep hitting the same few, and a short
// transfer does not reach them all.
double values_met(const DdrSpec& ddr, AddressField field, const RunShape& shape, bool follows_on) {
  const Count size = size_of(field, ddr);
  if (size == 1) return 1;
  const Count step = field_stride(ddr, field);
  Count met = size;
  if (const Count lattice = shape.runs == 1 ? 0 : std::gcd(shape.stride, step * size);
      lattice > step)
    met = std::min(size, step * size / lattice * ceil_div(shape.run.value(), step));
  if (follows_on) return static_cast<double>(met);
  const double span =
      static_cast<double>(shape.runs - 1) * static_cast<double>(shape.stride) + shape.run.real();
  return std::min(static_cast<double>(met), 1 + (span - 1) / static_cast<double>(step));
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
double queue_pace(const Arch& arch, double latency, double share) {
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
    : arch_(&chip.arch()),
      replicas_(static_cast<double>(chip.replicas())),
      port_pace_(replicas_ / (arch_->noc.width * arch_->dma.ports).real()),
      channel_stride_(static_cast<double>(field_stride(arch_->ddr, AddressField::channel))) {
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
    delays_.first_load = delays_.store =
        ddr.latency.value() * arch_->clock.value() + kClockCrossing;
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
  const DdrCost read = memory_per_byte(endless, false);
  least_memory_pace_ = read.time;
  sequential_ = {std::max(read.time, port_pace_), read.energy};
  cheapest_ = {sequential_.time, std::min(read.energy, memory_per_byte(endless, true).energy)};
  delays_.chunk = arch_->dma.chunk.real() * port_pace_;
  if (!ddr.is_port()) {
    delays_.buffered =
        read.time / replicas_ * (ddr.burst * (ddr.write_queue * ddr.channels)).real();
  }
}

void DdrPace::set_dram_timing(double refreshed) {
  const DdrSpec& ddr = arch_->ddr;
  const DdrTiming& timing = ddr.timing;
  const double ddr_cycle = ddr.clock_period.value() * arch_->clock.value();
  const double refresh_pause = refreshed * blocking_share(ddr) *
                               static_cast<double>(timing.refresh_time() + timing.rp + timing.rcd);
  tick_ =
      ddr_cycle / std::max(1 - refresh_pause / static_cast<double>(timing.refi), kLeastUsefulShare);
  delays_.first_load =
      static_cast<double>(kQueueing + timing.rcd + timing.cl) * ddr_cycle + kClockCrossing;
  row_opening_ = static_cast<double>(timing.rcd) * ddr_cycle;

  delays_.turnaround = static_cast<double>(timing.cwl + timing.wtr_l) * ddr_cycle;
  delays_.drain = static_cast<double>(kQueueing + timing.cwl) * ddr_cycle + kClockCrossing;
  delays_.refresh_pause = refresh_pause * ddr_cycle;
  bank_refresh_ =
      refreshed * static_cast<double>(timing.refresh_time() + timing.rp + timing.rcd) * ddr_cycle;
  delays_.refresh_period = static_cast<double>(timing.refi) * ddr_cycle;
  turnaround_ = static_cast<double>(timing.cl + timing.rtrs + timing.wtr_l + timing.rp) * tick_ *
                replicas_ / (ddr.burst * (ddr.write_queue * ddr.channels)).real();
}

// The other masters take the time of their bursts, and of the turnarounds that their writes bring.
// A request of the chip's may find one of theirs under way, and then waits for half of it. If they
// never pause, it also waits for the one that the memory has taken next.
void DdrPace::make_room_for_others() {
  const OtherTraffic& others = arch_->ddr.other_traffic;
  const double bus = arch_->ddr.is_port()
                         ? arch_->clock.value() / arch_->ddr.rate.value()
                         : dram_per_byte({.runs = 1, .run = Bytes(kEndlessRun)}, false, true).time;
  const double pace = bus + (1 - others.mean_read_share()) * turnaround_ / replicas_;
  const double wanted = pace * others.mean_rate().value() / arch_->clock.value();
  left_ = others.share_left(wanted);
  const double wait = (wanted < 1 ? wanted / 2 : kRequestsAhead) * pace * others.chunk.real();
  delays_.first_load += wait;
  delays_.store += wait;
  turnaround_ /= left_;
}

DdrDelays DdrPace::delays(Bytes read, Bytes written, double tiles, Bytes in_use) const {
  const DdrSpec& ddr = arch_->ddr;
  DdrDelays delays = delays_;
  delays.load = delays.first_load;
  if (ddr.is_port()) return delays;
  // A tile finds its row open, unless the tiles before it have used the row up.
  const double opened = std::min((read + written) / ddr.row_size / tiles, 1.0);
  delays.load -= row_opening_ * (1 - opened);
  // Only a read from the same channel has to wait for a write.
  const auto reach = [&](Bytes bytes) { return 1 + bytes.real() / tiles / channel_stride_; };
  delays.turnaround *=
      std::min(reach(read) * reach(written) / static_cast<double>(ddr.channels), 1.0);
  // A refresh cannot miss the banks at work if the run has no others.
  if (in_use <= ddr.row_size * ddr.channels) delays.refresh_pause = bank_refresh_;
  return delays;
}

double DdrPace::early_queue() const {
  return sequential_.time * (arch_->dma.chunk * arch_->dma.early_chunks()).real();
}

double DdrPace::open_rows(double before, Bytes moved, Bytes in_use) const {
  const DdrSpec& ddr = arch_->ddr;
  const auto turn = static_cast<double>(field_stride(ddr, AddressField::column));
  const double touched = std::min(before + moved.real() / turn, 1.0);
  return touched *
         std::min(static_cast<double>(field_stride(ddr, AddressField::bank)) / in_use.real(), 1.0);
}

TransferTime DdrPace::chip_time(double bytes) const {
  const auto rounded = [bytes](Bytes width) {
    return std::ceil(bytes / width.real()) * width.real();
  };
  const double banks = rounded(arch_->sram.width) * bank_pace();
  return {.chip = std::max({rounded(arch_->noc.width) * port_pace_, banks, 1.0}), .banks = banks};
}

DdrCost DdrPace::memory_per_byte(const RunShape& shape, bool write, bool follows_on) const {
  const DdrCost memory = arch_->ddr.is_port()
                             ? DdrCost{queue_pace(*arch_, delays_.first_load, left_),
                                       write ? write_burst_ : read_burst_}
                             : dram_per_byte(shape, write, follows_on);
  return {memory.time * replicas_, memory.energy + hop_};
}

DdrCost DdrPace::aligned_per_byte(Bytes run, bool write) const {
  const Bytes bursts(round_up(run.value(), arch_->ddr.burst.value()));
  return memory_per_byte({.runs = 1, .run = bursts}, write) * (bursts / run);
}

DdrCost DdrPace::dram_per_byte(const RunShape& shape, bool write, bool follows_on) const {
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
  // Bursts in a row go round the channels and bank groups, and open a row in each.
  const double side_by_side =
      static_cast<double>(field_stride(ddr, AddressField::column)) / static_cast<double>(burst);
  const double activates =
      std::min({bursts, side_by_side + rows_crossed, pitch / ddr.row_size.real()});

  const double groups = values_met(ddr, AddressField::group, shape, follows_on);
  const double banks = groups * values_met(ddr, AddressField::bank, shape, true);
  const double burst_gap = std::max(static_cast<double>(std::max(ddr.burst_cycles, timing.ccd_s)),
                                    static_cast<double>(timing.ccd_l) / groups);
  const double activate_gap = std::max(
      {static_cast<double>(timing.rrd_s), static_cast<double>(timing.faw) / kActivatesInWindow,
       static_cast<double>(timing.ras + timing.rp + (write ? timing.wr : 0)) / banks});
  const double time = std::max(bursts * burst_gap, activates * activate_gap) * tick_ / left_ /
                      values_met(ddr, AddressField::channel, shape, follows_on) /
                      static_cast<double>(run);
  const Joules energy = (write ? write_burst_ : read_burst_) * bursts + activate_ * activates;
  return {time, energy / static_cast<double>(run)};
}

}  // namespace cimsim
