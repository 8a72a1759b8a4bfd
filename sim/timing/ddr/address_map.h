#pragma once

#include <array>

#include "arch/ddr_spec.h"

namespace cimsim {

struct DdrLocation {
  int channel = 0;
  int bank = 0;  ///< within the channel: group × banks in a group + bank in the group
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
    const Count bank = digit(AddressField::group, burst) * field(AddressField::bank).size.value() +
                       digit(AddressField::bank, burst);
    return {static_cast<int>(digit(AddressField::channel, burst)), static_cast<int>(bank),
            digit(AddressField::row, burst)};
  }

  /// Consecutive bursts visit this many banks in turn, over all channels.
  const Divisor& interleave() const { return field(AddressField::column).unit; }
  /// How many values of the field those banks cover.
  Count interleaved(AddressField name) const;
  /// The bursts in one row of each of those banks. They are consecutive and aligned.
  const Divisor& stripe() const { return stripe_; }

 private:
  struct Field {
    Divisor unit;
    Divisor size;
  };

  const Field& field(AddressField name) const { return fields_[static_cast<std::size_t>(name)]; }
  Count digit(AddressField name, Count burst) const {
    return field(name).size.remainder(field(name).unit.quotient(burst));
  }

  Divisor burst_;
  Divisor stripe_;
  std::array<Field, 5> fields_;
};

}  // namespace cimsim
