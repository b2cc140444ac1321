// Functions that need no handle.

#ifndef SINEW_LIBRARY_HPP
#define SINEW_LIBRARY_HPP

#include "handle.hpp"

namespace sinew {

inline uint32_t version() { return sinew_version(); }
inline std::string shader(uint32_t language) { return to_string(detail::ask<SinewText>(sinew_shader, language)); }
inline int64_t ticks_from_seconds(double seconds) { return detail::ask<int64_t>(sinew_ticks_from_seconds, seconds); }
inline std::string instruction_set() { return to_string(detail::ask<SinewText>(sinew_instruction_set)); }
inline uint32_t instruction_set_count() { return detail::ask<uint32_t>(sinew_instruction_set_count); }
inline std::string instruction_set_name(uint32_t set) {
    return to_string(detail::ask<SinewText>(sinew_instruction_set_name, set));
}
inline void select_instruction_set(const char* name) { require_ok(sinew_instruction_set_select(name)); }
inline void apply_root_motion(const SinewRootMotion& motion, SinewTransform& place) {
    require_ok(sinew_root_motion_apply(&motion, &place));
}
inline SinewBounds transformed(const SinewBounds& bounds, const SinewMatrix& matrix) {
    return detail::ask<SinewBounds>(sinew_bounds_transformed, &bounds, &matrix);
}
inline SinewMatrix bone_matrix(const SinewPalette& palette, uint32_t bone) {
    return detail::ask<SinewMatrix>(sinew_palette_matrix, &palette, bone);
}

}  // namespace sinew

#endif  // SINEW_LIBRARY_HPP
