#include "render/shaders.hpp"

#include <map>

namespace cloudsieve {

std::string shader_source(std::initializer_list<std::string_view> files, std::string_view macro) {
  static const std::map<std::string_view, std::string_view> embedded{
#include "shader_files.inc"
  };
  std::string source = "#version 450 core\n";
  if (!macro.empty()) source.append("#define ").append(macro).append("\n");
  for (const std::string_view file : files) source.append("#line 1\n").append(embedded.at(file));
  return source;
}

}  // namespace cloudsieve
