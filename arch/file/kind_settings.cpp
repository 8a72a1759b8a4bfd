#include "arch/file/kind_settings.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "common/error.h"
#include "common/text.h"

namespace cimsim {
namespace {

constexpr std::string_view kCoreSection = "core.";
constexpr std::string_view kKindsSection = "cores.";

std::string_view within_kind(std::string_view key) {
  return key.starts_with(kCoreSection) ? key.substr(kCoreSection.size()) : key;
}

}  // namespace

std::vector<Setting> kind_settings_of(Arch& arch) {
  std::vector<Setting> settings = settings_of(arch);
  std::erase_if(settings, [](const Setting& setting) { return !setting.per_kind; });
  for (Setting& setting : settings) {
    setting.key = within_kind(setting.key);
    if (setting.key == "count") setting.domain.least = 0;
  }
  return settings;
}

std::string top_level_key(std::string_view key_in_kind) {
  static Arch arch;
  static const std::vector<Setting> settings = settings_of(arch);
  const std::string in_core = fmt::format("{}{}", kCoreSection, key_in_kind);
  return std::ranges::count(settings, in_core, &Setting::key) > 0 ? in_core
                                                                  : std::string(key_in_kind);
}

std::string key_of_kind(std::string_view kind, std::string_view top_level_key) {
  return fmt::format("{}{}.{}", kKindsSection, kind, within_kind(top_level_key));
}

std::optional<KindKey> split_kind_key(std::string_view key) {
  if (!key.starts_with(kKindsSection)) return std::nullopt;
  key.remove_prefix(kKindsSection.size());
  const std::size_t dot = key.find('.');
  return KindKey{std::string(key.substr(0, dot)),
                 dot == std::string_view::npos ? "" : std::string(key.substr(dot + 1))};
}

const Setting& find_kind_setting(const std::vector<Setting>& kind_settings, const KindKey& key,
                                 const std::string& place) {
  check_kind_name(key.kind, place);
  if (key.rest.empty()) {
    throw InputError(place, fmt::format("cores.{0} is a kind of core, and takes keys such as "
                                        "cores.{0}.count; for a chip of one kind, use core.count",
                                        key.kind));
  }
  return find_setting(kind_settings, key.rest, place, key.section());
}

void check_kind_name(const std::string& name, const std::string& place) {
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) != 0 || c == '_' || c == '-';
  };
  if (!name.empty() && std::ranges::all_of(name, is_plain)) return;
  throw InputError(place, fmt::format("{} cannot name a kind of core; use letters, digits, _ and -",
                                      excerpt(name)));
}

}  // namespace cimsim
