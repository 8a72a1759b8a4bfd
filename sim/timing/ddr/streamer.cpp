#include "sim/timing/ddr/streamer.h"

#include <iterator>

#include "common/arithmetic.h"
#include "sim/timing/ddr/address_map.h"

namespace cimsim {
namespace {

Count look_ahead(const DdrSpec& spec) {
  const AddressMap map(spec);
  const Count banks = map.interleaved(AddressField::group) * map.interleaved(AddressField::bank);
  return std::min(spec.read_queue, spec.write_queue) + spec.bank_queue * banks;
}

}  // namespace

DdrStreamer::DdrStreamer(const DdrSpec& spec, RequestTable& requests)
    : requests_(&requests), look_ahead_(look_ahead(spec)) {}

DdrCycle DdrStreamer::serve(DdrDevice& device, const RowSweep& sweep, DdrCycle time) {
  device.refresh_until(time);
  const Count gap = device.burst_gap();
  for (Count left = sweep.bursts; left > 0;) {
    const DdrCycle start = open_rows(device, sweep, left, time + 1);
    const DdrCycle refresh = device.next_refresh();
    if (start < refresh) {
      const bool all_fit = start + (left - 1) * gap < refresh;
      const Count bursts = all_fit ? left : ceil_div(refresh - start, gap);
      issue(device, sweep, bursts, start);
      left -= bursts;
    }
    if (left > 0) device.refresh_until(refresh);
  }
  const Count made_room = issued_ - 1 - look_ahead_;
  if (made_room < 0) return time;
  return std::max(time, recent_[0].start + (made_room - recent_[0].first) * gap);
}

/// Returns when the next `bursts` can start, or kNever if a refresh comes first.
DdrCycle DdrStreamer::open_rows(DdrDevice& device, const RowSweep& sweep, Count bursts,
                                DdrCycle earliest) {
  const Count banks = std::min<Count>(std::ssize(sweep.banks), bursts);
  DdrCycle start = earliest;
  for (Count turn = 0; turn < banks; ++turn) {
    const int bank = sweep.banks[static_cast<std::size_t>(turn)];
    const DdrDevice::Bank& state = device.bank(bank);
    while (state.open_row != sweep.row) {
      const DdrCycle time = std::max(earliest, device.row_command_ready(bank));
      if (time >= device.next_refresh()) return kNever;
      if (state.open_row == DdrDevice::kClosed) {
        device.activate(bank, sweep.row, time);
        requests_->count_activate(sweep.request);
      } else {
        device.precharge(bank, time);
      }
    }
    const DdrCycle bus_ready = device.group(state.group).column_ready[sweep.write ? 1 : 0];
    start = std::max(start, std::max(state.column_ready, bus_ready) - turn * device.burst_gap());
  }
  return start;
}

void DdrStreamer::issue(DdrDevice& device, const RowSweep& sweep, Count bursts, DdrCycle start) {
  const Count gap = device.burst_gap();
  const Count banks = std::ssize(sweep.banks);
  const Count rounds = banks == 1 ? bursts : bursts / banks;
  const Count extra = bursts - rounds * banks;
  last_command_ = start + (bursts - 1) * gap;
  Count row_hits = bursts;
  for (Count turn = 0; turn < std::min(banks, bursts); ++turn) {
    const int bank = sweep.banks[static_cast<std::size_t>(turn)];
    const Count share = rounds + (turn < extra ? 1 : 0);
    const DdrCycle last = start + ((share - 1) * banks + turn) * gap;
    if (device.bank(bank).accesses == 0) --row_hits;
    device.access(bank, sweep.write, share, last);
    if (last == last_command_) device.occupy_bus(device.bank(bank).group, sweep.write, last);
  }
  requests_->count_bursts(sweep.request, sweep.write, bursts, row_hits,
                          last_command_ + device.latency(sweep.write));

  recent_.push({start, issued_, issued_ + bursts});
  issued_ += bursts;
  while (recent_[0].end < issued_ - look_ahead_) recent_.take();
}

}  // namespace cimsim
