// Builds YamlNode trees from yaml-cpp's events. Its own trees keep duplicate keys, ignore merge
// keys and may hold cycles, so they are never made.

#include <fmt/core.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include <deque>
#include <map>
#include <sstream>
#include <unordered_map>

#include "common/error.h"
#include "common/text.h"
#include "common/text_file.h"
#include "common/yaml_data.h"
#include "common/yaml_text.h"

namespace cimsim {
namespace {

using Data = YamlNode::Data;
using Items = std::vector<YamlNode>;
using Entries = YamlNode::Entries;
using KeyChain = std::shared_ptr<const Data::Key>;

class TreeBuilder : public YAML::EventHandler {
 public:
  TreeBuilder(std::string_view text, const std::string& source)
      : text_(text), file_(std::make_shared<const Data::Key>(Data::Key{nullptr, source})) {}

  YamlNode document() const {
    return YamlNode(root_ ? root_ : std::make_shared<const Data>(Data{file_}));
  }

  void OnDocumentStart(const YAML::Mark& mark) override {
    // A stray comma yields empty documents without end.
    if (++documents_ > 3) fail(mark, "this is not valid YAML; look for a stray comma or ---");
  }
  void OnDocumentEnd() override {}

  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    if (open_.empty() && root_) return;
    add(start(mark, ""), anchor);
  }

