// What callbacks are lent, and solvers and feet that belong to no character.

#ifndef SINEW_SOLVING_HPP
#define SINEW_SOLVING_HPP

#include "options.hpp"
#include "pose.hpp"

namespace sinew {

// Reads the pose that a callback is lent.
class IkBodyView {
public:
    explicit IkBodyView(const SinewIkBody* body) noexcept : body_(body) {}
    const SinewIkBody* get() const noexcept { return body_; }
    SinewMatrix joint(uint32_t joint) const { return detail::ask<SinewMatrix>(sinew_ik_body_joint, get(), joint); }
    SinewTransform joint_in_parent(uint32_t joint) const {
        return detail::ask<SinewTransform>(sinew_ik_body_joint_in_parent, get(), joint);
    }
    void to_pose(Pose& pose) const { require_ok(sinew_ik_body_to_pose(get(), pose.get())); }
    double elapsed() const { return detail::ask<double>(sinew_ik_body_elapsed, get()); }

private:
    const SinewIkBody* body_;
};

// Changes it too.
class IkBody : public IkBodyView {
public:
    explicit IkBody(SinewIkBody* body) noexcept : IkBodyView(body) {}
    SinewIkBody* get() const noexcept { return const_cast<SinewIkBody*>(IkBodyView::get()); }
    void set_joint(uint32_t joint, const SinewTransform& transform) {
        require_ok(sinew_ik_body_set_joint(get(), joint, &transform));
    }
    void set_pose(const Pose& pose) { require_ok(sinew_ik_body_set_pose(get(), pose.get())); }
    void turn(uint32_t joint, const SinewQuat& rotation) { require_ok(sinew_ik_body_turn(get(), joint, &rotation)); }
};

// The surroundings that a stage is lent.
class World {
public:
    explicit World(SinewWorld* world) noexcept : world_(world) {}
    SinewWorld* get() const noexcept { return world_; }
    SinewMatrix place() const { return detail::ask<SinewMatrix>(sinew_world_place, get()); }
    SinewVec3 stride_velocity() const { return detail::ask<SinewVec3>(sinew_world_stride_velocity, get()); }
    bool ground_below(const SinewVec3& from, SinewVec3& point, SinewVec3& normal) {
        return detail::ask<bool>(sinew_world_ground_below, get(), &from, &point, &normal);
    }

private:
    SinewWorld* world_;
};

class Ik : public detail::Handle<SinewIk, sinew_ik_destroy> {
public:
    Ik(const Asset& asset, const SinewSolver& solver)
        : Handle(detail::ask<SinewIk*>(sinew_ik_create, asset.get(), &solver)) {}
    SinewOutcome solve(IkBody body, const SinewGoal* goals, size_t count = 1) const {
        return detail::ask<SinewOutcome>(sinew_ik_solve, get(), body.get(), goals, count);
    }
    SinewOutcome solve_pose(Pose& pose, ModelPose& model, const SinewGoal* goals, size_t count = 1) const {
        return detail::ask<SinewOutcome>(sinew_ik_solve_pose, get(), pose.get(), model.get(), goals, count);
    }
};

class Feet : public detail::Handle<SinewFeet, sinew_feet_destroy> {
public:
    Feet(const Asset& asset, uint32_t pelvis, const std::vector<SinewLeg>& legs,
        const SinewFooting& footing = Footing())
        : Handle(detail::ask<SinewFeet*>(sinew_feet_create, asset.get(), pelvis, legs.data(), legs.size(), &footing)) {}
    void place(IkBody body, const SinewMatrix& to_world, bool airborne, double seconds, SinewGroundQuery ground,
               void* user = nullptr) {
        require_ok(sinew_feet_place(get(), body.get(), &to_world, airborne, seconds, ground, user));
    }
    void reset() { require_ok(sinew_feet_reset(get())); }
    bool is_planted(uint32_t leg) const { return detail::ask<bool>(sinew_feet_is_planted, get(), leg); }
    static Feet humanoid(const Asset& asset, const SinewFooting& footing = Footing()) {
        return Feet(asset, SINEW_NONE, {}, footing);
    }
};

inline SinewOutcome reach(std::vector<SinewVec3>& points, const SinewGoal& goal, const SinewSolver& effort = Solver()) {
    return detail::ask<SinewOutcome>(sinew_reach, points.data(), points.size(), &goal, &effort);
}

}  // namespace sinew

#endif  // SINEW_SOLVING_HPP
