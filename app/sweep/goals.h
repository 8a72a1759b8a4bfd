#pragma once

// What a sweep is asked about its rows.

#include "app/report/table.h"
#include "common/yaml.h"

namespace cimsim {

/// A constraint, such as "area_mm2 <= 10" or "meets_fps == true".
class Requirement {
 public:
  /// `sample` has a value of each column's type. Throws InputError.
  Requirement(const YamlNode& text, const Row& sample);

  bool holds(const std::vector<Value>& row) const;
  std::size_t column() const { return column_; }
  const std::string& text() const { return text_; }

 private:
  std::string text_;
  std::size_t column_ = 0;
  bool empty_is_endless_ = false;
  bool if_less_ = false;
  bool if_equal_ = false;
  bool if_greater_ = false;
  /// A real number, or text for a column of text.
  Value bound_;
};

/// A column to make small or large: "min:area_mm2", "max:system_tops_per_w".
class Goal {
 public:
  Goal(const YamlNode& text, const Row& sample);

  const std::string& column_name() const { return name_; }
  bool maximises() const { return maximises_; }
  /// Smaller is better.
  double cost(const std::vector<Value>& row) const;

 private:
  std::string name_;
  std::size_t column_ = 0;
  bool empty_is_endless_ = false;
  bool maximises_ = false;
};

/// The distinct cost vectors that no other beats.
class ParetoFront {
 public:
  void add(const std::vector<double>& costs);
  bool contains(const std::vector<double>& costs) const;

 private:
  std::vector<std::vector<double>> front_;
};

}  // namespace cimsim
