#include "arch/file/hardware_schema.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "arch/file/settings.h"

namespace cimsim {
namespace {

using Form = Domain::Form;

Schema amount_schema(const Domain& domain) {
  std::vector<Schema> forms;
  if (takes_bare_number(domain.dimension)) {
    forms.push_back(domain.form == Form::whole ? Schema::whole(domain.least, domain.most)
                                               : Schema::real(domain.least, domain.most));
  }
  if (domain.dimension != Dimension::none) {
    forms.push_back(Schema::matching(
        fmt::format("^[0-9.][0-9._eE+-]* *({})$", fmt::join(unit_names(domain.dimension), "|"))));
  }
  if (!domain.word.empty()) forms.push_back(Schema::choice({domain.word}));
  return Schema::any_of(forms);
}

Schema domain_schema(const Domain& domain) {
  if (domain.form == Form::choice) return Schema::choice(domain.choices);
  if (domain.form == Form::flag) return Schema::flag();
  if (domain.form == Form::text) return Schema::text();
  if (domain.form == Form::choice_list) {
    return Schema::list_of(Schema::choice(domain.choices)).without_repeats();
  }
  return amount_schema(domain);
}

}  // namespace

std::vector<FileKey> hardware_keys() {
  Arch arch;
  std::vector<FileKey> keys;
  for (const Setting& setting : settings_of(arch)) {
    keys.push_back({std::string(setting.key), domain_schema(setting.domain),
                    fmt::format("{}. Default: {}", setting.help, setting.fallback)});
  }
  return keys;
}

std::string hardware_schema() {
  std::vector<FileKey> keys = nested_keys(hardware_keys());
  keys.insert(keys.begin(),
              {version_key(kHardwareVersion),
               {"extends", Schema::string(), "A file or a bundled chip to start from"}});
  return Schema::map_with(keys).document("cimsim hardware file", {});
}

}  // namespace cimsim
