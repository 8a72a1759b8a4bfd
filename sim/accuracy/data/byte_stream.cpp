#include "sim/accuracy/data/byte_stream.h"

#include <fmt/core.h>
#include <zip.h>
#include <zlib.h>

#include <cstring>
#include <memory>

#include "common/error.h"

namespace cimsim {
namespace {

InputError damaged(std::string_view reason) {
  return InputError{fmt::format("the file is damaged or cut short ({}); copy it again", reason)};
}

std::shared_ptr<zip_t> open_zip(const std::filesystem::path& path) {
  int code = 0;
  if (zip_t* archive = zip_open(path.c_str(), ZIP_RDONLY, &code)) return {archive, zip_discard};
  zip_error_t error;
  zip_error_init_with_code(&error, code);
  const std::string reason = zip_error_strerror(&error);
  zip_error_fini(&error);
  throw damaged(reason);
}

}  // namespace

ByteStream open_bytes(const std::filesystem::path& path) {
  gzFile opened = gzopen(path.c_str(), "rb");
  if (opened == nullptr) throw InputError(fmt::format("cannot read it: {}", std::strerror(errno)));
  return [file = std::shared_ptr<gzFile_s>(opened, gzclose)](std::span<char> buffer) {
    const auto got = static_cast<Count>(gzfread(buffer.data(), 1, buffer.size(), file.get()));
    int code = Z_OK;
    gzerror(file.get(), &code);
    if (code != Z_OK)
      throw damaged(code == Z_ERRNO ? std::strerror(errno) : "gzip cannot unpack it");
    return got;
  };
}

std::vector<std::string> zip_members(const std::filesystem::path& path) {
  const std::shared_ptr<zip_t> archive = open_zip(path);
  std::vector<std::string> names;
  for (Count index = 0; index < zip_get_num_entries(archive.get(), 0); ++index) {
    const char* name = zip_get_name(archive.get(), static_cast<zip_uint64_t>(index), 0);
    if (name == nullptr) throw damaged(zip_strerror(archive.get()));
    names.emplace_back(name);
  }
  return names;
}

ByteStream open_zip_member(const std::filesystem::path& path, const std::string& member) {
  const std::shared_ptr<zip_t> archive = open_zip(path);
  zip_file_t* opened = zip_fopen(archive.get(), member.c_str(), 0);
  if (opened == nullptr) throw damaged(zip_strerror(archive.get()));
  // The archive must outlive its member.
  const std::shared_ptr<zip_file_t> file(opened, [archive](zip_file_t* done) { zip_fclose(done); });
  return [file](std::span<char> buffer) {
    const Count got = zip_fread(file.get(), buffer.data(), buffer.size());
    if (got < 0) throw damaged(zip_file_strerror(file.get()));
    return got;
  };
}

}  // namespace cimsim
