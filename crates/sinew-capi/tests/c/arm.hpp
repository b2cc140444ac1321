// Three joints along X, 1 m apart, with a clip made in code.

#include <sinew.hpp>

#include "expect.h"

#define THROWS(call, status) EXPECT(sinew::status_of([&] { call; }) == SINEW_ERROR_##status)
#define IS_VEC(found, X, Y, Z) (NEAR((found).x, X), NEAR((found).y, Y), NEAR((found).z, Z))

enum { ROOT, ELBOW, HAND };
const SinewQuat kQuarter = {0, 0, 0.70710678f, 0.70710678f};

inline SinewTransform at(float x, float y, float z) { return {{x, y, z}, {0, 0, 0, 1}, {1, 1, 1}}; }
inline SinewMatrix moved(float x, float y, float z) { return {{{1, 0, 0, x}, {0, 1, 0, y}, {0, 0, 1, z}}}; }

inline sinew::Asset make_arm() {
    return sinew::Asset::create({{"Root", SINEW_NONE, at(0, 0, 0)}, {"Elbow", ROOT, at(1, 0, 0)}, {"Hand", ELBOW, at(1, 0, 0)}});
}

// In 1 s, the root goes to (x, 0, 2) and `Glow` rises to 4.
inline sinew::Animation slide(const char* name = "Slide", float x = 0) {
    sinew::Animation animation(name);
    animation.set_channel("Root.translation", SINEW_VALUE_VEC3, {SinewKey{{0, {0}}}, SinewKey{{1, {x, 0, 2}}}});
    animation.set_channel("Glow", SINEW_VALUE_FLOAT, {SinewKey{{0, {0}}}, SinewKey{{1, {4}}}});
    return animation;
}

// Level ground at the height that `user` points to.
inline bool level_ground(void* user, const SinewVec3* from, SinewVec3* point, SinewVec3*) {
    *point = {from->x, *static_cast<float*>(user), from->z};
    return true;
}
