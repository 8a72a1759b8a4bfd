// Builds YamlNode trees from yaml-cpp's events. Its own trees keep duplicate keys, ignore merge
// keys and may hold cycles, so they are never made.

#include <fmt/core.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include <algorithm>
#include <sstream>
#include <unordered_map>

#include "common/error.h"
#include "common/text.h"
#include "common/text_file.h"
#include "common/yaml_data.h"

namespace cimsim {
namespace {

using Data = YamlNode::Data;
using Kind = Data::Kind;
using KeyChain = std::shared_ptr<const Data::Key>;

constexpr std::size_t kDeepestNesting = 64;
constexpr std::size_t kNowhere = std::string_view::npos;

InputError too_deep(const std::string& source, Count line) {
  return {fmt::format("{}:{}", source, line),
          fmt::format("lists and maps nest deeper than the limit of {}", kDeepestNesting)};
}

/// Whether the quoted scalar that opens at `start` ends before a line that must be the next key.
bool quote_is_closed(std::string_view text, std::size_t start) {
  const char quote = text[start];
  std::size_t line = kNowhere;
  std::size_t indent = 0;
  for (std::size_t i = start + 1; i < text.size(); ++i) {
    const bool escape = quote == '"' ? text[i] == '\\' : text.substr(i, 2) == "''";
    if (escape) {
      ++i;
    } else if (text[i] == quote) {
      return true;
    } else if (text[i] == '\n') {
      if (line == kNowhere) {
        line = text.rfind('\n', start) + 1;
        indent = text.find_first_not_of(' ', line) - line;
      }
      const std::size_t next = text.find_first_not_of(' ', i + 1);
      const bool outdented = next != kNowhere && text[next] != '\n' && next - i - 1 <= indent;
      if (outdented && line + indent != start) return false;
    }
  }
  return false;
}

/// yaml-cpp scans to the end of a bracket before it reports anything inside, so a file of opening
/// brackets would fill the memory first. This count is rough; TreeBuilder holds the exact limit.
void refuse_runaway_brackets(std::string_view text, const std::string& source) {
  constexpr Count kRunaway = 10'000;
  Count depth = 0;
  Count line = 1;
  char skip_to = 0;
  for (const char c : text) {
    if (c == '\n') ++line;
    if (skip_to != 0) {
      if (c == skip_to || c == '\n') skip_to = 0;
    } else if (c == '"' || c == '\'' || c == '#') {
      skip_to = c == '#' ? '\n' : c;
    } else if (c == ']' || c == '}') {
      depth = std::max<Count>(depth - 1, 0);
    } else if ((c == '[' || c == '{') && ++depth > kRunaway) {
      throw too_deep(source, line);
    }
  }
}

class TreeBuilder : public YAML::EventHandler {
 public:
  TreeBuilder(std::string_view text, const std::string& source)
      : text_(text), source_(std::make_shared<const std::string>(source)) {}

  YamlNode document() const {
    return YamlNode(root_ ? root_ : std::make_shared<const Data>(Data{.source = source_}));
  }

  void OnDocumentStart(const YAML::Mark& mark) override {
    // A stray comma yields empty documents without end.
    if (++documents_ > 3) fail(mark, "this is not valid YAML; look for a stray comma or ---");
  }
  void OnDocumentEnd() override {}

  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    if (open_.empty() && root_) return;
    add(start(Kind::kNull, mark, ""), anchor);
  }

