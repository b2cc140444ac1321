// Characters, and the player.

#ifndef SINEW_CHARACTER_HPP
#define SINEW_CHARACTER_HPP

#include "frame.hpp"
#include "options.hpp"

namespace sinew {

// What a Player and a Controller have in common.
class Character : public detail::Handle<SinewCharacter, sinew_character_destroy> {
public:
    using Handle::Handle;

    // Time and poses
    void update(double seconds) { require_ok(sinew_character_update(get(), seconds)); }
    void advance(int64_t ticks) { require_ok(sinew_character_advance(get(), ticks)); }
    void evaluate(Frame& frame) { require_ok(sinew_character_evaluate(get(), frame.get())); }
    void evaluate_with(Frame& frame, SinewAdjust adjust = nullptr, void* user = nullptr) const {
        require_ok(sinew_character_evaluate_with(get(), frame.get(), adjust, user));
    }
    SinewCharacterInfo info() const { return detail::ask_sized<SinewCharacterInfo>(sinew_character_info, get()); }
    uint32_t event_count() const { return detail::ask<uint32_t>(sinew_character_event_count, get()); }
    SinewEvent event(uint32_t id) const { return detail::ask_sized<SinewEvent>(sinew_character_event, get(), id); }
    SinewRootMotion root_motion() const { return detail::ask<SinewRootMotion>(sinew_character_root_motion, get()); }
    uint64_t find_curve(const char* name) const {
        return detail::ask<uint64_t>(sinew_character_find_curve, get(), name);
    }
    float curve(uint64_t curve) const { return detail::ask<float>(sinew_character_curve, get(), curve); }
    void set_speed(float speed) { require_ok(sinew_character_set_speed(get(), speed)); }
    void set_paused(bool paused) { require_ok(sinew_character_set_paused(get(), paused)); }
    void set_detail(const SinewDetail& how) { require_ok(sinew_character_set_detail(get(), &how)); }

    // Layers
    uint32_t add_layer(const char* name, const SinewLayer& layer = Layer()) {
        return detail::ask<uint32_t>(sinew_player_add_layer, get(), name, &layer);
    }
    void play(uint32_t layer, const Clip& clip, const SinewPlay& how = Play()) {
        require_ok(sinew_player_play(get(), layer, clip.get(), &how));
    }
    void change(uint32_t layer, const Clip& clip, const SinewPlay& how = Play()) {
        require_ok(sinew_player_change(get(), layer, clip.get(), &how));
    }
    void queue(uint32_t layer, const Clip& clip, const SinewPlay& how = Play()) {
        require_ok(sinew_player_queue(get(), layer, clip.get(), &how));
    }
    void stop(uint32_t layer, float seconds) { require_ok(sinew_player_stop(get(), layer, seconds)); }
    void seek(uint32_t layer, double seconds) { require_ok(sinew_player_seek(get(), layer, seconds)); }
    void set_clip_speed(uint32_t layer, float speed) { require_ok(sinew_player_set_clip_speed(get(), layer, speed)); }
    uint32_t layer_count() const { return detail::ask<uint32_t>(sinew_character_layer_count, get()); }
    uint32_t find_layer(const char* name) const {
        return detail::ask<uint32_t>(sinew_character_find_layer, get(), name);
    }
    SinewLayerInfo layer(uint32_t layer) const {
        return detail::ask_sized<SinewLayerInfo>(sinew_character_layer, get(), layer);
    }
    SinewMix mix(uint32_t layer, uint32_t index) const {
        return detail::ask_sized<SinewMix>(sinew_character_mix, get(), layer, index);
    }
    std::string queued(uint32_t layer, uint32_t index) const {
        return to_string(detail::ask<SinewText>(sinew_character_queued, get(), layer, index));
    }
    void fade_layer(uint32_t layer, float weight, float seconds) {
        require_ok(sinew_character_fade_layer(get(), layer, weight, seconds));
    }
    void play_pose(uint32_t layer, const std::vector<SinewTransform>& joints, const SinewPlay& how = Play()) {
        require_ok(sinew_player_play_pose(get(), layer, joints.data(), joints.size(), &how));
    }
    void change_pose(uint32_t layer, const std::vector<SinewTransform>& joints, const SinewPlay& how = Play()) {
        require_ok(sinew_player_change_pose(get(), layer, joints.data(), joints.size(), &how));
    }

