#include "sim/accuracy/data/array_file.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "common/error.h"
#include "common/text.h"

namespace cimsim {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kMemberSuffix = ".npy";
constexpr Count kElementsAtOnce = 65536;

template <class Read>
auto at_place(const std::string& place, const Read& read) {
  try {
    return read();
  } catch (const InputError& error) {
    throw InputError(place, error.what());
  }
}

std::vector<ArrayPlace> arrays_in(const fs::path& path) {
  std::error_code error;
  if (!fs::exists(path, error)) throw InputError("there is no such file");
  if (!fs::is_regular_file(path, error))
    throw InputError("this is a folder or a pipe; name a file, which can be read several times");
  std::string start(2, '\0');
  open_bytes(path)(start);
  if (start != "PK") return {{path}};
  if (path.extension() == ".gz")
    throw InputError("an archive cannot be read through gzip; unpack it first");
  std::vector<ArrayPlace> arrays;
  for (const std::string& member : zip_members(path)) {
    if (member.ends_with(kMemberSuffix) && member != kMemberSuffix)
      arrays.push_back({path, member.substr(0, member.size() - kMemberSuffix.size())});
  }
  if (arrays.empty())
    throw InputError("this archive has no .npy arrays; save them with numpy.savez");
  return arrays;
}

}  // namespace

std::vector<ArrayPlace> arrays_at(const std::string& location) {
  std::error_code error;
  const std::size_t colon = fs::exists(location, error) ? std::string::npos : location.rfind(':');
  const std::string path = location.substr(0, colon);
  std::vector<ArrayPlace> arrays = at_place(path, [&] { return arrays_in(path); });
  if (colon == std::string::npos) return arrays;
  if (arrays[0].name.empty()) throw InputError(path, "only a .npz file has named arrays");
  const std::string name = location.substr(colon + 1);
  std::vector<std::string> names;
  for (const ArrayPlace& array : arrays) {
    if (array.name == name) return {array};
    names.push_back(array.name);
  }
  throw InputError(
      path, fmt::format("it has no array {}; {}", excerpt(name), suggestion_among(name, names)));
}

ArrayReader::ArrayReader(ArrayPlace place) : place_(std::move(place)) {
  at_place(place_.text(), [this] {
    bytes_ = place_.name.empty()
                 ? open_bytes(place_.path)
                 : open_zip_member(place_.path, place_.name + std::string(kMemberSuffix));
    header_ = read_array_header(bytes_);
  });
}

void ArrayReader::read_sample(std::vector<double>& values) {
  at_place(place_.text(), [&] {
    decode_sample(values);
    buffer_.resize(1);
    // Only this read checks the sum of a compressed file.
    if (++samples_read_ == header_.shape[0] && bytes_(buffer_) > 0) {
      throw InputError(fmt::format("more bytes follow its array of {}; save one array to a file",
                                   shape_text(header_.shape)));
    }
  });
}

void ArrayReader::decode_sample(std::vector<double>& values) {
  for (Count left = header_.sample_elements(); left > 0; left -= kElementsAtOnce) {
    buffer_.resize(to_index(std::min(left, kElementsAtOnce) * header_.width));
    if (bytes_(buffer_) != std::ssize(buffer_)) {
      throw InputError(
          fmt::format("the file is cut short, after {} of its {} samples; copy it again",
                      samples_read_, header_.shape[0]));
    }
    for (std::size_t at = 0; at < buffer_.size(); at += to_index(header_.width)) {
      values.push_back(header_.decode(&buffer_[at]));
      if (std::abs(values.back()) <= std::numeric_limits<float>::max()) continue;
      throw InputError(
          fmt::format("sample {}, counted from 0, holds {}", samples_read_,
                      std::isnan(values.back()) ? "NaN" : "infinity, or a number beyond float32"));
    }
  }
}

}  // namespace cimsim
