#include "arch/file/resolution.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "arch/file/ddr_presets.h"
#include "arch/file/kind_settings.h"
#include "arch/spec/core_kinds.h"
#include "arch/spec/devices.h"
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
             entry.first != "ddr.idle_state" && !entry.first.starts_with("ddr.other_traffic.") &&
             entry.second.layer < layer;
    });
    fill();
    drop_what_does_not_apply();
    fill();
    if (!stated_.contains("macro.rows_active")) arch_.macro.rows_active = arch_.macro.rows;
    if (!stated_.contains("macro.on_off_ratio"))
      arch_.macro.errors.on_off_ratio = device_range(arch_.macro).on_off_ratio;
    // Whoever gives the time of a refresh of all banks means that one.
    if (stated_.contains("ddr.timing.rfc") &&
        (!stated_.contains("ddr.timing.rfc_pb") ||
         layer_of(stated_, "ddr.timing.rfc_pb") < layer_of(stated_, "ddr.timing.rfc")))
      arch_.ddr.timing.rfc_pb = 0;
    if (!arch_.macro.is_analog()) arch_.macro.adc_bits = 0;
    arch_.macro.converts_beside_array = arch_.overrides[Cost::macro_adc_time].has_value();
    check_consistency(arch_, stated_);
    return arch_;
  }

  /// After `resolve`: whether a top-level key was stated for this kind in vain. One that
  /// does not apply may be meant for a kind that is left out.
  bool ignores(const std::string& key, const Stated& top_level, bool any_left_out) const {
    const auto own = own_->find(key);
    return own != own_->end() ? own->second.layer < top_level.layer
                              : !any_left_out && meaningless_.contains(key);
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
    for (const std::string_view yaml : {ddr_preset(name).yaml, ddr_preset(name).base}) {
      if (yaml.empty()) continue;
      for_each_leaf(settings_, "ddr", YamlNode::parse(yaml, name),
                    [&preset](const std::string& key, const YamlNode& node) {
                      preset.emplace(key, Stated{node});
                    });
    }
    apply(preset);
    apply(stated_);
  }

  static std::string value_of(const Setting& setting) {
    return setting.domain.write(setting.field.get());
  }

  /// What a base file says about its own macro or memory lapses when that is changed. So does what
  /// the top level says for other kinds of core.
  void drop_what_does_not_apply() {
    for (const Setting& setting : settings_) {
      const auto found = stated_.find(setting.key);
      if (found == stated_.end() || applies_to(setting.applies, arch_)) continue;
      const char* decider = deciding_key(setting.applies);
      const bool inherited = found->second.layer < layer_of(stated_, decider);
      const bool for_all_kinds =
          own_ != nullptr && setting.per_kind && !own_->contains(setting.key);
      const bool is_default =
          value_of(setting) == setting.fallback && setting.key != "macro.adc_bits";
      if (!inherited && !is_default && for_all_kinds) meaningless_.emplace(setting.key);
      if (!inherited && !is_default && !for_all_kinds) {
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
  std::set<std::string> meaningless_;
};

bool has_no_cores(const StatedKind& kind) {
  const auto count = kind.settings.find("core.count");
  return count != kind.settings.end() && count->second.node.integer() == 0;
}

}  // namespace

Arch resolve(const StatedChip& stated) {
  if (stated.kinds.empty()) return Resolver(stated, nullptr).resolve();
  std::vector<StatedKind> present = stated.kinds;
  const bool any_left_out = std::erase_if(present, has_no_cores) > 0;
  if (present.empty()) {
    throw InputError(stated.kinds.back().settings.at("core.count").node.place(),
                     "the chip has no cores, as every kind's count is 0; give one kind at least 1");
  }
  std::optional<Arch> chip;
  StatedSettings unused = stated.settings;
  for (const StatedKind& kind : present) {
    Resolver resolver(stated, &kind.settings);
    const Arch alone = resolver.resolve();
    std::erase_if(unused, [&](const auto& entry) {
      return !resolver.ignores(entry.first, entry.second, any_left_out);
    });
    if (!chip) chip = alone;
    chip->named_kinds.push_back({kind.name, alone.core, alone.macro, alone.overrides});
  }
  // A sweep over `core.count` would otherwise give the same figures for every value, in silence.
  if (!unused.empty()) {
    const std::string& key = unused.begin()->first;
    const auto owner = std::ranges::find_if(
        present, [&key](const StatedKind& kind) { return kind.settings.contains(key); });
    unused.at(key).node.fail(
        owner == present.end()
            ? "means nothing to any kind of core of this chip; remove it"
            : fmt::format("changes nothing, since every kind of core that uses it has "
                          "its own; set {}",
                          key_of_kind(owner->name, key)));
  }
  return *chip;
}

}  // namespace cimsim
