#include "arch/file/hardware_file.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "arch/file/ddr_presets.h"
#include "arch/file/settings.h"
#include "arch/file/stated_settings.h"
#include "common/bundled.h"
#include "common/error.h"
#include "common/text.h"

namespace cimsim {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kLongestChain = 64;

/// Gathers what files and the command line say, then fills an Arch from it.
class HardwareReader {
 public:
  HardwareReader() : settings_(settings_of(arch_)) {}
  HardwareReader(const HardwareReader&) = delete;
  HardwareReader& operator=(const HardwareReader&) = delete;

  void add_file(const fs::path& path) {
    chain_.push_back(path);
    add_document(YamlNode::read_file(path), path.parent_path());
    // Were the name inherited, a report would pass off the changed chip as its base.
    if (layer_of("name") != layer_) stated_.erase("name");
    default_name_ = path.stem().string();
  }

  void add_document(const YamlNode& document, const fs::path& folder) {
    if (document.is_null()) document.fail("is empty; it needs at least 'version: 1'");
    check_version(document, kHardwareVersion);
    if (const auto base = document.find("extends")) add_base(*base, folder);
    ++layer_;
    for (const auto& [key, value] : document.entries()) {
      if (key != "version" && key != "extends") add_entry(key, value, stated_);
    }
  }

  void add_overrides(const std::vector<std::string>& overrides) {
    ++layer_;
    for (const std::string& text : overrides) {
      const std::size_t equals = text.find('=');
      if (equals == std::string::npos) {
        throw InputError("--set", excerpt(text) + " has no value; write KEY=VALUE");
      }
      const std::string key(trim(std::string_view(text).substr(0, equals)));
      const Setting& setting = find_setting(settings_, key, "--set");
      const YamlNode node = YamlNode::scalar(text.substr(equals + 1), "--set", key);
      setting.domain.read(node);
      stated_.insert_or_assign(key, Stated{node, layer_});
    }
  }

  const std::vector<fs::path>& files() const { return chain_; }

  Arch resolve() {
    apply_defaults();
    apply_preset();
    apply(stated_);
    if (!stated_.contains("macro.rows_active")) arch_.macro.rows_active = arch_.macro.rows;
    drop_settings_of_other_kinds();
    check_consistency(arch_, stated_);
    return arch_;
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

  bool is_section(const std::string& key) const {
    return std::ranges::any_of(
        settings_, [prefix = key + "."](const Setting& s) { return s.key.starts_with(prefix); });
  }

  void add_entry(const std::string& key, const YamlNode& node, StatedSettings& stated) const {
    if (!node.is_scalar() && is_section(key)) {
      if (node.is_null()) return;
      for (const auto& [name, value] : node.entries()) {
        add_entry(fmt::format("{}.{}", key, name), value, stated);
      }
      return;
    }
    // A value that a later layer replaces must be valid too.
    find_setting(settings_, key, node.place()).domain.read(node);
    if (const auto earlier = stated.find(key);
        earlier != stated.end() && earlier->second.layer == layer_) {
      node.fail(fmt::format("is also set at {}; keep one", earlier->second.node.place()));
    }
    stated.insert_or_assign(key, Stated{node, layer_});
  }

  int layer_of(std::string_view key) const {
    const auto found = stated_.find(key);
    return found == stated_.end() ? 0 : found->second.layer;
  }

  void apply(const StatedSettings& stated) {
    for (const Setting& setting : settings_) {
      const auto found = stated.find(setting.key);
      if (found != stated.end()) setting.field.set(setting.domain.read(found->second.node));
    }
  }

  static void reset(const Setting& setting) {
    setting.field.set(setting.domain.read(
        YamlNode::scalar(std::string(setting.fallback), "default", std::string(setting.key))));
  }

  void apply_defaults() {
    arch_.name = default_name_;
    for (const Setting& setting : settings_) {
      if (setting.has_fixed_default()) reset(setting);
    }
  }

  /// Naming a preset starts the device afresh, or it would change nothing in a resolved file.
  void apply_preset() {
    std::erase_if(stated_, [layer = layer_of("ddr.preset")](const auto& entry) {
      return entry.first.starts_with("ddr.") && entry.first != "ddr.channels" &&
             entry.second.layer < layer;
    });
    apply(stated_);
    StatedSettings preset;
    add_entry("ddr", YamlNode::parse(ddr_preset(arch_.ddr.preset).yaml, arch_.ddr.preset), preset);
    apply(preset);
  }

  /// What a base file says about its own kind of macro lapses when the kind is changed.
  void drop_settings_of_other_kinds() {
    for (const Setting& setting : settings_) {
      const auto found = stated_.find(setting.key);
      if (found == stated_.end() || applies_to(setting.applies, arch_.macro)) continue;
      const std::string given = setting.domain.write(setting.field.get());
      reset(setting);
      const bool inherited = found->second.layer < layer_of("macro.kind");
      if (inherited || (given == setting.fallback && setting.key != "macro.adc_bits")) continue;
      const Setting& kind = find_setting(settings_, "macro.kind", {});
      found->second.node.fail(
          fmt::format("is {}, but means nothing where macro.kind is {}; "
                      "remove it or change the kind",
                      given, kind.domain.write(kind.field.get())));
    }
    if (!arch_.macro.is_analog()) arch_.macro.adc_bits = 0;
  }

  Arch arch_;
  std::vector<Setting> settings_;  ///< bound to `arch_`
  StatedSettings stated_;
  std::vector<fs::path> chain_;
  std::string default_name_ = "chip";
  int layer_ = 0;
};

}  // namespace

LoadedArch read_hardware_file(const std::string& path_or_name,
                              const std::vector<std::string>& overrides) {
  HardwareReader reader;
  reader.add_file(locate_file(Bundle::kHardware, path_or_name));
  reader.add_overrides(overrides);
  return {reader.resolve(), reader.files()};
}

Arch load_arch(const std::string& path_or_name, const std::vector<std::string>& overrides) {
  return read_hardware_file(path_or_name, overrides).arch;
}

Arch parse_arch(std::string_view yaml, const std::vector<std::string>& overrides) {
  HardwareReader reader;
  reader.add_document(YamlNode::parse(yaml, "chip.yaml"), {});
  reader.add_overrides(overrides);
  return reader.resolve();
}

}  // namespace cimsim
