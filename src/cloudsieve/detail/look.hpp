#pragma once

#include "cloudsieve/picture.hpp"
#include "render/session.hpp"

namespace cloudsieve::v1::detail {

/// `look` on top of `start`. Throws if it is malformed.
Session session_for(const Look& look, const ::cloudsieve::Look& start);

/// Gives the pipeline the session's colours.
void colour(Pipeline& pipeline, const Session& session);

}  // namespace cloudsieve::v1::detail
