#include "mapper/import/onnx/element_type.h"

#include <fmt/core.h>

#include <array>
#include <bit>
#include <cmath>
#include <limits>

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

double decode_half(std::uint64_t bits) {
  const auto exponent = static_cast<int>((bits >> 10U) & 31U);
  const auto fraction = static_cast<double>(bits & 1023U);
  double size = std::ldexp(fraction + 1024, exponent - 25);
  if (exponent == 0) size = std::ldexp(fraction, -24);
  if (exponent == 31) size = fraction == 0 ? std::numeric_limits<double>::infinity() : std::nan("");
  return (bits & 0x8000U) != 0 ? -size : size;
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
      return {Kind::integer, format.bits};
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
  const Count width = format_of(type_code).bits / 8;
  if (width == 0 || std::ssize(bytes) != count * width) return {};
  std::vector<double> values;
  for (Count element = 0; element < count; ++element) {
    std::uint64_t bits = 0;
    for (Count byte = width - 1; byte >= 0; --byte) {
      bits = bits << 8U | static_cast<unsigned char>(bytes[element * width + byte]);
    }
    values.push_back(decode_element(type_code, bits));
  }
  return values;
}

}  // namespace cimsim::onnx_import
