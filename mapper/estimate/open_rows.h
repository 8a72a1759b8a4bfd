#pragma once

#include <set>

#include "mapper/estimate/group_cost.h"
#include "mapper/schedule/mapped_network.h"

namespace cimsim {

/// DdrPace prices a DRAM that is always at work: each channel has a row open, and a row is opened
/// for each row's worth of bytes. A run with little traffic opens more rows than that, since each
/// refresh closes them, and leaves some channels closed for a part of the time. This follows a run
/// group by group, and gives the difference in energy.
class OpenRows {
 public:
  /// `whole` is the sum of the groups' costs.
  OpenRows(const MappedNetwork& network, const DdrPace& ddr, const GroupCost& whole);

  Joules correction(const GroupCost& group);
  /// Whether the last result goes to a bank that nothing before it has opened.
  bool ends_in_closed_row() const { return ends_in_closed_row_; }

 private:
  void note_banks(const MappedNetwork& network, TensorId tensor);
  double open_share(const GroupCost& traffic) const;

  const DdrSpec* spec_;
  double refresh_period_;
  GroupCost whole_;
  Joules activate_;
  Joules all_open_;           ///< for one cycle
  std::set<Count> channels_;  ///< that the run touches
  std::set<Count> banks_;  ///< likewise, of those that take turns within a row's worth of addresses
  bool ends_in_closed_row_ = false;
  std::size_t late_channels_ = 0;  ///< of `channels_`, those that only the very last store opens
  double now_ = 0;
  double unopened_ = 0;  ///< of `banks_`, at the start
  double wait_ = 0;      ///< for the first transfer
};

}  // namespace cimsim
