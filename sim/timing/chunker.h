#pragma once

#include <span>
#include <vector>

#include "common/strided_runs.h"

namespace cimsim {

/// Cuts a transfer into chunks. A chunk holds whole runs where they are short, and a long run is
/// cut at multiples of the chunk size, so that no burst is fetched twice.
class Chunker {
 public:
  Chunker() = default;
  /// `chunk` counts whole bursts. It grows for a transfer that would have very many chunks.
  Chunker(std::span<const StridedRuns> runs, Bytes chunk, Bytes burst);

  bool done() const { return rest_.empty(); }
  /// Overwrites `chunk` with the next one, and returns its useful bytes.
  Bytes next(std::vector<StridedRuns>& chunk);

 private:
  void skip_finished();

  std::span<const StridedRuns> rest_;
  Count run_ = 0;     ///< of the first entry
  Count offset_ = 0;  ///< within that run
  Count size_ = 1;
  Count burst_ = 1;
};

}  // namespace cimsim
