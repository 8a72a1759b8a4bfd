#include "sim/accuracy/macro/coding.h"

namespace cimsim {

Grid symmetric_grid(double largest, Count bits) {
  const Count top = std::max<Count>((Count{1} << (bits - 1)) - 1, 1);

  return {largest / static_cast<double>(top), -top, top, bits == 1};
}

Count Coding::shift_for(Count low, Count high) const {
  if (form == Form::sign_magnitude) return 0;
  if (unit == 2) return 1;
  const Count half = Count{1} << (bits - 1);
  const Count offset = std::min(std::max(half, -low), 2 * half - 1 - high);
  return form == Form::twos_complement ? offset - half : offset;
}

Coding unipolar_coding(Count bits, Count width, bool prefers_twos_complement) {
  if (bits == 1) return {Coding::Form::natural, 1, 2};
  const bool has_sign_alone = prefers_twos_complement && (bits - 1) % width == 0;
  return {has_sign_alone ? Coding::Form::twos_complement : Coding::Form::natural, bits};
}

}  // namespace cimsim
