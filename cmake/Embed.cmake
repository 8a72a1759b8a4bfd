# cmake -DOUTPUT=FILE.cpp -DINPUTS=FILE;FILE -P Embed.cmake
# Defines embedded_file() of app/report/page.h, which gives each input's text by its file name.
set(source "#include \"app/report/page.h\"\n#include \"common/error.h\"\n\n")
string(APPEND source "std::string_view cimsim::embedded_file(std::string_view name) {\n")
foreach(input IN LISTS INPUTS)
  get_filename_component(name ${input} NAME)
  file(READ ${input} hex HEX)
  string(REGEX REPLACE ".." "\\\\x\\0" escaped "${hex}")
  string(APPEND source "  if (name == \"${name}\") return \"${escaped}\";\n")
endforeach()
file(WRITE ${OUTPUT} "${source}  throw InternalError(\"a page's part is not embedded\");\n}\n")