    // Plans
    void start_plan() { require_ok(sinew_character_start_plan(get())); }
    void stop_plan() { require_ok(sinew_character_stop_plan(get())); }
    uint32_t define_plan_layer(const SinewLayer& layer = Layer()) {
        return detail::ask<uint32_t>(sinew_character_define_plan_layer, get(), &layer);
    }
    void plan_layer(uint32_t layer, float weight) { require_ok(sinew_character_plan_layer(get(), layer, weight)); }
    void plan_clip(const Clip& clip, double seconds, float weight = 1, bool mirror = false) {
        require_ok(sinew_character_plan_clip(get(), clip.get(), seconds, weight, mirror));
    }
    void plan_pose(const Pose& pose, float weight = 1) {
        require_ok(sinew_character_plan_pose(get(), pose.get(), weight));
    }
    void plan_playback() { require_ok(sinew_character_plan_playback(get())); }

    // Overrides
    void override_translation(uint32_t joint, const SinewVec3& translation) {
        require_ok(sinew_character_override_translation(get(), joint, &translation));
    }
    void override_rotation(uint32_t joint, const SinewQuat& rotation) {
        require_ok(sinew_character_override_rotation(get(), joint, &rotation));
    }
    void override_scale(uint32_t joint, const SinewVec3& scale) {
        require_ok(sinew_character_override_scale(get(), joint, &scale));
    }
    void add_rotation(uint32_t joint, const SinewQuat& turn) { require_ok(sinew_character_add_rotation(get(), joint, &turn)); }
    void clear_override(uint32_t joint) { require_ok(sinew_character_clear_override(get(), joint)); }
    void clear_overrides() { require_ok(sinew_character_clear_overrides(get())); }

    // IK and feet
    uint32_t add_ik(const SinewSolver& solver) { return detail::ask<uint32_t>(sinew_character_add_ik, get(), &solver); }
    void set_goal(uint32_t solver, const SinewGoal& goal) { require_ok(sinew_character_set_goals(get(), solver, &goal, 1)); }
    void clear_goal(uint32_t solver) { require_ok(sinew_character_set_goals(get(), solver, nullptr, 0)); }
    void set_goals(uint32_t solver, const SinewGoal* goals, size_t count) {
        require_ok(sinew_character_set_goals(get(), solver, goals, count));
    }
    void set_feet(uint32_t pelvis, const std::vector<SinewLeg>& legs, const SinewFooting& footing,
                  SinewGroundQuery ground, void* user) {
        require_ok(sinew_character_set_feet(get(), pelvis, legs.data(), legs.size(), &footing, ground, user));
    }
    void set_humanoid_feet(SinewGroundQuery ground, void* user, const SinewFooting& footing = Footing()) {
        require_ok(sinew_character_set_humanoid_feet(get(), &footing, ground, user));
    }
    void place(const SinewMatrix& to_world, bool airborne) { require_ok(sinew_character_place(get(), &to_world, airborne)); }
    void reset_feet() { require_ok(sinew_character_reset_feet(get())); }
    bool is_planted(uint32_t leg) const { return detail::ask<bool>(sinew_character_is_planted, get(), leg); }
    void set_ground(SinewGroundQuery ground, void* user = nullptr) {
        require_ok(sinew_character_set_ground(get(), ground, user));
    }

    // Stages
    uint32_t add_stage(const SinewStage& stage) {
        return detail::ask<uint32_t>(sinew_character_add_stage, get(), &stage);
    }
    template <typename State>
    State& stage_state(uint32_t stage) {
        return *static_cast<State*>(detail::ask<void*>(sinew_character_stage_state, get(), stage));
    }
    void clear_stages() { require_ok(sinew_character_clear_stages(get())); }

