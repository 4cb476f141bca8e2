#pragma once

#include <string>

namespace cloudsieve {

struct Outcome {
  int status;
  std::string out;
  std::string error;
};

Outcome run_shell(const std::string& command);

/// The shipped program, quoted for the shell: $CLOUDSIEVE_PROGRAM, or the one built beside these tests.
std::string program();

/// Runs the shipped program. The shell splits the arguments.
inline Outcome run_program(const std::string& arguments) { return run_shell(program() + " " + arguments); }

/// shell_word, for a path too.
std::string word(const std::string& text);

}  // namespace cloudsieve
