// Sinew for C++11: each handle of sinew.h as a class that owns it. That header documents every call, and
// get() gives the handle for those that have no method here.
//
// A failure throws sinew::Error. Without exceptions it is printed and ends the program, so call the C
// function where failure is expected, as in loading a player's file.

#ifndef SINEW_HPP
#define SINEW_HPP

#include <cstdio>
#include <cstdlib>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#include "sinew.h"

namespace sinew {

class Error : public std::runtime_error {
public:
    explicit Error(SinewStatus status) : std::runtime_error(sinew_last_error()), status_(status) {}
    SinewStatus status() const noexcept { return status_; }

private:
    SinewStatus status_;
};

inline void require_ok(SinewStatus status) {
    if (status == SINEW_OK) return;
#if defined(__cpp_exceptions) || defined(_CPPUNWIND)
    throw Error(status);
#else
    std::fprintf(stderr, "sinew: %s\n", sinew_last_error());
    std::abort();
#endif
}

inline std::string to_string(SinewText text) { return std::string(text.data, text.length); }

namespace detail {

// Calls a function whose last parameter is its output.
template <typename T, typename Function, typename... Args>
T ask(Function function, Args... args) {
    T out;
    require_ok(function(args..., &out));
    return out;
}

// The same for an output that can grow.
template <typename T, typename Function, typename... Args>
T ask_sized(Function function, Args... args) {
    T out;
    require_ok(function(args..., &out, sizeof out));
    return out;
}

template <typename T, void (*Destroy)(T*)>
class Handle {
public:
    // Takes over a handle.
    explicit Handle(T* handle) noexcept : handle_(handle) {}
    T* get() noexcept { return handle_.get(); }
    const T* get() const noexcept { return handle_.get(); }

private:
    struct Destroyer {
        void operator()(T* handle) const noexcept { Destroy(handle); }
    };
    std::unique_ptr<T, Destroyer> handle_;
};

}  // namespace detail

// Options that start as their defaults.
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

inline std::string shader(uint32_t language) { return to_string(detail::ask<SinewText>(sinew_shader, language)); }

class Clip : public detail::Handle<SinewClip, sinew_clip_destroy> {
public:
    using Handle::Handle;
    SinewClipInfo info() const { return detail::ask_sized<SinewClipInfo>(sinew_clip_info, get()); }
    void add_marker(const char* name, double seconds) { require_ok(sinew_clip_add_marker(get(), name, seconds)); }
    void add_range(const char* name, double start, double end) { require_ok(sinew_clip_add_range(get(), name, start, end)); }
    SinewVec3 stride() const { return detail::ask<SinewVec3>(sinew_clip_stride, get()); }
    float pace(float speed) const { return detail::ask<float>(sinew_clip_pace, get(), speed); }
    SinewRange range(uint32_t id) const { return detail::ask<SinewRange>(sinew_clip_range, get(), id); }
};

class Asset : public detail::Handle<SinewAsset, sinew_asset_destroy> {
public:
    using Handle::Handle;
    static Asset load(const char* path) { return Asset(detail::ask<SinewAsset*>(sinew_asset_load, path)); }
    static Asset load_memory(const void* bytes, size_t size) {
        return Asset(detail::ask<SinewAsset*>(sinew_asset_load_memory, static_cast<const uint8_t*>(bytes), size));
    }
    static Asset create(const std::vector<SinewJoint>& joints, const std::vector<SinewBone>& bones = {}) {
        return Asset(
            detail::ask<SinewAsset*>(sinew_asset_create, joints.data(), joints.size(), bones.data(), bones.size()));
    }

