#pragma once

#include <filesystem>
#include <set>
#include <string>

namespace cimsim {

/// Whether two paths lead to one file, through links and other spellings. It need not exist yet.
bool is_same_file(const std::filesystem::path& a, const std::filesystem::path& b);

/// The files that a command has read, and so must not replace.
class InputFiles {
 public:
  void add(const std::filesystem::path& path) { paths_.insert(path); }
  void add(const InputFiles& more) { paths_.insert(more.paths_.begin(), more.paths_.end()); }

  /// Terminals and pipes do not count, since writing to one loses nothing.
  bool contains(const std::filesystem::path& path) const;
  /// Throws InputError, which starts with `place`, if `output` is one of them.
  void protect_from(const std::filesystem::path& output, const std::string& place) const;

 private:
  std::set<std::filesystem::path> paths_;
};

}  // namespace cimsim
