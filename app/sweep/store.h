#pragma once

#include <filesystem>
#include <optional>

#include "app/report/table.h"

namespace cimsim {

/// What became of one point.
struct Record {
  /// A row of the summary table.
  std::vector<Value> summary;
  /// Empty unless the point failed.
  std::string message;
  /// It crashed or timed out, so the next sweep tries it again.
  bool retry = false;
  /// Lines of the groups table, if they were wanted.
  std::string groups;
};

std::string to_stored_text(const Record& record);
/// Nothing if the text is not whole.
std::optional<Record> from_stored_text(const std::string& text);

/// Finished points, one file each. A file appears whole and is named by its inputs, so any number
/// of processes and machines can share the folder without a lock.
class Store {
 public:
  explicit Store(std::filesystem::path folder) : folder_(std::move(folder)) {}

  void save(const std::string& key, const Record& record) const;
  /// Nothing if the record is absent, or was damaged by a power cut.
  std::optional<Record> load(const std::string& key) const;

 private:
  std::filesystem::path path_of(const std::string& key) const;

  std::filesystem::path folder_;
};

}  // namespace cimsim
