#pragma once

#include <filesystem>
#include <map>
#include <optional>

#include "app/report/table.h"
#include "common/input_files.h"

namespace cimsim {

/// Named values, in the order of their file.
class NamedValues {
 public:
  void set(const std::string& name, Value value);
  /// Empty if there is none of that name.
  Value operator[](const std::string& name) const;
  bool contains(const std::string& name) const { return values_.contains(name); }
  bool empty() const { return names_.empty(); }
  const std::vector<std::string>& names() const { return names_; }
  /// Its own names, and then those that only `other` has.
  std::vector<std::string> names_with(const NamedValues& other) const;

 private:
  std::vector<std::string> names_;
  std::map<std::string, Value> values_;
};

/// Nothing for a value that is no number.
std::optional<double> number_in(const Value& value);

/// One run, as an --out folder of this release or of an earlier one records it.
struct SavedRun {
  std::string folder;
  NamedValues summary;
  std::map<std::string, std::vector<NamedValues>> tables;
  /// Each key of the chip, with today's defaults for those that the folder's release lacked.
  std::optional<NamedValues> chip;
  /// The decisions of its mapping file, if it ran one.
  std::optional<NamedValues> mapping;
  InputFiles files;
  std::vector<std::string> notes;

  /// None if it has no such table.
  const std::vector<NamedValues>& rows(const std::string& table) const;
};

/// Throws InputError if the folder holds no run.
SavedRun read_saved_run(const std::filesystem::path& folder);

}  // namespace cimsim