  void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                const std::string& value) override {
    if (tag != "?") check_quote(mark);
    add(start(mark, tag, value), anchor);
  }

  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const auto target = anchors_.find(anchor);
    if (target == anchors_.end()) fail(mark, "this alias is inside its own anchor; move it out");
    const Data here = start(mark, "");
    Data node = copy(*target->second, here.key, open_.size(), here.line);
    node.line = here.line;
    add(std::move(node), YAML::NullAnchor);
  }

  void OnSequenceStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value /*style*/) override {
    open(start(mark, tag, Items{}), anchor);
  }
  void OnSequenceEnd() override { close(); }

  void OnMapStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value /*style*/) override {
    open(start(mark, tag, Entries{}), anchor);
  }
  void OnMapEnd() override { close(); }

 private:
  /// A list or map whose end has not been reached.
  struct Collection {
    Data node;
    YAML::anchor_t anchor = YAML::NullAnchor;
    std::size_t size = 0;
    std::unordered_map<std::string, int> key_lines;
    /// The one of `key_lines` whose value comes next.
    const std::pair<const std::string, int>* pending_key = nullptr;
    std::optional<YamlNode> merged;
  };

  [[noreturn]] void fail(int line, const std::string& problem) const {
    throw InputError(fmt::format("{}:{}", file_->name, line), problem);
  }
  [[noreturn]] void fail(const YAML::Mark& mark, const std::string& problem) const {
    fail(mark.line + 1, problem);
  }

  void check_quote(const YAML::Mark& mark) const {
    if (const char quote = yaml_text::unclosed_quote(text_, static_cast<std::size_t>(mark.pos))) {
      fail(mark, fmt::format("a quote is never closed; add the closing {}", quote));
    }
  }

  void check_depth(std::size_t depth, int line) const {
    if (depth > yaml_text::kDeepestNesting) throw yaml_text::too_deep(file_->name, line);
  }

  Data start(const YAML::Mark& mark, const std::string& tag, decltype(Data::value) value = {}) {
    if (open_.empty() && root_)
      fail(mark, "a second YAML document starts here; keep one in a file");
    if (tag.size() > 1 && !tag.starts_with("tag:yaml.org,2002:")) {
      fail(mark, fmt::format("the tag {} has no meaning here; remove it", excerpt(tag)));
    }
    Data node{open_.empty() ? file_ : open_.back().node.key, mark.line + 1, std::move(value)};
    if (!open_.empty() && open_.back().pending_key != nullptr) {
      const auto& [name, line] = *open_.back().pending_key;
      node.line = line;
      if (name != "<<") node.key = extend(node.key, name);
    }
    return node;
  }

  KeyChain extend(const KeyChain& parent, const std::string& name) {
    if (const auto known = chains_.find({parent.get(), name}); known != chains_.end()) {
      return known->second;
    }
    auto chain = std::make_shared<const Data::Key>(Data::Key{parent, name});
    chains_.emplace(ChainName{parent.get(), chain->name}, chain);
    return chain;
  }

  void count_copy(std::size_t bytes, int alias_line) {
    copied_ += Bytes(static_cast<Count>(bytes));
    if (copied_ > kLargestTextFile) fail(alias_line, "aliases expand past the limit of 64 MiB");
  }

  /// An alias gets a copy, so that messages about it name the keys where it is used.
  Data copy(const Data& original, const KeyChain& key, std::size_t depth, int alias_line) {
    check_depth(depth, alias_line);
    count_copy(sizeof(Data), alias_line);
    Data node{key, original.line, original.value};
    const auto replace = [&](YamlNode& child, const KeyChain& child_key) {
      child = YamlNode(
          std::make_shared<const Data>(copy(child.data(), child_key, depth + 1, alias_line)));
    };
    if (const auto* text = std::get_if<std::string>(&node.value)) {
      count_copy(text->size(), alias_line);
    } else if (auto* items = std::get_if<Items>(&node.value)) {
      for (YamlNode& item : *items) replace(item, key);
    } else if (auto* entries = std::get_if<Entries>(&node.value)) {
      for (auto& [name, value] : *entries) {
        count_copy(sizeof(Data::Key) + name.size(), alias_line);
        replace(value, extend(key, name));
      }
    }
    return node;
  }

  void open(Data node, YAML::anchor_t anchor) {
    check_depth(open_.size() + 1, node.line);
    open_.push_back({std::move(node), anchor});
  }

  void close() {
    Collection done = std::move(open_.back());
    open_.pop_back();
    if (done.merged) merge(done);
    add(std::move(done.node), done.anchor);
  }

  /// Keys written in the map win, then those of earlier merged maps.
  void merge(Collection& map) const {
    const YamlNode& merged = *map.merged;
    for (const YamlNode& other : merged.is_list() ? merged.items() : std::vector{merged}) {
      if (!other.is_map()) fail(other.data().line, "<< merges maps only, as in <<: *defaults");
      for (const auto& entry : other.entries()) {
        if (!map.key_lines.emplace(entry.first, 0).second) continue;
        std::get<Entries>(map.node.value).push_back(entry);
      }
    }
  }

  void add(Data node, YAML::anchor_t anchor) {
    auto shared = std::make_shared<const Data>(std::move(node));
    if (anchor != YAML::NullAnchor) anchors_[anchor] = shared;
    if (open_.empty()) {
      root_ = std::move(shared);
      return;
    }
    Collection& parent = open_.back();
    if (parent.pending_key == nullptr && ++parent.size > yaml_text::kLongestList) {
      throw yaml_text::too_long(file_->name, parent.node.line);
    }
    if (auto* items = std::get_if<Items>(&parent.node.value)) {
      items->emplace_back(std::move(shared));
    } else if (const auto* key = std::exchange(parent.pending_key, nullptr); key == nullptr) {
      add_key(parent, *shared);
    } else if (key->first == "<<") {
      parent.merged = YamlNode(std::move(shared));
    } else {
      std::get<Entries>(parent.node.value).emplace_back(key->first, std::move(shared));
    }
  }

  void add_key(Collection& map, const Data& key) const {
    const auto* name = std::get_if<std::string>(&key.value);
    if (name == nullptr) fail(key.line, "a key must be a name, as in 'key: value'");
    const auto [entry, is_new] = map.key_lines.emplace(*name, key.line);
    if (!is_new) {
      fail(key.line, fmt::format("the key {} appears twice, first on line {}; keep one",
                                 excerpt(*name), entry->second));
    }
    map.pending_key = &*entry;
  }

  using ChainName = std::pair<const Data::Key*, std::string_view>;

  std::string_view text_;
  KeyChain file_;
  std::map<ChainName, KeyChain> chains_;
  std::deque<Collection> open_;  ///< growing it leaves each `pending_key` valid
  std::unordered_map<YAML::anchor_t, std::shared_ptr<const Data>> anchors_;
  std::shared_ptr<const Data> root_;
  Bytes copied_;
  int documents_ = 0;
};

}  // namespace

YamlNode YamlNode::read_file(const std::filesystem::path& path) {
  return parse(read_bytes(path, kLargestTextFile), path.string());
}

YamlNode YamlNode::parse(std::string_view text, const std::string& source) {
  const std::string decoded = decode_text(text, source) + '\n';
  yaml_text::refuse_runaway_brackets(decoded, source);
  yaml_text::refuse_runaway_dashes(decoded, source);
  try {
    std::istringstream stream(decoded);
    TreeBuilder builder(decoded, source);
    YAML::Parser parser(stream);
    while (parser.HandleNextDocument(builder)) {
    }
    return builder.document();
  } catch (const YAML::Exception& error) {
    throw yaml_text::syntax_error(decoded, source, error.mark.line + 1, error.msg);
  } catch (const std::bad_alloc&) {
    throw too_large_for_memory(source);
  }
}

}  // namespace cimsim