  void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                const std::string& value) override {
    if (tag != "?") check_quote(mark);
    Data node = start(Kind::kScalar, mark, tag);
    node.text = value;
    add(std::move(node), anchor);
  }

  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const auto target = anchors_.find(anchor);
    if (target == anchors_.end()) fail(mark, "this alias is inside its own anchor; move it out");
    const Data here = start(Kind::kNull, mark, "");
    Data node = copy(*target->second, here.key, open_.size(), here.line);
    node.line = here.line;
    add(std::move(node), YAML::NullAnchor);
  }

  void OnSequenceStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value /*style*/) override {
    open(start(Kind::kList, mark, tag), anchor);
  }
  void OnSequenceEnd() override { close(); }

  void OnMapStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value /*style*/) override {
    open(start(Kind::kMap, mark, tag), anchor);
  }
  void OnMapEnd() override { close(); }

 private:
  /// A list or map whose end has not been reached.
  struct Collection {
    Data node;
    YAML::anchor_t anchor = YAML::NullAnchor;
    std::optional<Data> pending_key;
    std::unordered_map<std::string, int> key_lines;
    std::optional<YamlNode> merged;
  };

  [[noreturn]] void fail(int line, const std::string& problem) const {
    throw InputError(fmt::format("{}:{}", *source_, line), problem);
  }
  [[noreturn]] void fail(const YAML::Mark& mark, const std::string& problem) const {
    fail(mark.line + 1, problem);
  }

  void check_quote(const YAML::Mark& mark) const {
    auto at = static_cast<std::size_t>(mark.pos);
    while (at < text_.size() && (text_[at] == '&' || text_[at] == '!')) {
      at = text_.find_first_not_of(" \t\n", text_.find_first_of(" \t\n", at));
    }
    const bool quoted = at < text_.size() && (text_[at] == '"' || text_[at] == '\'');
    if (quoted && !quote_is_closed(text_, at)) {
      fail(mark, fmt::format("a quote is never closed; add the closing {}", text_[at]));
    }
  }

  void check_depth(std::size_t depth, int line) const {
    if (depth > kDeepestNesting) throw too_deep(*source_, line);
  }

  Data start(Kind kind, const YAML::Mark& mark, const std::string& tag) const {
    if (open_.empty() && root_)
      fail(mark, "a second YAML document starts here; keep one in a file");
    if (tag.size() > 1 && !tag.starts_with("tag:yaml.org,2002:")) {
      fail(mark, fmt::format("the tag {} has no meaning here; remove it", excerpt(tag)));
    }
    Data node{.kind = kind, .line = mark.line + 1, .source = source_};
    if (open_.empty()) return node;
    node.key = open_.back().node.key;
    if (const auto& key = open_.back().pending_key) {
      node.line = key->line;
      if (key->text != "<<") node.key = extend(node.key, key->text);
    }
    return node;
  }

  static KeyChain extend(const KeyChain& parent, const std::string& name) {
    return std::make_shared<const Data::Key>(Data::Key{parent, name});
  }

  /// An alias gets a copy, so that messages about it name the keys where it is used.
  Data copy(const Data& original, const KeyChain& key, std::size_t depth, int alias_line) {
    check_depth(depth, alias_line);
    copied_ += Bytes(
        static_cast<Count>(sizeof(Data) + original.text.size() + (key ? key->name.size() : 0)));
    if (copied_ > kLargestTextFile) fail(alias_line, "aliases expand past the limit of 64 MiB");
    Data node{original.kind, original.line, source_, key, original.text};
    const auto child = [&](const YamlNode& value, const KeyChain& child_key) {
      return YamlNode(
          std::make_shared<const Data>(copy(value.data(), child_key, depth + 1, alias_line)));
    };
    for (const YamlNode& item : original.items) node.items.push_back(child(item, key));
    for (const auto& [name, value] : original.entries) {
      node.entries.emplace_back(name, child(value, extend(key, name)));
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
        if (map.key_lines.emplace(entry.first, 0).second) map.node.entries.push_back(entry);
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
    if (parent.node.kind == Kind::kList) {
      parent.node.items.emplace_back(std::move(shared));
    } else if (!parent.pending_key) {
      add_key(parent, *shared);
    } else {
      if (parent.pending_key->text == "<<") {
        parent.merged = YamlNode(std::move(shared));
      } else {
        parent.node.entries.emplace_back(parent.pending_key->text, std::move(shared));
      }
      parent.pending_key.reset();
    }
  }

  void add_key(Collection& map, const Data& key) const {
    if (key.kind != Kind::kScalar) fail(key.line, "a key must be a name, as in 'key: value'");
    const auto [earlier, is_new] = map.key_lines.emplace(key.text, key.line);
    if (!is_new) {
      fail(key.line, fmt::format("the key {} appears twice, first on line {}; keep one",
                                 excerpt(key.text), earlier->second));
    }
    map.pending_key = key;
  }

  std::string_view text_;
  std::shared_ptr<const std::string> source_;
  std::vector<Collection> open_;
  std::unordered_map<YAML::anchor_t, std::shared_ptr<const Data>> anchors_;
  std::shared_ptr<const Data> root_;
  Bytes copied_;
  int documents_ = 0;
};

/// What is wrong with a line that was pasted or typed in a way that YAML does not allow.
const char* typing_fault(std::string_view line) {
  line.remove_prefix(std::min(line.find_first_not_of(' '), line.size()));
  if (line.starts_with('\t')) return "this line is indented with a tab; YAML needs spaces";
  if (line.starts_with("\xC2\xA0") || line.find(":\xC2\xA0") != kNowhere) {
    return "this line has a no-break space; YAML needs plain spaces";
  }
  return line.starts_with("```") ? "this is a Markdown fence; remove the line" : nullptr;
}

/// yaml-cpp's messages seldom name the usual causes.
InputError syntax_error(const YAML::Exception& error, std::string_view text,
                        const std::string& source) {
  for (int line = 1; line <= error.mark.line + 1 && !text.empty(); ++line) {
    const std::size_t end = text.find('\n');
    if (const char* fault = typing_fault(text.substr(0, end))) {
      return {fmt::format("{}:{}", source, line), fault};
    }
    text.remove_prefix(end + 1);
  }
  return {fmt::format("{}:{}", source, error.mark.line + 1),
          fmt::format("this is not valid YAML ({}); check the indentation, brackets and quotes",
                      error.msg)};
}

}  // namespace

YamlNode YamlNode::read_file(const std::filesystem::path& path) {
  return parse(read_bytes(path, kLargestTextFile), path.string());
}

YamlNode YamlNode::parse(std::string_view text, const std::string& source) {
  const std::string decoded = decode_text(text, source) + '\n';
  refuse_runaway_brackets(decoded, source);
  std::istringstream stream(decoded);
  TreeBuilder builder(decoded, source);
  try {
    YAML::Parser parser(stream);
    while (parser.HandleNextDocument(builder)) {
    }
  } catch (const YAML::Exception& error) {
    throw syntax_error(error, decoded, source);
  }
  return builder.document();
}

}  // namespace cimsim
