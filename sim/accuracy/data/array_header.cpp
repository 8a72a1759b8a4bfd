#include "sim/accuracy/data/array_header.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <bit>
#include <map>
#include <numeric>

#include "common/error.h"
#include "common/half.h"
#include "common/text.h"

namespace cimsim {
namespace {

using Kind = ArrayHeader::Kind;

constexpr Count kLongestHeader = 65536;

std::string next_bytes(const ByteStream& bytes, Count count) {
  std::string text(to_index(count), '\0');
  if (bytes(text) != count) throw InputError("the file ends within its header; save it again");
  return text;
}

std::uint64_t unsigned_value(std::string_view bytes, bool is_big_endian) {
  std::uint64_t value = 0;
  for (std::size_t index = 0; index < bytes.size(); ++index) {
    const char byte = bytes[is_big_endian ? index : bytes.size() - 1 - index];
    value = value << 8U | static_cast<unsigned char>(byte);
  }
  return value;
}

[[noreturn]] void refuse_header(std::string_view key) {
  throw InputError(fmt::format("its header has no valid {}; save the array again", key));
}

/// The header is a Python dict. This is the text after a key's colon.
std::string_view entry_of(std::string_view header, std::string_view key) {
  const std::size_t colon = header.find(':', header.find(key));
  if (colon == std::string_view::npos) refuse_header(key);
  return trim(header.substr(colon + 1));
}

void read_npy_type(std::string_view entry, ArrayHeader& header) {
  static const std::map<std::string_view, Kind> kinds{
      {"f2", Kind::real},    {"f4", Kind::real},    {"f8", Kind::real},    {"i1", Kind::integer},
      {"i2", Kind::integer}, {"i4", Kind::integer}, {"i8", Kind::integer}, {"u1", Kind::natural},
      {"u2", Kind::natural}, {"u4", Kind::natural}, {"u8", Kind::natural}, {"b1", Kind::natural}};
  const bool is_quoted = entry.starts_with('\'') || entry.starts_with('"');
  const std::string_view type = is_quoted ? entry.substr(1, entry.find(entry[0], 1) - 1) : "";
  const bool has_order = type.find_first_of("<>|=") == 0;
  const auto kind = kinds.find(type.substr(has_order ? 1 : 0));
  if (kind == kinds.end()) {
    throw InputError(fmt::format(
        "its elements are of type {}, not plain numbers; save it with .astype('float32')",
        is_quoted ? excerpt(type) : "record"));
  }
  header.kind = kind->second;
  header.width = type.back() - '0';
  header.is_big_endian = type[0] == '>';
}

std::vector<Count> read_npy_shape(std::string_view entry) {
  const std::size_t end = entry.find(')');
  if (!entry.starts_with('(') || end == std::string_view::npos) refuse_header("shape");
  std::vector<Count> shape;
  for (const std::string& part : split(entry.substr(1, end - 1), ',')) {
    std::string_view digits = trim(part);
    if (digits.empty()) continue;
    if (digits.ends_with('L')) digits.remove_suffix(1);  // as Python 2 wrote it
    shape.push_back(parse_integer(digits).value_or(-1));
    if (shape.back() < 0) refuse_header("shape");
  }
  return shape;
}

ArrayHeader read_npy_header(const ByteStream& bytes) {
  const std::string start = next_bytes(bytes, 4);  // the magic's end, and the version
  if (!start.starts_with("PY") || start[2] < 1 || start[2] > 3) refuse_header("version");
  const auto length =
      static_cast<Count>(unsigned_value(next_bytes(bytes, start[2] == 1 ? 2 : 4), false));
  if (length > kLongestHeader) refuse_header("length");
  const std::string text = next_bytes(bytes, length);
  ArrayHeader header{.shape = read_npy_shape(entry_of(text, "shape"))};
  read_npy_type(entry_of(text, "descr"), header);
  const std::string_view order = entry_of(text, "fortran_order");
  if (order.starts_with("False")) return header;
  if (!order.starts_with("True")) refuse_header("fortran_order");
  if (std::ssize(header.shape) - std::ranges::count(header.shape, 1) > 1) {
    throw InputError("the array is in Fortran order; save it with numpy.ascontiguousarray");
  }
  return header;
}

ArrayHeader read_idx_header(const ByteStream& bytes, std::string_view start) {
  static const std::map<char, std::pair<Kind, Count>> types{
      {0x08, {Kind::natural, 1}}, {0x09, {Kind::integer, 1}}, {0x0B, {Kind::integer, 2}},
      {0x0C, {Kind::integer, 4}}, {0x0D, {Kind::real, 4}},    {0x0E, {Kind::real, 8}}};
  const auto type = types.find(start[2]);
  if (start[0] != 0 || start[1] != 0 || type == types.end())
    throw InputError("this is no .npy, .npz or IDX file; save the array with numpy.save");
  ArrayHeader header{.shape = std::vector<Count>(static_cast<unsigned char>(start[3])),
                     .kind = type->second.first,
                     .width = type->second.second,
                     .is_big_endian = true};
  for (Count& extent : header.shape)
    extent = static_cast<Count>(unsigned_value(next_bytes(bytes, 4), true));
  return header;
}

}  // namespace

Count ArrayHeader::sample_elements() const {
  return std::accumulate(shape.begin() + 1, shape.end(), Count{1}, std::multiplies());
}

double ArrayHeader::decode(const char* element) const {
  const std::uint64_t bits = unsigned_value({element, to_index(width)}, is_big_endian);
  const Count spare = 64 - 8 * width;
  if (kind == Kind::natural) return static_cast<double>(bits);
  if (kind == Kind::integer) return static_cast<double>(static_cast<Count>(bits << spare) >> spare);
  if (width == 2) return decode_half(bits);
  return width == 4 ? std::bit_cast<float>(static_cast<std::uint32_t>(bits))
                    : std::bit_cast<double>(bits);
}

ArrayHeader read_array_header(const ByteStream& bytes) {
  const std::string start = next_bytes(bytes, 4);
  ArrayHeader header = start == "\x93NUM" ? read_npy_header(bytes) : read_idx_header(bytes, start);
  if (header.shape.empty()) throw InputError("it is a single number, without an axis of samples");
  Count total = 1;
  for (const Count extent : header.shape) {
    if (extent == 0)
      throw InputError(fmt::format("the array of {} is empty", shape_text(header.shape)));
    if (extent > kMaxArrayElements / total)
      throw InputError("the array exceeds the limit of 2^40 elements");
    total *= extent;
  }
  return header;
}

std::string shape_text(const std::vector<Count>& shape) {
  return shape.empty() ? "1" : fmt::format("{}", fmt::join(shape, "x"));
}

}  // namespace cimsim
