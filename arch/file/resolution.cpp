#include "arch/file/resolution.h"

#include <fmt/core.h>

#include <algorithm>

#include "arch/file/ddr_presets.h"
#include "arch/file/kind_settings.h"
#include "arch/spec/core_kinds.h"
#include "common/error.h"

namespace cimsim {
namespace {

/// Turns what is stated into a chip with one kind of core.
class Resolver {
 public:
  /// `own` is what is stated for this kind alone, if the chip names its kinds.
  Resolver(const StatedChip& chip, const StatedSettings* own)
      : settings_(settings_of(arch_)),
        stated_(chip.settings),
        default_name_(chip.default_name),
        own_(own) {
    if (own == nullptr) return;
    for (const auto& [key, value] : *own) stated_.insert_or_assign(key, value);
  }
  Resolver(const Resolver&) = delete;
  Resolver& operator=(const Resolver&) = delete;

  Arch resolve() {
    // Naming a preset starts the device afresh, or it would change nothing in a resolved file.
    std::erase_if(stated_, [layer = layer_of(stated_, "ddr.preset")](const auto& entry) {
      return entry.first.starts_with("ddr.") && entry.first != "ddr.channels" &&
             entry.second.layer < layer;
    });
    fill();
    drop_what_does_not_apply();
    fill();
    if (!stated_.contains("macro.rows_active")) arch_.macro.rows_active = arch_.macro.rows;
    if (!arch_.macro.is_analog()) arch_.macro.adc_bits = 0;
    check_consistency(arch_, stated_);
    return arch_;
  }

 private:
  void apply(const StatedSettings& stated) {
    for (const Setting& setting : settings_) {
      const auto found = stated.find(setting.key);
      if (found != stated.end()) setting.field.set(setting.domain.read(found->second.node));
    }
  }

  void fill() {
    arch_ = {.name = default_name_};
    for (const Setting& setting : settings_) {
      if (!setting.has_fixed_default()) continue;
      setting.field.set(setting.domain.read(
          YamlNode::scalar(std::string(setting.fallback), "default", std::string(setting.key))));
    }
    apply(stated_);
    StatedSettings preset;
    const std::string name = arch_.ddr.preset;
    for_each_leaf(settings_, "ddr", YamlNode::parse(ddr_preset(name).yaml, name),
                  [&preset](const std::string& key, const YamlNode& node) {
                    preset.emplace(key, Stated{node});
                  });
    apply(preset);
    apply(stated_);
  }

  std::string value_of(const Setting& setting) const {
    return setting.domain.write(setting.field.get());
  }

  /// What a base file says about its own macro or memory lapses when that is changed. So does what
  /// the top level says for other kinds of core.
  void drop_what_does_not_apply() {
    for (const Setting& setting : settings_) {
      const auto found = stated_.find(setting.key);
      if (found == stated_.end() || applies_to(setting.applies, arch_)) continue;
      const char* decider = deciding_key(setting.applies);
      const bool inherited = found->second.layer < layer_of(stated_, decider) ||
                             (own_ != nullptr && setting.per_kind && !own_->contains(setting.key));
      const bool is_default =
          value_of(setting) == setting.fallback && setting.key != "macro.adc_bits";
      if (!inherited && !is_default) {
        found->second.node.fail(
            fmt::format("is {}, but means nothing where {} is {}; remove it or change the {}",
                        value_of(setting), decider, value_of(find_setting(settings_, decider, {})),
                        setting.per_kind ? "kind" : "preset"));
      }
      stated_.erase(found);
    }
  }

  Arch arch_;
  std::vector<Setting> settings_;  ///< bound to `arch_`
  StatedSettings stated_;
  std::string default_name_;
  const StatedSettings* own_;
};

bool has_no_cores(const StatedKind& kind) {
  const auto count = kind.settings.find("core.count");
  return count != kind.settings.end() && count->second.node.integer() == 0;
}

/// A sweep over `core.count` would otherwise give the same figures for every value, in silence.
void refuse_what_has_no_effect(const StatedSettings& top_level,
                               const std::vector<StatedKind>& kinds) {
  for (const auto& entry : top_level) {
    const auto overrules = [&entry](const StatedKind& kind) {
      const auto own = kind.settings.find(entry.first);
      return own != kind.settings.end() && own->second.layer < entry.second.layer;
    };
    if (!std::ranges::all_of(kinds, overrules)) continue;
    entry.second.node.fail(
        fmt::format("changes nothing, since every kind of core has its own; set {}",
                    key_of_kind(kinds.front().name, entry.first)));
  }
}

}  // namespace

Arch resolve(const StatedChip& stated) {
  if (stated.kinds.empty()) return Resolver(stated, nullptr).resolve();
  std::vector<StatedKind> present = stated.kinds;
  std::erase_if(present, has_no_cores);
  if (present.empty()) {
    throw InputError(stated.kinds.back().settings.at("core.count").node.place(),
                     "the chip has no cores, as every kind's count is 0; give one kind at least 1");
  }
  refuse_what_has_no_effect(stated.settings, present);
  std::optional<Arch> chip;
  for (const StatedKind& kind : present) {
    const Arch alone = Resolver(stated, &kind.settings).resolve();
    if (!chip) chip = alone;
    chip->named_kinds.push_back({kind.name, alone.core, alone.macro, alone.overrides});
  }
  return *chip;
}

}  // namespace cimsim
