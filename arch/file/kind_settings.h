#pragma once

#include <optional>
#include <string>

#include "arch/file/settings.h"

// Under `cores.NAME`, a kind of core takes the keys of the section `core` without that word, and
// the other keys that concern a core as they are: `cores.big.count`, `cores.big.macro.rows`.

namespace cimsim {

/// The keys that a kind takes, as they are written under it. Its count may be zero.
std::vector<Setting> kind_settings_of(Arch& arch);

/// `count` gives `core.count`, and `macro.rows` itself.
std::string top_level_key(std::string_view key_in_kind);
/// `core.count` of the kind `big` gives `cores.big.count`.
std::string key_of_kind(std::string_view kind, std::string_view top_level_key);

struct KindKey {
  std::string kind;
  std::string rest;  ///< empty for the kind's whole section

  std::string section() const { return "cores." + kind + "."; }
};

/// Nothing unless the key starts with `cores.`.
std::optional<KindKey> split_kind_key(std::string_view key);

/// The setting that the key names among `kind_settings`. Throws InputError, starting with `place`.
const Setting& find_kind_setting(const std::vector<Setting>& kind_settings, const KindKey& key,
                                 const std::string& place);
/// Throws InputError unless the name can stand in a key and in a column's name.
void check_kind_name(const std::string& name, const std::string& place);

}  // namespace cimsim
