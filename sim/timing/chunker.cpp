#include "sim/timing/chunker.h"

#include <algorithm>

#include "common/arithmetic.h"

namespace cimsim {
namespace {

constexpr Count kMostChunksOfTransfer = 1024;

}  // namespace

Chunker::Chunker(std::span<const StridedRuns> runs, Bytes chunk, Bytes burst)
    : rest_(runs), size_(round_up(chunk.value(), burst.value())), burst_(burst.value()) {
  Count bytes = 0;
  for (const StridedRuns& entry : runs) bytes += entry.bytes().value();
  while (bytes > size_ * kMostChunksOfTransfer) size_ *= 2;
  skip_finished();
}

Bytes Chunker::next(std::vector<StridedRuns>& chunk) {
  chunk.clear();
  Bytes bytes;
  for (Count room = size_; room > 0 && !done(); skip_finished()) {
    const StridedRuns& entry = rest_.front();
    const Count address = entry.address + run_ * entry.stride + offset_;
    const bool is_long = entry.run.value() > size_;
    const Count length = is_long ? std::min(entry.run.value() - offset_, size_ - address % size_)
                                 : entry.run.value();
    const Count cost = round_up(length, burst_);
    if (cost > room) break;
    const Count runs = is_long ? 1 : std::min(entry.runs - run_, room / cost);
    chunk.push_back({address, Bytes(length), runs, entry.stride});
    bytes += Bytes(length * runs);
    room -= cost * runs;
    offset_ += length;
    if (offset_ == entry.run.value()) {
      offset_ = 0;
      run_ += runs;
    }
  }
  return bytes;
}

void Chunker::skip_finished() {
  while (!done() && (run_ >= rest_.front().runs || rest_.front().run == Bytes(0))) {
    rest_ = rest_.subspan(1);
    run_ = 0;
  }
}

}  // namespace cimsim
