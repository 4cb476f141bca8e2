#include "pipeline/needed_fields.hpp"

#include "core/error.hpp"
#include "steps/plan.hpp"

namespace cloudsieve {

std::optional<std::vector<std::string>> needed_fields(const Table& model, std::span<const Step> steps,
                                                      std::span<Sink* const> sinks) {
  std::vector<std::string> of_sinks;
  for (const Sink* sink : sinks) {
    const auto names = sink->fields();
    if (!names) return std::nullopt;
    of_sinks.insert(of_sinks.end(), names->begin(), names->end());
  }
  std::vector<std::string> needed;
  try {
    const auto [planned, after] = plan_all(model, steps);
    for (const auto& [step, incoming, plan] : planned) {
      for (const std::string& name : plan.reads) {
        if (!name.empty()) needed.push_back(incoming.require(name).name);
      }
      std::vector<std::string> others{plan.slider, plan.classes ? plan.classes->name : ""};
      for (const Field& field : plan.writes) others.push_back(field.name);
      for (const std::string& name : others) {
        if (const auto index = find_field(incoming.fields, name)) needed.push_back(incoming.fields[*index].name);
      }
    }
    for (const std::string& name : of_sinks) needed.push_back(after.require(name).name);
  } catch (const Error&) {
    return std::nullopt;
  }
  return needed;
}

}  // namespace cloudsieve
