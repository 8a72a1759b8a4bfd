#pragma once

#include "app/sweep/key.h"

namespace cimsim {

constexpr Count kMostSweepPoints = 10'000'000;

/// The values that one key takes. Ranges are not expanded, so they cost no memory.
class Axis {
 public:
  /// Each item is a value; a range such as "1..8", "0.6V..1V:0.1V" or "64KiB..4MiB:x2"; or, for a
  /// key that names files, a glob. Files are looked for in `folder` first.
  Axis(SweepKey key, const std::vector<std::string>& items, std::string place,
       const std::filesystem::path& folder = {});
  /// One value, taken as it is.
  static Axis fixed(SweepKey key, const std::string& value, std::string place,
                    const std::filesystem::path& folder = {});

  const SweepKey& key() const { return key_; }
  const std::string& place() const { return place_; }
  Count size() const { return size_; }
  std::string value(Count index) const;

  void apply(RunOptions& options, Count index) const { key_.apply(options, value(index), place_); }
  SweepKey::Cell cell(Count index) const { return key_.cell(value(index), place_); }

 private:
  struct Item {
    /// The value itself, or a range's unit.
    std::string text;
    Count count = 1;
    bool is_range = false;
    bool geometric = false;
    double first = 0;
    double step = 0;
    Count first_index = 0;
  };

  Axis(SweepKey key, std::string place) : key_(std::move(key)), place_(std::move(place)) {}

  void add(Item item);
  void add_files(const std::string& name, const std::filesystem::path& folder);
  Item range(const std::string& text) const;

  SweepKey key_;
  std::string place_;
  std::vector<Item> items_;
  Count size_ = 0;
};

}  // namespace cimsim
