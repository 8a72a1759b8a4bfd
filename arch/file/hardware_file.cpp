#include "arch/file/hardware_file.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "arch/file/kind_settings.h"
#include "arch/file/resolution.h"
#include "arch/file/traces/other_trace.h"
#include "common/bundled.h"
#include "common/error.h"
#include "common/text.h"

namespace cimsim {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kLongestChain = 64;
constexpr std::size_t kMostKinds = 16;

/// Gathers what files and the command line say.
class HardwareReader {
 public:
  HardwareReader() : settings_(settings_of(unused_)), kind_settings_(kind_settings_of(unused_)) {}
  HardwareReader(const HardwareReader&) = delete;
  HardwareReader& operator=(const HardwareReader&) = delete;

  void add_file(const fs::path& path) {
    chain_.push_back(path);
    add_document(YamlNode::read_file(path), path.parent_path());
    // Were the name inherited, a report would pass off the changed chip as its base.
    if (layer_of(stated_.settings, "name") != layer_) stated_.settings.erase("name");
    stated_.default_name = path.stem().string();
  }

  void add_document(const YamlNode& document, const fs::path& folder) {
    if (document.is_null()) document.fail("is empty; it needs at least 'version: 1'");
    check_version(document, kHardwareVersion);
    if (const auto base = document.find("extends")) add_base(*base, folder);
    ++layer_;
    for (const auto& [key, value] : document.entries()) {
      if (key != "version" && key != "extends") add_entry(key, value);
    }
    if (layer_of(stated_.settings, kOtherTraceKey) == layer_) trace_folder_ = folder;
  }

  void add_overrides(const std::vector<std::string>& overrides) {
    ++layer_;
    for (const std::string& text : overrides) {
      const std::size_t equals = text.find('=');
      if (equals == std::string::npos) {
        throw InputError("--set", excerpt(text) + " has no value; write KEY=VALUE");
      }
      const std::string key(trim(std::string_view(text).substr(0, equals)));
      const YamlNode node = YamlNode::scalar(text.substr(equals + 1), "--set", key);
      if (const auto in_kind = split_kind_key(key)) require_kind(*in_kind);
      const auto [stated, name] = checked_place(key, node);
      stated->insert_or_assign(name, Stated{node, layer_});
      if (key == kOtherTraceKey) trace_folder_.clear();
    }
  }

  LoadedArch load() const {
    LoadedArch loaded{resolve(stated_), chain_};
    DdrSpec& ddr = loaded.arch.ddr;
    if (!ddr.other_traffic.trace_file.empty()) {
      load_other_trace(ddr, stated_.settings, trace_folder_);
      loaded.files.emplace_back(ddr.other_traffic.trace_file);
    }
    return loaded;
  }

 private:
  void add_base(const YamlNode& base, const fs::path& folder) {
    const fs::path path = locate_file(Bundle::kHardware, base.text(), base.place(), folder);
    const auto is_same = [&path](const fs::path& other) {
      std::error_code error;
      return fs::equivalent(path, other, error);
    };
    if (std::ranges::any_of(chain_, is_same)) {
      base.fail(fmt::format("leads back to {}; a file cannot extend itself", excerpt(base.text())));
    }
    if (chain_.size() >= kLongestChain) {
      base.fail(fmt::format("nests deeper than the limit of {}; merge some files", kLongestChain));
    }
    add_file(path);
  }

  /// A slip of the finger on the command line must not add cores.
  void require_kind(const KindKey& key) const {
    std::vector<std::string_view> names;
    names.reserve(stated_.kinds.size());
    for (const StatedKind& kind : stated_.kinds) names.emplace_back(kind.name);
    if (std::ranges::count(names, key.kind) > 0) return;
    throw InputError("--set", fmt::format("the chip has no kind of core {}; {}", excerpt(key.kind),
                                          names.empty() ? "its file names none under cores"
                                                        : suggestion(key.kind, names)));
  }

  StatedKind& kind_named(const std::string& name, const std::string& place) {
    const auto known = std::ranges::find(stated_.kinds, name, &StatedKind::name);
    if (known != stated_.kinds.end()) return *known;
    check_kind_name(name, place);
    if (stated_.kinds.size() == kMostKinds) {
      throw InputError(place, fmt::format("a chip can have at most {} kinds of core", kMostKinds));
    }
    return stated_.kinds.emplace_back(StatedKind{name});
  }

  /// Where the value belongs, and under which key. One that a later layer replaces must be valid
  /// too.
  std::pair<StatedSettings*, std::string> checked_place(const std::string& key,
                                                        const YamlNode& node) {
    const std::optional<KindKey> in_kind = split_kind_key(key);
    if (!in_kind) {
      if (key == "cores")
        node.fail("takes kinds of core by name; for their number, use core.count");
      find_setting(settings_, key, node.place()).domain.read(node);
      return {&stated_.settings, key};
    }
    find_kind_setting(kind_settings_, *in_kind, node.place()).domain.read(node);
    return {&kind_named(in_kind->kind, node.place()).settings, top_level_key(in_kind->rest)};
  }

  void add_value(const std::string& key, const YamlNode& node) {
    const auto [stated, name] = checked_place(key, node);
    if (layer_of(*stated, name) == layer_) {
      node.fail(fmt::format("is also set at {}; keep one", stated->at(name).node.place()));
    }
    stated->insert_or_assign(name, Stated{node, layer_});
  }

  void add_entries(const std::string& section, const YamlNode& map) {
    if (map.is_null()) return;
    for (const auto& [name, value] : map.entries()) add_entry(section + name, value);
  }

  void add_entry(const std::string& key, const YamlNode& node) {
    const std::optional<KindKey> in_kind = split_kind_key(key);
    if (key == "cores" && !node.is_scalar()) {
      if (node.is_null() || node.entries().empty()) {
        node.fail("is empty, so the chip has no cores; name a kind of core, or remove it");
      }
      add_entries("cores.", node);
    } else if (in_kind && in_kind->rest.empty() && !node.is_scalar()) {
      kind_named(in_kind->kind, node.place());
      add_entries(in_kind->section(), node);
    } else {
      const std::string section = in_kind ? in_kind->section() : "";
      for_each_leaf(in_kind ? kind_settings_ : settings_,
                    key.substr(std::min(section.size(), key.size())), node,
                    [&](const std::string& leaf, const YamlNode& value) {
                      add_value(section + leaf, value);
                    });
    }
  }

  Arch unused_;  ///< only the settings' keys and domains are needed here
  std::vector<Setting> settings_;
  std::vector<Setting> kind_settings_;
  StatedChip stated_;
  std::vector<fs::path> chain_;
  fs::path trace_folder_;  ///< of the file that names the other masters' trace
  int layer_ = 0;
};

}  // namespace

LoadedArch read_hardware_file(const std::string& path_or_name,
                              const std::vector<std::string>& overrides) {
  HardwareReader reader;
  reader.add_file(locate_file(Bundle::kHardware, path_or_name));
  reader.add_overrides(overrides);
  return reader.load();
}

Arch load_arch(const std::string& path_or_name, const std::vector<std::string>& overrides) {
  return read_hardware_file(path_or_name, overrides).arch;
}

Arch parse_arch(std::string_view yaml, const std::vector<std::string>& overrides) {
  HardwareReader reader;
  reader.add_document(YamlNode::parse(yaml, "chip.yaml"), {});
  reader.add_overrides(overrides);
  return reader.load().arch;
}

}  // namespace cimsim
