#include "common/yaml.h"

#include "common/error.h"
#include "tests/support/catch.h"

namespace cimsim {
namespace {

YamlNode parse(const std::string& text) { return YamlNode::parse(text, "f.yaml"); }
YamlNode value(const std::string& text) { return parse("a: " + text).at("a"); }

TEST_CASE("a YAML value knows its line and its keys") {
  const YamlNode rows = parse("name: x\nmacro:\n  kind: y\n  rows: many\n").at("macro").at("rows");
  CHECK_THROWS_WITH(rows.integer(), "f.yaml:4: macro.rows must be a whole number, not 'many'");
  CHECK_THROWS_WITH(YamlNode::scalar("0", "--set", "core.count").positive_integer(),
                    "--set: core.count must be at least 1, not '0'");
}

TEST_CASE("an unknown key is refused with the nearest known one") {
  CHECK_THROWS_WITH(parse("macro:\n  adc_bit: 4").at("macro").allow_keys({"rows", "adc_bits"}),
                    "f.yaml:2: macro.adc_bit is not a setting; did you mean adc_bits?");
  CHECK_THROWS_WITH(value("{rows:1}").allow_keys({"rows"}), has_text("space after the colon"));
  CHECK_THROWS_WITH(parse("x: 1\nnmae: y").at("name"), has_text("f.yaml:2: name is missing"));
}

TEST_CASE("numbers are decimal, exact and finite") {
  CHECK(value("010").integer() == 10);
  CHECK(value("08").integer() == 8);
  CHECK(value("0x10").integer() == 16);
  CHECK(value("1_000").integer() == 1000);
  CHECK(value("1e3").integer() == 1000);
  CHECK(value("-9223372036854775807").integer() == -9223372036854775807);
  for (const char* bad : {"1.5", "9223372036854775808", "1,000", "", "[1]", "1 2", "+-1"}) {
    CHECK_THROWS_AS(value(bad).integer(), InputError);
  }
  CHECK(value("+2.5e-1").real() == 0.25);
  for (const char* bad : {".nan", ".inf", "nan", "inf", "1e999", "0,8"}) {
    CHECK_THROWS_AS(value(bad).real(), InputError);
  }
}

TEST_CASE("words are read in any letter case, and an empty value is no word") {
  CHECK(value("Yes").boolean());
  CHECK_FALSE(value("FALSE").boolean());
  CHECK_THROWS_AS(value("n").boolean(), InputError);
  CHECK(value("ReLU").choice({"gelu", "relu"}) == 1);
  CHECK_THROWS_WITH(value("ring").choice({"mesh", "bus"}), has_text("use one of mesh, bus"));
  CHECK_THROWS_WITH(parse("a:\n\nb: 1").at("a").text(), has_text("f.yaml:1: a is empty"));
}

TEST_CASE("merge keys yield to written keys and to earlier merges") {
  const YamlNode map =
      parse("p: &p {x: 1, y: 1}\nq: &q {y: 2, z: 2}\nr:\n  <<: [*p, *q]\n  x: 3\n").at("r");
  CHECK(map.entries().size() == 3);
  CHECK(map.at("x").integer() == 3);
  CHECK(map.at("y").integer() == 1);
  CHECK(map.at("z").key() == "r.z");
}

TEST_CASE("what yaml-cpp lets pass is refused with its line") {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"a: 1\nb: 2\na: 3\n", "f.yaml:3: the key 'a' appears twice, first on line 1"},
      {"a: 1\n---\nb: 2\n", "f.yaml:3: a second YAML document"},
      {"a: 1\nb: \"open\nc: 2\n", "f.yaml:2: a quote is never closed"},
      {"a: &x 'it''s\n", "f.yaml:1: a quote is never closed"},
      {"a: \"one\nb: two\"\n", "f.yaml:1: a quote is never closed"},
      {"a:\n\tb: 1\n", "f.yaml:2: this line is indented with a tab"},
      {"```yaml\na: 1\n```\n", "f.yaml:1: this is a Markdown fence"},
      {"a: 1\nb:\u00A02\nc: 3\n", "f.yaml:2: this line has a no-break space"},
      {"a: &a [*a]\n", "f.yaml:1: this alias is inside its own anchor"},
      {"a: 1\nb: caf\xE9\n", "f.yaml:2: byte 0xE9 is not UTF-8"},
      {"a: !include other.yaml\n", "f.yaml:1: the tag '!include'"},
      {"a: {<<: 3}\n", "f.yaml:1: << merges maps only"},
      {"{a: 1},\n", "stray comma"},
      {std::string(65, '[') + std::string(65, ']'), "deeper than the limit of 64"},
      {std::string(1'000'000, '['), "deeper than the limit of 64"},
  };
  for (const auto& [text, message] : cases) CHECK_THROWS_WITH(parse(text), has_text(message));
  CHECK_THROWS_WITH(parse("").entries(), has_text("f.yaml: the file is empty"));
  CHECK_THROWS_WITH(parse("a:1").entries(), has_text("space after each colon"));
  CHECK_THROWS_WITH(check_version(parse("version: 2"), 1), has_text("reads up to 1"));
}

TEST_CASE("ordinary YAML is accepted") {
  CHECK(parse(std::string(64, '[') + std::string(64, ']')).is_list());
  CHECK(parse("---\na: 1\n---\n").at("a").integer() == 1);
  CHECK(parse("\xEF\xBB\xBF# é\r\na: \"x\"\r\n").at("a").text() == "x");
  CHECK(value("\"one\n  two\"").text() == "one two");
  CHECK(value("|\n  \"one\n").text() == "\"one\n");
}

TEST_CASE("an alias bomb is refused") {
  std::string text = "k0: &k0 [x, x, x, x, x, x, x, x, x, x]\n";
  for (int level = 1; level < 10; ++level) {
    const std::string name = "k" + std::to_string(level);
    text.append(name).append(": &").append(name).append(" [");
    for (int i = 0; i < 10; ++i) text += "*k" + std::to_string(level - 1) + ",";
    text += "]\n";
  }
  CHECK_THROWS_WITH(parse(text), has_text("aliases expand past the limit"));
}

TEST_CASE("quoted text reads back unchanged") {
  for (const std::string text :
       {"conv1.bn", "", "null", "a, b]", "x: #y", "\"\\\n\t", "层", " *"}) {
    CHECK(value("[" + yaml_quote(text) + "]").items().at(0).text() == text);
  }
  CHECK(yaml_quote("layer1/conv-2") == "layer1/conv-2");
}

}  // namespace
}  // namespace cimsim
