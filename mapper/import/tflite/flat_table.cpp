#include "mapper/import/tflite/flat_table.h"

#include <flatbuffers/flatbuffers.h>

#include <cstring>
#include <limits>

#include "common/error.h"

namespace cimsim::tflite {
namespace {

using flatbuffers::uoffset_t;

void check_bounds(bool holds) {
  if (!holds)
    throw InputError("the TFLite model is damaged or cut short; convert or copy it again");
}

/// The Verifier checks the alignment of a vector's length, but not that of wider elements.
template <class Number>
Number read_unaligned(const void* place) {
  Number value{};
  std::memcpy(&value, place, sizeof value);
  return flatbuffers::EndianScalar(value);
}

}  // namespace

struct FlatTable::Source {
  explicit Source(std::string_view bytes)
      : data(reinterpret_cast<const std::uint8_t*>(bytes.data())),
        verifier(data, bytes.size(), 1, std::numeric_limits<uoffset_t>::max()) {}

  /// Any number of tables may share one list, so a small file could ask for endless copies.
  void charge(std::size_t bytes) {
    constexpr std::size_t kMostCopied = std::size_t{32} << 20U;
    copied += bytes;
    if (copied > kMostCopied)
      throw InputError("its names, shapes and scales exceed the limit of 32 MiB");
  }

  const std::uint8_t* data;
  flatbuffers::Verifier verifier;
  std::size_t copied = 0;
};

FlatTable FlatTable::root(std::string_view bytes) {
  FlatTable file;
  file.source_ = std::make_shared<Source>(bytes.substr(0, FLATBUFFERS_MAX_BUFFER_SIZE - 1));
  return {file.source_, file.follow(0)};
}

FlatTable::FlatTable(std::shared_ptr<Source> source, std::size_t start)
    : source_(std::move(source)), start_(start) {
  check_bounds(source_->verifier.VerifyTableStart(source_->data + start));
  source_->verifier.EndTable();
}

std::size_t FlatTable::follow(std::size_t position) const {
  const uoffset_t offset = source_->verifier.VerifyOffset(position);
  check_bounds(offset != 0);
  return position + offset;
}

std::size_t FlatTable::position_of(int field) const {
  if (start_ == 0) return 0;
  const auto* table = reinterpret_cast<const flatbuffers::Table*>(source_->data + start_);
  const flatbuffers::voffset_t offset = table->GetOptionalFieldOffset(
      flatbuffers::FieldIndexToOffset(static_cast<flatbuffers::voffset_t>(field)));
  return offset == 0 ? 0 : start_ + offset;
}

std::string_view FlatTable::elements(int field, std::size_t width) const {
  const std::size_t position = position_of(field);
  if (position == 0) return {};
  const std::uint8_t* vector = source_->data + follow(position);
  check_bounds(source_->verifier.VerifyVectorOrString(vector, width));
  return {reinterpret_cast<const char*>(vector) + sizeof(uoffset_t),
          width * flatbuffers::ReadScalar<uoffset_t>(vector)};
}

template <class Number>
Number FlatTable::number(int field, Number fallback) const {
  const std::size_t position = position_of(field);
  if (position == 0) return fallback;
  check_bounds(source_->verifier.Verify(position, sizeof(Number)));
  return read_unaligned<Number>(source_->data + position);
}

template <class Number>
std::vector<Number> FlatTable::numbers(int field) const {
  const std::string_view raw = elements(field, sizeof(Number));
  if (!raw.empty()) source_->charge(raw.size());
  std::vector<Number> values(raw.size() / sizeof(Number));
  for (std::size_t index = 0; index < values.size(); ++index)
    values[index] = read_unaligned<Number>(&raw[index * sizeof(Number)]);
  return values;
}

std::string_view FlatTable::bytes(int field) const { return elements(field, 1); }

std::string_view FlatTable::text(int field) const {
  const std::string_view raw = bytes(field);
  if (!raw.empty()) source_->charge(raw.size());
  return raw;
}

FlatTable FlatTable::table(int field) const {
  const std::size_t position = position_of(field);
  return position == 0 ? FlatTable() : FlatTable(source_, follow(position));
}

Count FlatTable::table_count(int field) const {
  return static_cast<Count>(elements(field, sizeof(uoffset_t)).size() / sizeof(uoffset_t));
}

FlatTable FlatTable::table_at(int field, Count index) const {
  check_bounds(index >= 0 && index < table_count(field));
  const std::size_t first = follow(position_of(field)) + sizeof(uoffset_t);
  return {source_, follow(first + static_cast<std::size_t>(index) * sizeof(uoffset_t))};
}

template std::int8_t FlatTable::number(int, std::int8_t) const;
template std::int32_t FlatTable::number(int, std::int32_t) const;
template std::uint32_t FlatTable::number(int, std::uint32_t) const;
template std::uint64_t FlatTable::number(int, std::uint64_t) const;
template float FlatTable::number(int, float) const;
template std::vector<std::int32_t> FlatTable::numbers(int) const;
template std::vector<std::int64_t> FlatTable::numbers(int) const;
template std::vector<float> FlatTable::numbers(int) const;

}  // namespace cimsim::tflite