    SinewAssetInfo info() const { return detail::ask_sized<SinewAssetInfo>(sinew_asset_info, get()); }
    uint32_t find_joint(const char* name) const { return detail::ask<uint32_t>(sinew_asset_find_joint, get(), name); }
    SinewJointInfo joint(uint32_t id) const { return detail::ask_sized<SinewJointInfo>(sinew_asset_joint, get(), id); }
    SinewMeshInfo mesh(uint32_t id) const { return detail::ask_sized<SinewMeshInfo>(sinew_asset_mesh, get(), id); }
    SinewMaterialInfo material(uint32_t id) const {
        return detail::ask_sized<SinewMaterialInfo>(sinew_asset_material, get(), id);
    }
    SinewTextureInfo texture(uint32_t id) const {
        return detail::ask_sized<SinewTextureInfo>(sinew_asset_texture, get(), id);
    }
    Clip clip(uint32_t id) const { return Clip(detail::ask<SinewClip*>(sinew_asset_clip, get(), id)); }
    Clip find_clip(const char* name) const { return Clip(detail::ask<SinewClip*>(sinew_asset_find_clip, get(), name)); }
    SinewBounds bounds(const Clip& of) const { return detail::ask<SinewBounds>(sinew_clip_bounds, of.get(), get()); }
    void add_clip(const Clip& more) { require_ok(sinew_asset_add_clip(get(), more.get())); }
    void add_pack(const Asset& pack) { require_ok(sinew_asset_add_pack(get(), pack.get())); }
    SinewRigInfo rig() const { return detail::ask_sized<SinewRigInfo>(sinew_asset_rig, get()); }
    SinewQuat rotation_to_face(const SinewVec3& direction) const {
        return detail::ask<SinewQuat>(sinew_asset_rotation_to_face, get(), &direction);
    }
    uint32_t find_role(const char* role) const { return detail::ask<uint32_t>(sinew_asset_find_role, get(), role); }
    uint64_t tags(const std::vector<const char*>& names) const {
        return detail::ask<uint64_t>(sinew_asset_tags, get(), names.data(), names.size());
    }
    SinewSocket grip(uint32_t side) const { return detail::ask<SinewSocket>(sinew_asset_grip, get(), side); }
    std::string expression(uint32_t id) const { return to_string(detail::ask<SinewText>(sinew_asset_expression, get(), id)); }
    void add_room_for(const Asset& part) { require_ok(sinew_asset_add_room_for(get(), part.get())); }
    Asset fit(const Asset& part) const { return Asset(detail::ask<SinewAsset*>(sinew_asset_fit, get(), part.get())); }
    void add_level(uint32_t level, uint32_t skinning) { require_ok(sinew_asset_add_level(get(), level, skinning)); }
};

class Animation : public detail::Handle<SinewAnimation, sinew_animation_destroy> {
public:
    explicit Animation(const char* name) : Handle(detail::ask<SinewAnimation*>(sinew_animation_create, name)) {}
    void set_channel(const char* name, uint32_t value_type, const std::vector<SinewKey>& keys,
                     uint32_t repeat = SINEW_REPEAT_ONCE, double period = 0) {
        require_ok(sinew_animation_set_channel(get(), name, value_type, keys.data(), keys.size(), repeat, period));
    }
    Clip to_clip(const Asset& asset) const { return Clip(detail::ask<SinewClip*>(sinew_clip_create, get(), asset.get())); }
};

class Animator : public detail::Handle<SinewAnimator, sinew_animator_destroy> {
public:
    explicit Animator(const std::vector<const SinewAnimation*>& all)
        : Handle(detail::ask<SinewAnimator*>(sinew_animator_create, all.data(), all.size())) {}
    void play(const char* name, const SinewPlay& how = Play()) { require_ok(sinew_animator_play(get(), name, &how)); }
    void change(const char* name, const SinewPlay& how = Play()) { require_ok(sinew_animator_change(get(), name, &how)); }
    void update(double seconds) { require_ok(sinew_animator_update(get(), seconds)); }
    template <size_t N>
    void value(const char* channel, uint32_t value_type, float (&out)[N]) const {
        require_ok(sinew_animator_value(get(), channel, value_type, out, N));
    }
};

class Frame : public detail::Handle<SinewFrame, sinew_frame_destroy> {
public:
    Frame(const Asset& asset, uint32_t skinning)
        : Handle(detail::ask<SinewFrame*>(sinew_frame_create, asset.get(), skinning)) {}
    SinewPalette palette() const { return detail::ask<SinewPalette>(sinew_frame_palette, get()); }
    SinewFloats morph_weights() const { return detail::ask<SinewFloats>(sinew_frame_morph_weights, get()); }
    bool is_visible(uint32_t mesh) const { return detail::ask<bool>(sinew_frame_is_visible, get(), mesh); }
    SinewMatrix joint(uint32_t id) const { return detail::ask<SinewMatrix>(sinew_frame_joint, get(), id); }
    SinewMatrix socket(uint32_t id, const SinewTransform& offset) const {
        return detail::ask<SinewMatrix>(sinew_frame_socket, get(), id, &offset);
    }
    // `joints` has an item for each joint.
    void copy_pose(std::vector<SinewTransform>& joints) const {
        require_ok(sinew_frame_copy_pose(get(), joints.data(), joints.size()));
    }
    SinewOutcome outcome(uint32_t solver) const { return detail::ask<SinewOutcome>(sinew_frame_outcome, get(), solver); }
};

class Vertices : public detail::Handle<SinewVertices, sinew_vertices_destroy> {
public:
    Vertices() : Handle(detail::ask<SinewVertices*>(sinew_vertices_create)) {}
    SinewSkinned skin(const Asset& asset, uint32_t mesh, const Frame& frame) {
        return detail::ask_sized<SinewSkinned>(sinew_frame_skin, frame.get(), asset.get(), mesh, get());
    }
    SinewSkinned skin(const Asset& asset, uint32_t mesh, const SinewPalette& palette, const SinewFloats& morphs = {}) {
        return detail::ask_sized<SinewSkinned>(sinew_vertices_skin, get(), asset.get(), mesh, &palette, &morphs);
    }
};

// What a Player and a Controller have in common.
class Character : public detail::Handle<SinewCharacter, sinew_character_destroy> {
public:
    using Handle::Handle;
    void update(double seconds) { require_ok(sinew_character_update(get(), seconds)); }
    void evaluate(Frame& frame) { require_ok(sinew_character_evaluate(get(), frame.get())); }
    uint32_t event_count() const { return detail::ask<uint32_t>(sinew_character_event_count, get()); }
    SinewEvent event(uint32_t id) const { return detail::ask_sized<SinewEvent>(sinew_character_event, get(), id); }
    SinewRootMotion root_motion() const { return detail::ask<SinewRootMotion>(sinew_character_root_motion, get()); }
    void set_speed(float speed) { require_ok(sinew_character_set_speed(get(), speed)); }
    void set_paused(bool paused) { require_ok(sinew_character_set_paused(get(), paused)); }
    void set_detail(const SinewDetail& how) { require_ok(sinew_character_set_detail(get(), &how)); }
    void fade_layer(uint32_t layer, float weight, float seconds) {
        require_ok(sinew_character_fade_layer(get(), layer, weight, seconds));
    }
    void add_rotation(uint32_t joint, const SinewQuat& turn) { require_ok(sinew_character_add_rotation(get(), joint, &turn)); }
    void clear_overrides() { require_ok(sinew_character_clear_overrides(get())); }
    uint32_t add_ik(const SinewSolver& solver) { return detail::ask<uint32_t>(sinew_character_add_ik, get(), &solver); }
    void set_goal(uint32_t solver, const SinewGoal& goal) { require_ok(sinew_character_set_goals(get(), solver, &goal, 1)); }
    void clear_goal(uint32_t solver) { require_ok(sinew_character_set_goals(get(), solver, nullptr, 0)); }
    void set_humanoid_feet(SinewGroundQuery ground, void* user, const SinewFooting& footing = Footing()) {
        require_ok(sinew_character_set_humanoid_feet(get(), &footing, ground, user));
    }
    void place(const SinewMatrix& to_world, bool airborne) { require_ok(sinew_character_place(get(), &to_world, airborne)); }
    void set_place(const SinewMatrix& to_world) { require_ok(sinew_character_set_place(get(), &to_world)); }
    void reset_springs() { require_ok(sinew_character_reset_springs(get())); }
    void set_expression(const char* name, float weight) { require_ok(sinew_character_set_expression(get(), name, &weight)); }
    void clear_expression(const char* name) { require_ok(sinew_character_set_expression(get(), name, nullptr)); }
    void set_gaze(const SinewVec3& target) { require_ok(sinew_character_set_gaze(get(), &target)); }
    void clear_gaze() { require_ok(sinew_character_set_gaze(get(), nullptr)); }
    void play_matching(uint32_t layer, const char* database) { require_ok(sinew_player_play_matching(get(), layer, database)); }
    void steer(const SinewMatrix& to_world, const SinewSteering& steering) {
        require_ok(sinew_character_steer(get(), &to_world, &steering));
    }
    SinewPaths paths() const { return detail::ask<SinewPaths>(sinew_character_paths, get()); }
    void warp_to(const char* range, const SinewMatrix& to_world, const SinewVec3& position, const SinewVec3* facing = nullptr) {
        require_ok(sinew_character_warp_to(get(), range, &to_world, &position, facing));
    }
    void clear_warps() { require_ok(sinew_character_clear_warps(get())); }
    void warp_stride(const SinewVec3* velocity) { require_ok(sinew_character_warp_stride(get(), velocity)); }
    uint32_t add_aim(uint32_t side, const SinewTransform* barrel = nullptr) {
        return detail::ask<uint32_t>(sinew_character_add_aim, get(), side, barrel);
    }
    uint32_t add_ragdoll() { return detail::ask<uint32_t>(sinew_character_add_ragdoll, get()); }
    SinewBody body(uint32_t index) const { return detail::ask_sized<SinewBody>(sinew_character_body, get(), index); }
    void set_body(uint32_t index, const SinewVec3& translation, const SinewQuat& rotation, float weight) {
        require_ok(sinew_character_set_body(get(), index, &translation, &rotation, weight));
    }
    void release_ragdoll(float seconds) { require_ok(sinew_character_release_ragdoll(get(), seconds)); }
    uint32_t get_up(const std::vector<const SinewClip*>& clips, SinewTransform& where, float seconds) {
        return detail::ask<uint32_t>(sinew_character_get_up, get(), clips.data(), clips.size(), &where, seconds);
    }
    void play_pose(uint32_t layer, const std::vector<SinewTransform>& joints, const SinewPlay& how = Play()) {
        require_ok(sinew_player_play_pose(get(), layer, joints.data(), joints.size(), &how));
    }
    void change_pose(uint32_t layer, const std::vector<SinewTransform>& joints, const SinewPlay& how = Play()) {
        require_ok(sinew_player_change_pose(get(), layer, joints.data(), joints.size(), &how));
    }
    void reserve() { require_ok(sinew_character_reserve(get())); }

