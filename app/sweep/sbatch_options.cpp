#include "app/sweep/sbatch_options.h"

#include <unistd.h>

#include <array>
#include <cstdlib>
#include <optional>

#include "common/error.h"
#include "common/text.h"

namespace cimsim {
namespace {

/// An option of sbatch, which takes any beginning of a name that no other name shares.
struct SbatchOption {
  std::string_view name;
  std::string_view shortest;
  std::string_view letter;
};

constexpr SbatchOption kArray{"--array", "--ar", "-a"};
constexpr SbatchOption kClusters{"--clusters", "--cluster", "-M"};
constexpr SbatchOption kQuiet{"--quiet", "--qu", "-Q"};
constexpr SbatchOption kWait{"--wait", "--wait", "-W"};
/// The letters that take no value, so that another can follow in the same word.
constexpr std::string_view kSwitchLetters = "HOQsvW";

/// Each variable with the option that it stands for. A later one overrides an earlier one.
constexpr std::array<std::pair<const char*, SbatchOption>, 4> kSbatchVariables{
    {{"SBATCH_ARRAY_INX", kArray},
     {"SBATCH_CLUSTERS", kClusters},
     {"SLURM_CLUSTERS", kClusters},
     {"SBATCH_WAIT", kWait}}};

/// The value that `word` gives the option, which may be empty; nothing if it is another option.
std::optional<std::string> value_for(const SbatchOption& option, std::string_view word) {
  if (word.starts_with(option.letter)) return std::string(trim(word.substr(option.letter.size())));
  const std::string_view name = word.substr(0, word.find('='));
  if (!name.starts_with(option.shortest) || !option.name.starts_with(name)) return std::nullopt;
  return std::string(word.substr(std::min(name.size() + 1, word.size())));
}

/// The options that the variables stand for, and then the given ones, with -HQ as -H and -Q.
std::vector<std::string> single_options(const std::vector<std::string>& options) {
  std::vector<std::string> words;
  for (const auto& [variable, option] : kSbatchVariables) {
    const char* value = std::getenv(variable);
    if (value != nullptr && *value != '\0') words.push_back(std::string(option.name) + "=" + value);
  }
  for (std::string word : options) {
    for (; word.size() > 2 && kSwitchLetters.find(word[1]) != std::string::npos; word.erase(1, 1))
      words.push_back(word.substr(0, 2));
    words.push_back(word);
  }
  return words;
}

}  // namespace

SbatchRequest read_sbatch_request(const std::vector<std::string>& options) {
  SbatchRequest request;
  for (const std::string& word : single_options(options)) {
    const auto array = value_for(kArray, word);
    const auto clusters = value_for(kClusters, word);
    if (array == "" || clusters == "") {
      throw InputError("--sbatch " + excerpt(word) +
                       " needs its value in the same word, as in --sbatch=--time=10");
    }
    if (array) {
      request.indices = array->substr(0, array->find('%'));
      request.throttle = array->substr(request.indices.size());
    } else if (clusters) {
      request.clusters = *clusters;
    } else if (value_for(kWait, word)) {
      request.waits = true;
    } else if (!value_for(kQuiet, word)) {
      request.for_both.push_back(word);
    }
  }
  return request;
}

std::vector<std::string> slurm_variables_to_unset() {
  std::vector<std::string> names;
  names.reserve(kSbatchVariables.size());
  for (const auto& [variable, option] : kSbatchVariables) names.emplace_back(variable);
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    if (text.starts_with("SQUEUE_")) names.emplace_back(text.substr(0, text.find('=')));
  }
  return names;
}

}  // namespace cimsim
