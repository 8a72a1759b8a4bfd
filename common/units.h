#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>

namespace cimsim {

/// A number of things: elements, operations, indices.
using Count = std::int64_t;

/// For a standard container, which takes no signed index.
constexpr std::size_t to_index(Count position) { return static_cast<std::size_t>(position); }

/// A number with a unit. Amounts of different units do not mix.
template <class Tag, class Number>
class Quantity {
 public:
  constexpr Quantity() = default;
  constexpr explicit Quantity(Number value) : value_(value) {}

  constexpr Number value() const { return value_; }
  constexpr double real() const { return static_cast<double>(value_); }

  constexpr Quantity& operator+=(Quantity other) {
    value_ += other.value_;
    return *this;
  }
  constexpr Quantity& operator-=(Quantity other) {
    value_ -= other.value_;
    return *this;
  }
  friend constexpr Quantity operator+(Quantity a, Quantity b) { return a += b; }
  friend constexpr Quantity operator-(Quantity a, Quantity b) { return a -= b; }
  friend constexpr Quantity operator*(Quantity a, Number n) { return Quantity(a.value_ * n); }
  friend constexpr Quantity operator*(Number n, Quantity a) { return a * n; }
  friend constexpr Quantity operator/(Quantity a, Number n) { return Quantity(a.value_ / n); }
  friend constexpr double operator/(Quantity a, Quantity b) { return a.real() / b.real(); }
  friend constexpr auto operator<=>(Quantity, Quantity) = default;

 private:
  Number value_{};
};

using Bits = Quantity<struct BitsTag, Count>;
using Bytes = Quantity<struct BytesTag, Count>;
using Cycles = Quantity<struct CyclesTag, Count>;
using Seconds = Quantity<struct SecondsTag, double>;
using Hertz = Quantity<struct HertzTag, double>;
using BytesPerSecond = Quantity<struct BytesPerSecondTag, double>;
using Joules = Quantity<struct JoulesTag, double>;
using Watts = Quantity<struct WattsTag, double>;
using Volts = Quantity<struct VoltsTag, double>;
using Celsius = Quantity<struct CelsiusTag, double>;
using Ohms = Quantity<struct OhmsTag, double>;
using Nanometres = Quantity<struct NanometresTag, double>;
using SquareMillimetres = Quantity<struct SquareMillimetresTag, double>;

constexpr Bits to_bits(Bytes size) { return Bits(size.value() * 8); }
constexpr Bytes to_bytes(Bits size) { return Bytes((size.value() + 7) / 8); }
constexpr Joules picojoules(double amount) { return Joules(amount * 1e-12); }
constexpr Seconds operator/(Cycles cycles, Hertz clock) {
  return Seconds(cycles.real() / clock.value());
}
constexpr Joules operator*(Watts power, Seconds time) {
  return Joules(power.value() * time.value());
}
constexpr Watts operator/(Joules energy, Seconds time) {
  return Watts(energy.value() / time.value());
}

/// How long `size` takes through a port that moves `width` each cycle.
constexpr Cycles transfer_time(Bytes size, Bytes width) {
  return Cycles((size.value() + width.value() - 1) / width.value());
}

}  // namespace cimsim
