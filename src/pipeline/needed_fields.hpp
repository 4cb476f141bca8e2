#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "pipeline/sink.hpp"

namespace cloudsieve {

/// Those of the model's fields that the steps or the sinks touch. Nothing if that may be any: where a sink takes all,
/// or a name is not found, so that the run itself says what is wrong with it.
std::optional<std::vector<std::string>> needed_fields(const Table& model, std::span<const Step> steps,
                                                      std::span<Sink* const> sinks);

}  // namespace cloudsieve
