#include "mapper/import/onnx/element_type.h"

#include <fmt/core.h>

#include <array>
#include <bit>
#include <cmath>

#include "common/half.h"
#include "mapper/import/onnx/model.h"

namespace cimsim::onnx_import {
namespace {

enum class Coding { none, unsigned_integer, signed_integer, boolean, ieee, bfloat, small_real };

struct Format {
  Coding coding = Coding::none;
  Count bits = 0;
};

/// In the order of ONNX's TensorProto.DataType.
constexpr std::array<Format, 27> kFormats{{
    {},
    {Coding::ieee, 32},
    {Coding::unsigned_integer, 8},
    {Coding::signed_integer, 8},
    {Coding::unsigned_integer, 16},
    {Coding::signed_integer, 16},
    {Coding::signed_integer, 32},
    {Coding::signed_integer, 64},
    {},  // text
    {Coding::boolean, 8},
    {Coding::ieee, 16},
    {Coding::ieee, 64},
    {Coding::unsigned_integer, 32},
    {Coding::unsigned_integer, 64},
    {},  // complex
    {},
    {Coding::bfloat, 16},
    {Coding::small_real, 8},
    {Coding::small_real, 8},
    {Coding::small_real, 8},
    {Coding::small_real, 8},
    {Coding::unsigned_integer, 4},
    {Coding::signed_integer, 4},
    {Coding::small_real, 4},
    {Coding::small_real, 8},
    {Coding::unsigned_integer, 2},
    {Coding::signed_integer, 2},
}};

Format format_of(Count code) {
  return code >= 0 && code < std::ssize(kFormats) ? kFormats[code] : Format{};
}

}  // namespace

ElementType ElementType::from_code(Count code) {
  if (code == 0) return {};  // files made by hand often leave the type out
  const Format format = format_of(code);
  switch (format.coding) {
    case Coding::none:
      throw InputError(
          fmt::format("element type {} is not supported; use real, integer or boolean data", code));
    case Coding::boolean:
      return kBoolean;
    case Coding::signed_integer:
    case Coding::unsigned_integer:
      return {Kind::integer, format.bits, format.coding == Coding::unsigned_integer};
    default:
      return {Kind::real, format.bits};
  }
}

double decode_element(Count type_code, std::uint64_t bits) {
  const Format format = format_of(type_code);
  const Count spare = 64 - format.bits;
  switch (format.coding) {
    case Coding::boolean:
    case Coding::unsigned_integer:
      return static_cast<double>(bits);
    case Coding::signed_integer:
      return static_cast<double>(static_cast<std::int64_t>(bits << spare) >> spare);
    case Coding::bfloat:
      return std::bit_cast<float>(static_cast<std::uint32_t>(bits << 16U));
    case Coding::ieee:
      if (format.bits == 16) return decode_half(bits);
      if (format.bits == 32) return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
      return std::bit_cast<double>(bits);
    default:
      return std::nan("");
  }
}

std::vector<double> decode_elements(Count type_code, std::string_view bytes, Count count) {
  const Count element_bits = format_of(type_code).bits;
  if (element_bits == 0 || std::ssize(bytes) != (count * element_bits + 7) / 8) return {};
  const Count width = element_bits / 8;
  std::vector<double> values;
  values.reserve(count);
  for (Count element = 0; element < count; ++element) {
    std::uint64_t bits = 0;
    // Narrow elements share a byte, the first in its lowest bits.
    if (const Count start = element * element_bits; width == 0)
      bits =
          (static_cast<unsigned char>(bytes[start / 8]) >> (start % 8)) & ((1 << element_bits) - 1);
    for (Count byte = width - 1; byte >= 0; --byte) {
      bits = bits << 8U | static_cast<unsigned char>(bytes[element * width + byte]);
    }
    values.push_back(decode_element(type_code, bits));
  }
  return values;
}

}  // namespace cimsim::onnx_import