    // Springs and faces
    void set_place(const SinewMatrix& to_world) { require_ok(sinew_character_set_place(get(), &to_world)); }
    void reset_springs() { require_ok(sinew_character_reset_springs(get())); }
    void set_expression(const char* name, float weight) { require_ok(sinew_character_set_expression(get(), name, &weight)); }
    void clear_expression(const char* name) { require_ok(sinew_character_set_expression(get(), name, nullptr)); }
    void set_gaze(const SinewVec3& target) { require_ok(sinew_character_set_gaze(get(), &target)); }
    void clear_gaze() { require_ok(sinew_character_set_gaze(get(), nullptr)); }

    // Matching, warping and aiming
    void play_matching(uint32_t layer, const char* database) { require_ok(sinew_player_play_matching(get(), layer, database)); }
    void steer(const SinewMatrix& to_world, const SinewSteering& steering) {
        require_ok(sinew_character_steer(get(), &to_world, &steering));
    }
    SinewPaths paths() const { return detail::ask<SinewPaths>(sinew_character_paths, get()); }
    SinewQuery query() const { return detail::ask_sized<SinewQuery>(sinew_character_query, get()); }
    void warp_to(const char* range, const SinewMatrix& to_world, const SinewVec3& position, const SinewVec3* facing = nullptr) {
        require_ok(sinew_character_warp_to(get(), range, &to_world, &position, facing));
    }
    void clear_warps() { require_ok(sinew_character_clear_warps(get())); }
    void warp_stride(const SinewVec3* velocity) { require_ok(sinew_character_warp_stride(get(), velocity)); }
    uint32_t add_aim(uint32_t side, const SinewTransform* barrel = nullptr) {
        return detail::ask<uint32_t>(sinew_character_add_aim, get(), side, barrel);
    }
    uint32_t add_supported_aim(uint32_t side, const SinewTransform* barrel, const SinewSupport& support) {
        return detail::ask<uint32_t>(sinew_character_add_supported_aim, get(), side, barrel, &support);
    }

    // Ragdolls
    uint32_t add_ragdoll() { return detail::ask<uint32_t>(sinew_character_add_ragdoll, get()); }
    SinewBody body(uint32_t index) const { return detail::ask_sized<SinewBody>(sinew_character_body, get(), index); }
    void set_body(uint32_t index, const SinewVec3& translation, const SinewQuat& rotation, float weight) {
        require_ok(sinew_character_set_body(get(), index, &translation, &rotation, weight));
    }
    void release_ragdoll(float seconds) { require_ok(sinew_character_release_ragdoll(get(), seconds)); }
    uint32_t get_up(const std::vector<const SinewClip*>& clips, SinewTransform& where, float seconds) {
        return detail::ask<uint32_t>(sinew_character_get_up, get(), clips.data(), clips.size(), &where, seconds);
    }

    // Memory and snapshots
    void reserve() { require_ok(sinew_character_reserve(get())); }
    // Replaces `bytes`, in the memory that they have if it is enough.
    void save(std::vector<uint8_t>& bytes) const { detail::ask_buffer(bytes, sinew_character_save, get()); }
    void restore(const std::vector<uint8_t>& bytes, const std::vector<const SinewClip*>& clips = {}) {
        require_ok(sinew_character_restore(get(), bytes.data(), bytes.size(), clips.data(), clips.size()));
    }

protected:
    SinewCharacter* copy() const { return detail::ask<SinewCharacter*>(sinew_character_clone, get()); }
};

class Player : public Character {
public:
    using Character::Character;
    explicit Player(const Asset& asset) : Character(detail::ask<SinewCharacter*>(sinew_player_create, asset.get())) {}
    Player clone() const { return Player(copy()); }
};

}  // namespace sinew

#endif  // SINEW_CHARACTER_HPP
