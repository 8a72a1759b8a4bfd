#pragma once

#include <array>

#include "app/sweep/points.h"
#include "app/sweep/store.h"

namespace cimsim {

/// The points whose number leaves `remainder` when divided by `count`.
struct Shard {
  Count remainder = 0;
  Count count = 1;
};

struct WorkOptions {
  Shard shard;
  Count jobs = 1;
  std::optional<Seconds> timeout;
};

struct WorkDone {
  Count run = 0;
  Count reused = 0;
  Count failed = 0;
};

/// What a sweep writes into its folder, or removes from it, apart from the points.
inline constexpr std::array<std::string_view, 4> kSweepFiles{"sweep.csv", "sweep.html", "best.yaml",
                                                             "sweep_groups.csv"};

/// A checked sweep, and the folder that holds its finished points.
class Sweep {
 public:
  /// Throws InputError for any faulty key, value or file. Writes nothing.
  Sweep(const SweepSpec& spec, const std::filesystem::path& folder);
  Sweep(const Sweep&) = delete;
  Sweep& operator=(const Sweep&) = delete;

  const Space& space() const { return space_; }
  const std::filesystem::path& folder() const { return folder_; }
  bool keeps_groups() const { return groups_; }
  const std::vector<std::string>& notes() const { return reader_.notes(); }
  /// The sweep file, and the files of the points so far.
  InputFiles inputs() const;
  /// Throws InputError if one of those is among the files that the sweep writes.
  void protect_inputs() const;

  Point point(Count number) { return reader_.read(number); }
  /// Nothing if the point has not been run, or not with its groups table where that is wanted.
  std::optional<Record> record(const std::string& key) const;
  bool is_finished(Count number);

  /// Runs the shard's unfinished points.
  WorkDone work(const WorkOptions& options);

 private:
  std::optional<std::filesystem::path> file_;
  Space space_;
  PointReader reader_;
  std::filesystem::path folder_;
  Store store_;
  bool groups_;
};

}  // namespace cimsim
