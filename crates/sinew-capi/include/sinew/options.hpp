// Options that start as their defaults.

#ifndef SINEW_OPTIONS_HPP
#define SINEW_OPTIONS_HPP

#include "handle.hpp"

namespace sinew {

struct Play : SinewPlay {
    explicit Play(uint32_t how = SINEW_REPEAT_LOOP, float fade_seconds = -1) {
        require_ok(sinew_play_defaults(this, sizeof(SinewPlay)));
        repeat = how;
        fade = fade_seconds;
    }
    // Play().inertial_over(0.2f).mirrored()
    Play& inertial_over(float seconds) {
        inertial = 1;
        fade = seconds;
        return *this;
    }
    Play& mirrored() {
        mirror = 1;
        return *this;
    }
};
struct Layer : SinewLayer {
    Layer() { require_ok(sinew_layer_defaults(this, sizeof(SinewLayer))); }
};
struct Detail : SinewDetail {
    Detail() { require_ok(sinew_detail_defaults(this, sizeof(SinewDetail))); }
};
struct Solver : SinewSolver {
    Solver() { require_ok(sinew_solver_defaults(this, sizeof(SinewSolver))); }
};
struct Footing : SinewFooting {
    Footing() { require_ok(sinew_footing_defaults(this, sizeof(SinewFooting))); }
};
struct Steering : SinewSteering {
    explicit Steering(SinewVec3 wanted_velocity = {0, 0, 0}) {
        require_ok(sinew_steering_defaults(this, sizeof(SinewSteering)));
        velocity = wanted_velocity;
    }
};
struct Goal : SinewGoal {
    explicit Goal(SinewVec3 at, float strength = 1) : SinewGoal{at, strength, nullptr, nullptr} {}
};
struct Stage : SinewStage {
    explicit Stage(SinewStageApply change_pose) {
        require_ok(sinew_stage_defaults(this, sizeof(SinewStage)));
        apply = change_pose;
    }
};

}  // namespace sinew

#endif  // SINEW_OPTIONS_HPP
