#pragma once

#include <array>
#include <vector>

#include "arch/spec/ddr_access.h"
#include "arch/spec/ddr_spec.h"
#include "sim/timing/chunker.h"

namespace cimsim {

/// The endless sequence of the other masters' requests, in plain C++. When each is due does not
/// depend on how the memory has served those before it.
class Demand {
 public:
  /// The spec must outlive it.
  explicit Demand(const DdrSpec& ddr);
  Demand(const Demand&) = delete;
  Demand& operator=(const Demand&) = delete;

  /// Of the next request.
  Seconds due() const;
  bool is_write() const { return line_.write; }
  /// Overwrites `runs` with that request's, and moves on.
  void take(std::vector<StridedRuns>& runs);
  /// The bytes that were due by then. Where a trace runs ahead of its mean rate, the rate counts.
  double owed_by(Seconds time) const;

 private:
  void next_line();
  DdrAccess next_of_streams();

  const DdrSpec* ddr_;
  const OtherTraffic* others_;
  Bytes chunk_;
  DdrAccess line_;
  Chunker chunker_;  ///< points into `line_`
  Count lines_ = 0;
  Bytes taken_;
  Bytes taken_reads_;
  std::array<Count, 2> streams_;  ///< the next address to read, and to write
};

}  // namespace cimsim
