#pragma once

// Layers as the references of other layers' steps.

#include <span>
#include <string>
#include <vector>

#include "document/layer.hpp"

namespace cloudsieve {

/// Lends each layer the others that its steps name, as those now are and in its own frame, so that it redoes what has
/// changed. Call it after any edit. A layer that has been closed goes on as it last was. Throws, having changed
/// nothing, for a cycle or for a layer that there never was.
void link_layers(std::span<const LayerPtr> layers);

/// Whether `other` can be the reference of `layer`: it is another, and does not itself depend on `layer`.
bool can_refer(std::span<const LayerPtr> layers, const Layer& layer, const Layer& other);
void require_no_cycle(std::span<const LayerPtr> layers, const Layer& layer, const Layer& other);

/// For layers whose ids are their places. Throws a UsageError for a cycle, or for a layer that is not among them.
void check_references(std::span<const SavedLayer> layers);
/// Where a step names the one file of another of these layers, makes it name that layer.
void refer_to_layers(std::span<SavedLayer> layers);

/// Layer::all_steps(), with each layer that they name spelt out as its files and steps, for a recipe or a command.
/// Throws an Error that says why, if that would give other numbers.
std::vector<Step> standalone_steps(const Layer& layer);
/// The layer as it is drawn, spelt out for --against. It throws as that does.
std::string standalone_reference(const Layer& layer);
/// The layer's steps for a session of `layers`, which names an open layer by its place and spells out a closed one.
std::vector<Step> session_steps(std::span<const LayerPtr> layers, const Layer& layer);
/// Of the closed ones that it cannot spell out truly.
std::vector<std::string> reference_warnings(std::span<const LayerPtr> layers);
/// The pipeline's steps with its references spelt out where they can be, since what is applied follows them no longer.
std::vector<Step> pinned_steps(Pipeline& pipeline);

}  // namespace cloudsieve
