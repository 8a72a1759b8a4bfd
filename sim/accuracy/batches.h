#pragma once

#include <algorithm>
#include <atomic>
#include <future>

#include "sim/accuracy/data/samples.h"

namespace cimsim {

/// How the host does the work. No result depends on it.
struct Effort {
  Count threads = 1;
  /// `done` runs from 0 to 1 for each `what`.
  std::function<void(std::string_view what, double done)> progress;
};

/// Calls `work(index)` for each index below `count`. If several throw, the first of them does here.
template <class Work>
void in_parallel(std::size_t count, Count threads, const Work& work) {
  std::vector<std::exception_ptr> failures(count);
  std::atomic<std::size_t> next = 0;
  const auto take_turns = [&] {
    for (std::size_t index = next++; index < count; index = next++) {
      try {
        work(index);
      } catch (...) {
        failures[index] = std::current_exception();
      }
    }
  };
  std::vector<std::future<void>> helpers(std::clamp<std::size_t>(count, 1, to_index(threads)) - 1);
  for (std::future<void>& helper : helpers) helper = std::async(std::launch::async, take_turns);
  take_turns();
  for (std::future<void>& helper : helpers) helper.get();
  for (const std::exception_ptr& failure : failures) {
    if (failure) std::rethrow_exception(failure);
  }
}

/// Calls `work(batch)` on any thread, and `collect(result)` on this one, in the batches' order and
/// while no work is under way. Only a few batches are in memory at once.
template <class Work, class Collect>
void for_each_batch(const Samples& samples, const Effort& effort, std::string_view what,
                    const Work& work, const Collect& collect) {
  constexpr Count kElementsForThread = 1 << 15;
  constexpr Count kBatchesForThread = 32;
  const Count at_once =
      effort.threads *
      std::clamp<Count>(kElementsForThread / std::max<Count>(samples.batch_elements(), 1), 1,
                        kBatchesForThread);
  const std::function<Batch()> next = samples.reader();
  const Count total = samples.batch_count();
  for (Count done = 0; done < total;) {
    std::vector<Batch> batches(to_index(std::min(at_once, total - done)));
    std::ranges::generate(batches, std::cref(next));
    std::vector<decltype(work(batches[0]))> results(batches.size());
    in_parallel(batches.size(), effort.threads,
                [&](std::size_t index) { results[index] = work(batches[index]); });
    for (const auto& result : results) collect(result);
    done += std::ssize(batches);
    if (effort.progress)
      effort.progress(what, static_cast<double>(done) / static_cast<double>(total));
  }
}

}  // namespace cimsim
