#pragma once

#include <fmt/format.h>

#include <stdexcept>
#include <utility>

namespace cloudsieve {

/// Bad input or a failure. The message names the file, the place, the cause and the way out.
class Error : public std::runtime_error {
 public:
  template <class... Args>
  explicit Error(fmt::format_string<Args...> format, Args&&... args)
      : std::runtime_error(fmt::format(format, std::forward<Args>(args)...)) {}
};

/// A request that is malformed whatever the data: exit status 2.
class UsageError : public Error {
 public:
  using Error::Error;
};

/// The user stopped a long job.
class Cancelled : public Error {
 public:
  Cancelled() : Error("cancelled") {}
};

}  // namespace cloudsieve
