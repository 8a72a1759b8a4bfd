#pragma once

#include "mapper/program/command.h"
#include "mapper/schedule/mapped_network.h"

namespace cimsim {

/// Where one replica's tensors lie in the DDR under a plan. If all fit side by side, each keeps the
/// address that its storage gave it. Otherwise only what the plan stores gets room, and only from
/// the group that makes it to the last that reads it.
class DdrLayout {
 public:
  /// Throws UnmappableError if even that is more than the DDR holds. `omitted` is what the
  /// layers store that the network stands for but does not have.
  explicit DdrLayout(const MappedNetwork& network, Bytes omitted = {});

  bool moves_tensors() const { return !starts_.empty(); }
  /// From one replica's tensors to the next one's.
  Bytes stride() const { return stride_; }
  Count moved(Count address) const;

 private:
  Bytes pack(const MappedNetwork& network);

  const Storage* storage_;
  std::vector<Count> starts_;  ///< for each area; none if the plan never touches it
  Bytes stride_;
};

/// The same program, with the layout's addresses.
std::unique_ptr<CommandSource> with_layout(std::unique_ptr<CommandSource> program,
                                           DdrLayout layout);

}  // namespace cimsim
