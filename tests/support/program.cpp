#include "support/program.hpp"

#include <sys/wait.h>

#include <cstdlib>

#include "steps/recipe.hpp"
#include "support/files.hpp"

namespace cloudsieve {

Outcome run_shell(const std::string& command) {
  const ScratchDir scratch;
  const auto out = scratch.path() / "out";
  const auto error = scratch.path() / "error";
  // NOLINTNEXTLINE(bugprone-command-processor): the tests use the program as a person at a shell would.
  const int status = std::system(("{ " + command + "; } >" + word(out) + " 2>" + word(error)).c_str());
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, read_bytes(out), read_bytes(error)};
}

std::string program() {
  const char* path = std::getenv("CLOUDSIEVE_PROGRAM");
  return word(path != nullptr ? path : BUILT_PROGRAM);
}

std::string word(const std::string& text) { return shell_word(text); }

}  // namespace cloudsieve
