#include "mapper/estimate/open_rows.h"

#include <algorithm>

namespace cimsim {
namespace {

// A tensor of so many bursts is taken to touch whatever its first ones do.
constexpr Count kMostBurstsFollowed = 256;

}  // namespace

OpenRows::OpenRows(const MappedNetwork& network, const DdrPace& ddr, const GroupCost& whole)
    : spec_(&network.chip().arch().ddr), refresh_period_(ddr.refresh_period()), whole_(whole) {
  if (spec_->is_port()) return;
  const Chip& chip = network.share();
  const auto replicas = static_cast<double>(chip.replicas());
  const Seconds cycle = Cycles(1) / chip.arch().clock;
  activate_ = chip.energy({.ddr = {.activates = 1}}, Seconds(0)) / replicas;
  all_open_ =
      chip.energy({.ddr = {.open_time = cycle * static_cast<double>(spec_->channels)}}, cycle) -
      chip.energy({}, cycle);
  all_open_ = all_open_ / replicas;
  wait_ = (chip.run_overhead() + chip.arch().launch_overhead).real();
  for (const MappedGroup& group : network.groups()) {
    for (const GroupValue& value : group.graph.values) {
      const bool is_loaded = value.origin == GroupValue::Origin::outside && !value.is_resident &&
                             (!value.on_chip || network.plan().staged.contains(value.tensor));
      if (!is_loaded && !value.stored) continue;
      const std::size_t known = banks_.size();
      const std::size_t known_channels = channels_.size();
      for (const TensorId root : network.storage().roots(value.tensor)) note_banks(network, root);
      if (!value.stored) continue;
      ends_in_closed_row_ = banks_.size() > known;
      late_channels_ = group.tile_count() == 1 ? channels_.size() - known_channels : 0;
    }
  }
  unopened_ = static_cast<double>(banks_.size());
}

void OpenRows::note_banks(const MappedNetwork& network, TensorId tensor) {
  const Count burst = spec_->burst.value();
  const Count turn = field_stride(*spec_, AddressField::column) / burst;
  const Count channel_bursts = field_stride(*spec_, AddressField::channel) / burst;
  const Count first = network.storage().address(tensor) / burst;
  const Count bursts = ceil_div(to_bytes(network.storage().packed_size(tensor)).value(), burst);
  if (bursts >= channel_bursts * spec_->channels && std::ssize(banks_) == turn &&
      std::ssize(channels_) == spec_->channels)
    return;
  for (Count at = first; at < first + std::min(bursts, kMostBurstsFollowed); ++at)
    banks_.insert(at % turn);
  const Count last = (first + bursts - 1) / channel_bursts;
  for (Count at = first / channel_bursts; at <= last && std::ssize(channels_) < spec_->channels;
       ++at)
    channels_.insert(at % spec_->channels);
}

// After a refresh a channel stays closed until its next transfer, half a gap later on average.
double OpenRows::open_share(const GroupCost& traffic) const {
  if (traffic.transfers == 0) return 0;
  const auto stride = static_cast<double>(field_stride(*spec_, AddressField::channel));
  const double reach = std::clamp(traffic.ddr_bytes.real() / traffic.transfers / stride, 1.0,
                                  static_cast<double>(channels_.size())) /
                       static_cast<double>(channels_.size());
  const double visits = traffic.transfers * reach * refresh_period_ / traffic.time;
  return visits < 1 ? visits / 2 : 1 - 1 / (2 * visits);
}

Joules OpenRows::correction(const GroupCost& group) {
  if (spec_->is_port() || channels_.empty() || group.time == 0) return {};
  const double begin = std::exchange(now_, now_ + group.time);
  const double early = std::clamp(refresh_period_ - begin, 0.0, group.time);
  const double late = group.time - early;
  // A short group shares its refresh intervals with others.
  const GroupCost& traffic = group.time > refresh_period_ ? group : whole_;
  const double open =
      (std::max(early - std::max(wait_ - begin, 0.0), 0.0) + late * open_share(traffic)) *
      static_cast<double>(channels_.size() - late_channels_) / static_cast<double>(spec_->channels);

  const auto bursts_of = [this](const GroupCost& cost) {
    return std::max(cost.ddr_bytes / spec_->burst, cost.transfers);
  };
  const double first_time = std::min(unopened_, bursts_of(group));
  unopened_ -= first_time;
  const double again = std::min(static_cast<double>(banks_.size()) / refresh_period_,
                                bursts_of(traffic) / traffic.time) *
                       late;
  return activate_ * (first_time + again) - all_open_ * (group.time - open);
}

}  // namespace cimsim
