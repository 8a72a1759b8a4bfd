#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "common/units.h"

namespace cimsim::tflite {

/// A table of a FlatBuffer, whose fields are numbered as in its schema. Every access is checked,
/// and throws InputError if it would leave the file. An absent table has only default fields.
class FlatTable {
 public:
  FlatTable() = default;
  /// The bytes must outlive this and all tables that are reached from it.
  static FlatTable root(std::string_view bytes);

  explicit operator bool() const { return start_ != 0; }

  /// For the schema's scalar types.
  template <class Number>
  Number number(int field, Number fallback = {}) const;
  template <class Number>
  std::vector<Number> numbers(int field) const;
  /// A string or a vector of bytes, where it lies in the file.
  std::string_view bytes(int field) const;
  /// The same, for text that the caller copies.
  std::string_view text(int field) const;

  FlatTable table(int field) const;
  Count table_count(int field) const;
  FlatTable table_at(int field, Count index) const;

 private:
  struct Source;

  FlatTable(std::shared_ptr<Source> source, std::size_t start);
  /// Where an offset at this position leads.
  std::size_t follow(std::size_t position) const;
  /// Zero if the field is absent.
  std::size_t position_of(int field) const;
  std::string_view elements(int field, std::size_t width) const;

  std::shared_ptr<Source> source_;
  std::size_t start_ = 0;
};

}  // namespace cimsim::tflite
