#pragma once

#include <string>

#include "app/options/option_key.h"
#include "app/options/option_table.h"
#include "app/report/table.h"

namespace cimsim {

/// Something that a sweep can fix or vary: an option of `run` ("fusion", "weight_bits"), a
/// workload's "param.NAME" or "input.NAME", or a hardware setting ("sram.size").
class SweepKey {
 public:
  /// Throws InputError, starting with `place`, if there is no such key.
  SweepKey(const std::string& name, const std::string& place);

  const std::string& name() const { return name_; }
  bool is_hardware_setting() const { return option_->name == "set"; }
  bool names_files() const;
  Step step() const { return option_->step; }
  const RunOption& option() const { return *option_; }

  void apply(RunOptions& options, const std::string& value, const std::string& place) const;

  struct Cell {
    std::string column;
    Value value;
  };
  /// As sweep.csv shows it. Throws InputError if the key cannot take the value.
  Cell cell(const std::string& value, const std::string& place) const;

 private:
  std::string name_;
  const RunOption* option_ = nullptr;
  /// What comes before the value when the option takes NAME=VALUE.
  std::string prefix_;
};

/// Whether the option's NAME=VALUE is a key of its own for each name, as "param.NAME" is.
bool takes_name_in_key(const RunOption& option);

}  // namespace cimsim
