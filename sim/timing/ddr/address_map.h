#pragma once

#include <array>

#include "arch/spec/ddr_spec.h"

namespace cimsim {

struct DdrLocation {
  unsigned channel = 0;
  unsigned bank = 0;  ///< within the channel: group × banks in a group + bank in the group
  Count row = 0;
};

/// Divides by a constant, with a shift where that is a power of two.
class Divisor {
 public:
  explicit Divisor(Count value = 1);

  Count value() const { return value_; }
  Count quotient(Count n) const { return shift_ >= 0 ? n >> shift_ : n / value_; }
  Count remainder(Count n) const { return shift_ >= 0 ? n & (value_ - 1) : n % value_; }

 private:
  Count value_;
  int shift_;
};

/// Says where each burst lives. Bursts are numbered from address zero.
class AddressMap {
 public:
  explicit AddressMap(const DdrSpec& spec);

  Count burst_at(Count address) const { return burst_.quotient(address); }
  DdrLocation locate(Count burst) const {
    if (!powers_of_two_) return locate_by_division(burst);
    return locate_with([&](const Field& f) { return (burst >> f.shift) & (f.size - 1); });
  }

  /// Consecutive bursts visit this many banks in turn, over all channels.
  const Divisor& interleave() const { return interleave_; }
  /// How many values of the field those banks cover.
  Count interleaved(AddressField name) const;
  /// The bursts in one row of each of those banks. They are consecutive and aligned.
  const Divisor& stripe() const { return stripe_; }

 private:
  struct Field {
    Count unit = 1;  ///< in bursts
    Count size = 1;
    int shift = 0;
  };

  const Field& field(AddressField name) const { return fields_[static_cast<std::size_t>(name)]; }
  template <class Digit>
  DdrLocation locate_with(Digit digit) const {
    const Field& bank = field(AddressField::bank);
    return {static_cast<unsigned>(digit(field(AddressField::channel))),
            static_cast<unsigned>(digit(field(AddressField::group)) * bank.size + digit(bank)),
            digit(field(AddressField::row))};
  }
  DdrLocation locate_by_division(Count burst) const;

  Divisor burst_;
  Divisor interleave_;
  Divisor stripe_;
  std::array<Field, 5> fields_;
  bool powers_of_two_ = true;
};

}  // namespace cimsim
