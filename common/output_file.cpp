#include "common/output_file.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <ext/stdio_filebuf.h>
#include <optional>
#include <random>

#include "common/error.h"
#include "common/input_files.h"
#include "common/text.h"

namespace cimsim {

namespace fs = std::filesystem;

namespace {

// The descriptor behind /dev/stdout, /dev/fd/3 or a link to one of those.
std::optional<int> open_descriptor(fs::path path) {
  constexpr int kMostLinks = 40;  // as in Linux
  const fs::path descriptors = "/proc/self/fd";
  std::error_code error;
  for (int links = 0; links < kMostLinks && fs::is_symlink(path, error); ++links) {
    if (is_same_file(fs::absolute(path).parent_path(), descriptors)) {
      return parse_integer(path.filename().string());
    }
    path = path.parent_path() / fs::read_symlink(path, error);
  }
  return std::nullopt;
}

}  // namespace

std::streamsize WatchedBuffer::xsputn(const char* text, std::streamsize size) {
  return watch(inner_->sputn(text, size) == size) ? size : 0;
}

WatchedBuffer::int_type WatchedBuffer::overflow(int_type character) {
  const bool written = character == EOF || inner_->sputc(static_cast<char>(character)) != EOF;
  return watch(written) ? 0 : EOF;
}

int WatchedBuffer::sync() { return watch(inner_->pubsync() == 0) ? 0 : -1; }

bool WatchedBuffer::watch(bool succeeded) {
  if (!succeeded && error_number_ == 0) error_number_ = errno;
  return succeeded;
}

OutputFile::OutputFile(fs::path path) : path_(std::move(path)), target_(path_) {
  // Opening it anew would start at its beginning, whatever the shell's >> has asked for.
  if (const std::optional<int> descriptor = open_descriptor(path_)) {
    file_ = __gnu_cxx::stdio_filebuf<char>(dup(*descriptor), std::ios::out | std::ios::binary);
    if (!file_.is_open()) fail(EBADF);
    return;
  }
  std::error_code error;
  const fs::file_status status = fs::status(path_, error);
  if (fs::is_regular_file(status)) {
    if (access(path_.c_str(), W_OK) != 0) fail(errno);
    target_ = fs::canonical(path_);  // so that a link stays a link
  }
  if (!fs::exists(status) || fs::is_regular_file(status)) {
    // Process numbers are not unique on a shared file system.
    std::random_device random;
    temporary_ = target_.parent_path() / fmt::format(".cimsim-{:08x}{:08x}", random(), random());
    unnamed_ = open(fs::absolute(temporary_).parent_path().c_str(), O_TMPFILE | O_WRONLY, 0666);
  }
  if (file_.open(written_path(), std::ios::out | std::ios::binary) == nullptr) fail(errno);
  if (fs::is_regular_file(status)) fs::permissions(written_path(), status.permissions(), error);
}

OutputFile::~OutputFile() {
  if (unnamed_ >= 0) close(unnamed_);
  std::error_code ignored;
  if (!temporary_.empty()) fs::remove(temporary_, ignored);
}

void OutputFile::finish() {
  if (!stream_) fail(watched_.error_number());
  if (!file_.is_open()) return;
  if (file_.close() == nullptr) fail(errno);
  // A name takes room too.
  if (unnamed_ >= 0 && linkat(AT_FDCWD, written_path().c_str(), AT_FDCWD, temporary_.c_str(),
                              AT_SYMLINK_FOLLOW) != 0) {
    fail(errno);
  }
}

void OutputFile::commit() {
  finish();
  if (temporary_.empty()) return;
  if (std::rename(temporary_.c_str(), target_.c_str()) != 0) fail(errno);
  temporary_.clear();
}

fs::path OutputFile::written_path() const {
  if (unnamed_ >= 0) return fmt::format("/proc/self/fd/{}", unnamed_);
  return temporary_.empty() ? path_ : temporary_;
}

void OutputFile::fail(int error_number) const {
  throw IoError(
      fmt::format("{}: cannot be written: {}", path_.string(), std::strerror(error_number)));
}

void write_file(const fs::path& path, std::string_view text) {
  OutputFile file(path);
  file.stream() << text;
  file.commit();
}

void make_folder(const fs::path& path) {
  std::error_code error;
  fs::create_directories(path, error);
  if (error) {
    throw IoError(fmt::format("{}: cannot be made a folder: {}", path.string(), error.message()));
  }
}

}  // namespace cimsim
