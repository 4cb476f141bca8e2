#pragma once

#include "cloudsieve/picture.hpp"
#include "document/session.hpp"

namespace cloudsieve::v1::detail {

/// `look` on top of `start`, with one layer that has only colours. Throws if it is malformed.
Session session_for(const Look& look, const ::cloudsieve::Look& start);
Colours with_settings(Colours colours, const std::map<std::string, std::string>& settings);

}  // namespace cloudsieve::v1::detail
