#include "common/bundled.h"
#include "common/csv.h"
#include "common/error.h"
#include "common/output_file.h"
#include "common/text.h"
#include "common/text_file.h"
#include "tests/support/catch.h"
#include "tests/support/scratch.h"

namespace cimsim {
namespace {

namespace fs = std::filesystem;
using namespace std::string_literals;
using Cells = std::vector<std::vector<std::string>>;

Cells cells_of(const std::string& text) {
  CsvReader reader(text, "f.csv");
  Cells cells;
  while (const auto row = reader.next()) cells.push_back(row->cells);
  return cells;
}

TEST_CASE("text is decoded from UTF-16 and from any line ends") {
  CHECK(decode_text("\xFF\xFEx\0\r\0\n\0\xE9\0"s, "f") == "x\né");
  CHECK(decode_text("\xFE\xFF\0x\xD8\x3D\xDE\x00"s, "f") == "x\U0001F600");
  CHECK(decode_text("x\0\x42\x5C"s, "f") == "x层");
  CHECK(decode_text("a\rb\r\nc", "f") == "a\nb\nc");
  for (const std::string& bad : {"ab\xC0\x80"s, "ab\xED\xA0\x80"s, "ab\xE5\xB1"s, "ab\0"s}) {
    CHECK_THROWS_WITH(decode_text(bad, "f"), has_text("f:1: byte"));
  }
}

TEST_CASE("a folder, a missing file and an oversized one are bad input") {
  const ScratchFolder folder;
  CHECK_THROWS_WITH(read_text_file(folder.path()), has_text("is a folder"));
  CHECK_THROWS_AS(read_text_file(folder.path() / "absent"), InputError);
  const fs::path large = folder.write("large", "");
  fs::resize_file(large, kLargestTextFile.value() + 1);
  CHECK_THROWS_WITH(read_text_file(large), has_text("limit of 64 MiB"));
}

TEST_CASE("CSV is read as spreadsheets and people write it") {
  const Cells expected = {{"a", "b"}, {"1", "2"}};
  for (const char* text : {"a,b\n1,2", "a;b\n1;2\n", "a\tb\n1\t2\n",
                           " a ,\tb,\n\n,,\n1,\t\"2\" ,\n", "sep=|\na|b\n1|2\n"}) {
    CHECK(cells_of(text) == expected);
  }
  CHECK(cells_of("a;b\n1,5;2\n") == Cells{{"a", "b"}, {"1,5", "2"}});
  CHECK(cells_of("\"x,\"\"y\"\"\nz\",,3") == Cells{{"x,\"y\"\nz", "", "3"}});
}

TEST_CASE("a broken CSV quote is named by its line") {
  CHECK_THROWS_WITH(cells_of("\"a\nb\"\n\n\"c\n"), has_text("f.csv:4: a quote is never closed"));
  CHECK_THROWS_WITH(cells_of("\"a\"b\n"), has_text("f.csv:1: 'b' follows a closing quote"));
}

TEST_CASE("a CSV cell stays text") {
  CHECK(csv_text_cell("conv1") == "conv1");
  CHECK(csv_text_cell("a,\"b\"") == "\"a,\"\"b\"\"\"");
  CHECK(csv_text_cell("=1+1") == "'=1+1");
}

TEST_CASE("only a close name is suggested") {
  CHECK(nearest_name("rwos", {"cols", "rows"}) == "rows");
  CHECK(nearest_name("lanes", {"count", "vector_lanes"}) == "vector_lanes");
  CHECK_FALSE(nearest_name("voltage", {"cols", "rows"}));
}

TEST_CASE("a file is replaced whole or not at all") {
  const ScratchFolder folder;
  const fs::path path = folder.write("a.csv", "old");
  {
    OutputFile abandoned(path);
    abandoned.stream() << "half" << std::flush;
  }
  CHECK(read_text_file(path) == "old");
  CHECK(std::distance(fs::directory_iterator(folder.path()), {}) == 1);

  fs::create_symlink(path, folder.path() / "link");
  write_file(folder.path() / "link", "new");
  CHECK(read_text_file(path) == "new");
  CHECK_THROWS_WITH(write_file("/dev/full", "x"), has_text("No space left"));
  CHECK_THROWS_AS(write_file(folder.path() / "absent/a.csv", "x"), IoError);
}

TEST_CASE("a path wins over a bundled name") {
  const ScratchFolder folder;
  const fs::path own = folder.write("edge.yaml", "");
  CHECK(locate_file(Bundle::kHardware, "edge.yaml", "", folder.path()) == own);
}

}  // namespace
}  // namespace cimsim
