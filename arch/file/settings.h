#pragma once

#include <functional>
#include <string_view>
#include <type_traits>
#include <vector>

#include "arch/file/applies.h"
#include "arch/file/domain.h"
#include "arch/spec/arch.h"

namespace cimsim {

/// Reads and writes one member of an Arch as a Value.
class Field {
 public:
  template <class T>
  Field(T* member)  // implicit, so that a declaration can name the member alone
      : get([member] { return to_value(*member); }),
        set([member](const Value& value) { assign(*member, value); }) {}
  Field(std::function<Value()> getter, std::function<void(const Value&)> setter)
      : get(std::move(getter)), set(std::move(setter)) {}

  std::function<Value()> get;
  std::function<void(const Value&)> set;

 private:
  template <class T>
  static Value to_value(const T& member) {
    if constexpr (std::is_same_v<T, std::string>) {
      return {.text = member};
    } else if constexpr (std::is_same_v<T, std::optional<double>>) {
      return {.number = member};
    } else if constexpr (std::is_class_v<T>) {
      return {.number = member.real()};
    } else {
      return {.number = static_cast<double>(member)};
    }
  }

  template <class T>
  static void assign(T& member, const Value& value) {
    const double number = value.number.value_or(0);
    if constexpr (std::is_same_v<T, std::string>) {
      member = value.text;
    } else if constexpr (std::is_same_v<T, std::optional<double>>) {
      member = value.number;
    } else if constexpr (std::is_class_v<T>) {
      member = T(static_cast<decltype(member.value())>(number));
    } else if constexpr (std::is_enum_v<T>) {
      member = static_cast<T>(static_cast<int>(number));
    } else {
      member = static_cast<T>(number);
    }
  }
};

/// The one declaration of a key. Reading, writing, the manual and the schema all follow from it.
struct Setting {
  std::string_view key;
  Field field;
  Domain domain;
  /// As it would be written in a file; or in parentheses, what the default is taken from.
  std::string_view fallback;
  std::string_view help;
  Applies applies = Applies::always;
  bool per_kind = false;  ///< each kind of core can have a value of its own

  bool has_fixed_default() const { return !fallback.starts_with('('); }
};

/// Every key, bound to the members of `arch`. The keys of a section are adjacent.
std::vector<Setting> settings_of(Arch& arch);

/// Throws InputError, starting with `place`, if there is no such key. Its message puts `section`
/// before the key.
const Setting& find_setting(const std::vector<Setting>& settings, const std::string& key,
                            const std::string& place, const std::string& section = {});

bool is_section(const std::vector<Setting>& settings, const std::string& key);

constexpr Count kHardwareVersion = 1;

}  // namespace cimsim
