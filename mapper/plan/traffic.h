#pragma once

#include <array>
#include <string_view>

#include "common/units.h"

namespace cimsim {

/// Why a byte crossed the DDR interface. Reads come first.
enum class Cause {
  read_input,
  read_activation,
  read_state,
  read_halo,
  read_reread,
  read_weight,
  read_weight_reload,
  read_spill,
  read_layout,
  write_output,
  write_activation,
  write_state,
  write_spill,
  write_layout,
};

inline constexpr std::array<std::string_view, 14> kCauseNames{
    "read_input",       "read_activation",    "read_state",  "read_halo",   "read_reread",
    "read_weight",      "read_weight_reload", "read_spill",  "read_layout", "write_output",
    "write_activation", "write_state",        "write_spill", "write_layout"};

constexpr bool is_read(Cause cause) { return cause < Cause::write_output; }
constexpr std::string_view name(Cause cause) {
  return kCauseNames[static_cast<std::size_t>(cause)];
}

/// Useful DDR bytes by cause.
class Traffic {
 public:
  Bytes& operator[](Cause cause) { return bytes_[static_cast<std::size_t>(cause)]; }
  Bytes operator[](Cause cause) const { return bytes_[static_cast<std::size_t>(cause)]; }

  Bytes read() const { return sum(0, kFirstWrite); }
  Bytes written() const { return sum(kFirstWrite, bytes_.size()); }
  Bytes total() const { return sum(0, bytes_.size()); }

  Traffic& operator+=(const Traffic& other) {
    for (std::size_t i = 0; i < bytes_.size(); ++i) bytes_[i] += other.bytes_[i];
    return *this;
  }
  friend bool operator==(const Traffic&, const Traffic&) = default;

 private:
  static constexpr auto kFirstWrite = static_cast<std::size_t>(Cause::write_output);

  Bytes sum(std::size_t begin, std::size_t end) const {
    Bytes total;
    for (std::size_t i = begin; i < end; ++i) total += bytes_[i];
    return total;
  }

  std::array<Bytes, kCauseNames.size()> bytes_{};
};

}  // namespace cimsim
