#pragma once

#include <string>
#include <vector>

#include "sim/accuracy/data/byte_stream.h"

namespace cimsim {

inline constexpr Count kMaxArrayElements = Count{1} << 40;

/// What the start of a .npy or IDX file says about the row-major elements that follow it.
struct ArrayHeader {
  enum class Kind { real, integer, natural };

  std::vector<Count> shape;  ///< the first axis counts samples
  Kind kind = Kind::real;
  Count width = 1;  ///< of an element, in bytes
  bool is_big_endian = false;

  Count sample_elements() const;
  double decode(const char* element) const;
};

/// Throws InputError without a place.
ArrayHeader read_array_header(const ByteStream& bytes);

/// "1000x1x28x28"
std::string shape_text(const std::vector<Count>& shape);

}  // namespace cimsim
