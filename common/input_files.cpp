#include "common/input_files.h"

#include <fmt/core.h>
#include <sys/stat.h>

#include <algorithm>

#include "common/error.h"
#include "common/text.h"

namespace cimsim {

namespace fs = std::filesystem;

bool is_same_file(const fs::path& a, const fs::path& b) {
  // fs::equivalent would refuse to compare pipes.
  struct stat first{};
  struct stat second{};
  if (stat(a.c_str(), &first) == 0 && stat(b.c_str(), &second) == 0) {
    return first.st_dev == second.st_dev && first.st_ino == second.st_ino;
  }
  std::error_code error;
  const fs::path place = fs::weakly_canonical(fs::absolute(a), error);
  return !place.empty() && place == fs::weakly_canonical(fs::absolute(b), error);
}

bool InputFiles::contains(const fs::path& path) const {
  return std::ranges::any_of(paths_, [&path](const fs::path& input) {
    std::error_code error;
    return fs::is_regular_file(input, error) && is_same_file(input, path);
  });
}

void InputFiles::protect_from(const fs::path& output, const std::string& place) const {
  if (!contains(output)) return;
  throw InputError(fmt::format("{} would overwrite {}, which this command reads; write elsewhere",
                               place, excerpt(output.string())));
}

}  // namespace cimsim
