#include "document/live_volume.hpp"

#include <utility>

#include "core/error.hpp"
#include "formats/subset.hpp"

namespace cloudsieve {
namespace {

/// Whether a raster that was made as `made` has all that `wanted` would.
bool serves(const RasterSpec& made, const RasterSpec& wanted) {
  return made.cell == wanted.cell && made.fill == wanted.fill &&
         (!made.within || (wanted.within && made.within->holds(*wanted.within)));
}

RasterSpec with_margin(RasterSpec spec) {
  if (spec.within) spec.within = spec.within->grown(std::max(spec.within->columns(), spec.within->rows()) / 4);
  return spec;
}

}  // namespace

const Layer* base_of(std::span<const LayerPtr> layers, const MarkedVolume& marked) {
  if (marked.spec.base != Base::surface) return nullptr;
  const Layer* base = find_layer(layers, marked.base_layer);
  if (base == nullptr) throw Error("the layer that was its base is closed; choose another base");
  return base;
}

bool LiveVolume::measure(const Layer& layer, const Layer* base, const VolumeSpec& spec) {
  const RasterSpec wanted = spec.surfaces();
  if (!top_.spec() || !serves(gridded_, wanted) || !gridded_.within != !wanted.within) gridded_ = with_margin(wanted);
  bool is_ready = true;
  is_current_ = true;
  const auto follow = [&](LayerRaster& surface, const Layer& source) {
    if (surface.update(source, gridded_)) measured_.reset();
    is_current_ &= surface.is_current();
    is_ready &= surface.spec() && serves(*surface.spec(), wanted);
    if (!surface.problem().empty()) throw Error("{}", surface.problem());
  };
  follow(top_, layer);
  if (base != nullptr) follow(bottom_ ? *bottom_ : bottom_.emplace(), *base);
  if (!is_ready || measured_ == spec) return false;

  std::optional<Surface> under;
  if (base != nullptr) under.emplace(Surface{bottom_->raster(), base->name()});
  volume_ = measure_volume({top_.raster(), layer.name()}, under ? &*under : nullptr, spec);
  for (const Layer* source : {&layer, base}) {
    if (source != nullptr && subset_of(source->pipeline->cloud().header()) != nullptr)
      volume_->warnings.push_back(fmt::format("only a subset of {} is open, and was measured", source->name()));
  }
  measured_ = spec;
  problem_.clear();
  return true;
}

bool LiveVolume::update(std::span<const LayerPtr> layers, const Layer& layer, const MarkedVolume& marked) {
  // It would keep a closed layer's memory.
  if (marked.spec.base != Base::surface || find_layer(layers, marked.base_layer) == nullptr) bottom_.reset();
  is_current_ = true;
  try {
    return measure(layer, base_of(layers, marked), marked.spec);
  } catch (const Error& error) {
    problem_ = error.what();
    measured_.reset();
    return std::exchange(volume_, std::nullopt).has_value();
  }
}

}  // namespace cloudsieve