    // Replaces `bytes`, in the memory that they have if it is enough.
    void save(std::vector<uint8_t>& bytes) const {
        size_t size = 0;
        bytes.resize(bytes.capacity());
        SinewStatus status = sinew_character_save(get(), bytes.data(), bytes.size(), &size);
        bytes.resize(size);
        require_ok(status == SINEW_ERROR_SHORT_BUFFER ? sinew_character_save(get(), bytes.data(), size, &size) : status);
    }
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
};

class Controller : public Character {
public:
    using Character::Character;
    explicit Controller(const Asset& asset, const char* name = nullptr)
        : Character(detail::ask<SinewCharacter*>(sinew_controller_create, asset.get(), name)) {}
    Controller clone() const { return Controller(copy()); }
    uint32_t find_flag(const char* name) const { return detail::ask<uint32_t>(sinew_controller_find_flag, get(), name); }
    uint32_t find_float(const char* name) const { return detail::ask<uint32_t>(sinew_controller_find_float, get(), name); }
    uint32_t find_trigger(const char* name) const {
        return detail::ask<uint32_t>(sinew_controller_find_trigger, get(), name);
    }
    void set_flag(uint32_t id, bool on) { require_ok(sinew_controller_set_flag(get(), id, on)); }
    void set_float(uint32_t id, float value) { require_ok(sinew_controller_set_float(get(), id, value)); }
    void trigger(uint32_t id) { require_ok(sinew_controller_trigger(get(), id)); }
    SinewState state(uint32_t layer) const { return detail::ask<SinewState>(sinew_controller_state, get(), layer); }
};

class Crowd : public detail::Handle<SinewCrowd, sinew_crowd_destroy> {
public:
    Crowd(const Asset& asset, uint32_t skinning)
        : Handle(detail::ask<SinewCrowd*>(sinew_crowd_create, asset.get(), skinning)) {}
    uint32_t add_socket(uint32_t joint, const SinewTransform& offset) {
        return detail::ask<uint32_t>(sinew_crowd_add_socket, get(), joint, &offset);
    }
    uint32_t add_socket_for(const Asset& asset, uint32_t joint, const SinewTransform& offset) {
        return detail::ask<uint32_t>(sinew_crowd_add_socket_for, get(), asset.get(), joint, &offset);
    }
    // `characters` is any range of players or controllers.
    template <typename Range>
    void update(Range& characters, double seconds) {
        gather(characters);
        require_ok(sinew_crowd_update(get(), list_.data(), list_.size(), seconds));
    }
    // `memory` has an offset for each character.
    template <typename Range>
    void update_into(Range& characters, double seconds, const SinewDestination& memory) {
        gather(characters);
        require_ok(sinew_crowd_update_into(get(), list_.data(), list_.size(), seconds, &memory, 1, nullptr, nullptr));
    }
    size_t first_bone(size_t index) const { return detail::ask<size_t>(sinew_crowd_first_bone, get(), index); }
    SinewPalette palettes() const { return detail::ask<SinewPalette>(sinew_crowd_palettes, get()); }
    SinewPalette palette(size_t index) const { return detail::ask<SinewPalette>(sinew_crowd_palette, get(), index); }
    bool is_visible(size_t index, uint32_t mesh) const {
        return detail::ask<bool>(sinew_crowd_is_visible, get(), index, mesh);
    }
    SinewSkinned skin(size_t index, const Asset& asset, uint32_t mesh, Vertices& vertices) const {
        return detail::ask_sized<SinewSkinned>(sinew_crowd_skin, get(), index, asset.get(), mesh, vertices.get());
    }
    SinewMatrix socket(size_t index, uint32_t id) const {
        return detail::ask<SinewMatrix>(sinew_crowd_socket, get(), index, id);
    }

private:
    template <typename Range>
    void gather(Range& characters) {
        list_.clear();
        for (Character& character : characters) list_.push_back(character.get());
    }

    std::vector<SinewCharacter*> list_;
};

}  // namespace sinew

#endif  // SINEW_HPP
