#pragma once

// Between the library's types and the engine's, which have the same names outside namespace v1.

#include <span>

#include "cloudsieve/steps.hpp"
#include "core/error.hpp"
#include "core/field.hpp"
#include "memory/device.hpp"
#include "steps/step.hpp"

namespace cloudsieve::v1::detail {

namespace engine = ::cloudsieve;

template <class... Args>
[[noreturn]] void refuse(fmt::format_string<Args...> format, Args&&... args) {
  throw UsageError(fmt::format(format, std::forward<Args>(args)...));
}

/// Runs `action`, and throws its errors as the library's.
template <class Action>
decltype(auto) translating(const Action& action) {
  try {
    return action();
  } catch (const engine::UsageError& error) {
    throw UsageError(error.what());
  } catch (const Error&) {
    throw;
  } catch (const std::runtime_error& error) {
    throw Error(error.what());
  }
}

static_assert(static_cast<int>(Type::uint32) == static_cast<int>(ScalarType::uint32) &&
              static_cast<int>(Type::float64) == static_cast<int>(ScalarType::float64));
inline ScalarType scalar_type(Type type) { return static_cast<ScalarType>(type); }
inline Type type_of(const Encoding& encoding) {
  return encoding.is_scaled() ? Type::float64 : static_cast<Type>(encoding.type);
}

inline std::optional<engine::Backend> engine_backend(Backend backend) {
  if (backend == Backend::automatic) return std::nullopt;
  return backend == Backend::cpu    ? engine::Backend::cpu
         : backend == Backend::cuda ? engine::Backend::cuda
                                    : engine::Backend::cuda_copy;
}

std::vector<engine::Step> parsed(std::span<const Step> steps);
std::vector<Step> spelled(std::span<const engine::Step> steps);

}  // namespace cloudsieve::v1::detail
