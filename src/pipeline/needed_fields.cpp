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
  Incoming incoming{model.name, model.fields(), model.crs};
  std::vector<std::string> needed;
  const auto need = [&](const std::string& name) {
    if (!name.empty()) needed.push_back(incoming.require(name).name);
  };
  try {
    for (const Step& step : steps) {
      Plan plan = plan_of(step, incoming);
      if (plan.classes) plan.writes.push_back(*plan.classes);
      for (const std::string& name : plan.reads) need(name);
      for (const Field& field : plan.writes) {
        if (field.name.empty()) continue;
        if (const auto replaced = find_field(incoming.fields, field.name)) {
          need(field.name);
          incoming.fields[*replaced] = field;
        } else {
          incoming.fields.push_back(field);
        }
      }
      need(plan.slider);
      incoming.has_reference |= !plan.against.empty();
      incoming.crs = plan.crs.value_or(incoming.crs);
    }
    for (const std::string& name : of_sinks) need(name);
  } catch (const Error&) {
    return std::nullopt;
  }
  return needed;
}

}  // namespace cloudsieve
