#pragma once

#include "sim/accuracy/data/array_header.h"

namespace cimsim {

/// A .npy or IDX file, or one array of a .npz file.
struct ArrayPlace {
  std::filesystem::path path;
  std::string name;  ///< within a .npz file

  std::string text() const { return name.empty() ? path.string() : path.string() + ":" + name; }
};

/// The arrays that `FILE` or `FILE.npz:NAME` stands for. Throws InputError.
std::vector<ArrayPlace> arrays_at(const std::string& location);

/// Reads an array sample by sample. Every call throws InputError with the array's place.
class ArrayReader {
 public:
  explicit ArrayReader(ArrayPlace place);

  const ArrayHeader& header() const { return header_; }
  /// Appends the next sample's elements, which are finite. After the last, the file must end.
  void read_sample(std::vector<double>& values);

 private:
  void decode_sample(std::vector<double>& values);

  ArrayPlace place_;
  ByteStream bytes_;
  ArrayHeader header_;
  Count samples_read_ = 0;
  std::string buffer_;
};

}  // namespace cimsim
