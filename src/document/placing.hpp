#pragma once

// Moving a whole layer, by hand and by a fit onto another.

#include "document/layer.hpp"

namespace cloudsieve {

/// Whether the step finds its own motion, onto a reference.
bool is_fit(const Plan& plan);
bool has_fit(const Layer& layer);

/// Of its kept points' box, as its steps leave them.
glm::dvec3 middle_of(const Layer& layer);

/// Moves the layer from where it is drawn, as one edit. That changes its matrix, unless it has a fit, which would undo
/// the move: then the fit starts anew from there, by a matrix step before it.
void move_layer(Layer& layer, const glm::dmat4& motion);

/// Adds `fit` before the first step that compares, which should see the layer aligned, or else last. `reference` is as
/// --against takes it, and is used unless one is named there already. Returns the fit's place.
std::size_t add_fit(Layer& layer, const Step& fit, const std::string& reference);

/// From where its files have the points to where its steps and its matrix leave them. Throws an Error if no matrix
/// does that.
Matrix whole_motion(const Layer& layer);

}  // namespace cloudsieve
