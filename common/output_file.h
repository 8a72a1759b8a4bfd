#pragma once

#include <filesystem>
#include <fstream>
#include <string_view>

namespace cimsim {

/// Passes everything on to another buffer, and keeps the reason of the first failure. A stream
/// keeps only the fact, and `errno` has changed by the time that anybody asks.
class WatchedBuffer : public std::streambuf {
 public:
  explicit WatchedBuffer(std::streambuf& inner) : inner_(&inner) {}

  /// 0 while all is well.
  int error_number() const { return error_number_; }

 private:
  std::streamsize xsputn(const char* text, std::streamsize size) override;
  int_type overflow(int_type character) override;
  int sync() override;
  bool watch(bool succeeded);

  std::streambuf* inner_;
  int error_number_ = 0;
};

/// A file that appears whole or not at all: it is written beside its place, and moved there by
/// commit(). Devices, pipes and descriptors that are already open, such as /dev/stdout, are written
/// directly. Failures throw IoError.
class OutputFile {
 public:
  explicit OutputFile(std::filesystem::path path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  std::ostream& stream() { return stream_; }
  /// Ends the writing. Finish every file of a set before committing any, so that a full disk
  /// leaves the earlier set as it was.
  void finish();
  void commit();

 private:
  std::filesystem::path written_path() const;
  [[noreturn]] void fail(int error_number) const;

  std::filesystem::path path_;
  std::filesystem::path target_;
  /// Empty when there is nothing to move.
  std::filesystem::path temporary_;
  /// Where the file system allows, the file has no name before finish(), so that even a killed
  /// process leaves nothing behind.
  int unnamed_ = -1;
  std::filebuf file_;
  WatchedBuffer watched_{file_};
  std::ostream stream_{&watched_};
};

void write_file(const std::filesystem::path& path, std::string_view text);

/// Makes the folder and its parents if they are missing. Throws IoError.
void make_folder(const std::filesystem::path& path);

}  // namespace cimsim
