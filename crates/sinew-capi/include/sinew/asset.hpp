// Assets and their clips.

#ifndef SINEW_ASSET_HPP
#define SINEW_ASSET_HPP

#include "handle.hpp"

namespace sinew {

class Clip : public detail::Handle<SinewClip, sinew_clip_destroy> {
public:
    using Handle::Handle;
    SinewClipInfo info() const { return detail::ask_sized<SinewClipInfo>(sinew_clip_info, get()); }
    void add_marker(const char* name, double seconds) { require_ok(sinew_clip_add_marker(get(), name, seconds)); }
    void add_range(const char* name, double start, double end) { require_ok(sinew_clip_add_range(get(), name, start, end)); }
    SinewVec3 stride() const { return detail::ask<SinewVec3>(sinew_clip_stride, get()); }
    float pace(float speed) const { return detail::ask<float>(sinew_clip_pace, get(), speed); }
    SinewRange range(uint32_t id) const { return detail::ask<SinewRange>(sinew_clip_range, get(), id); }
    Clip clone() const { return Clip(detail::ask<SinewClip*>(sinew_clip_clone, get())); }
    SinewMarker marker(uint32_t marker) const { return detail::ask<SinewMarker>(sinew_clip_marker, get(), marker); }
    int64_t marker_ticks(uint32_t marker) const { return detail::ask<int64_t>(sinew_clip_marker_ticks, get(), marker); }
    SinewCurve curve(uint32_t curve) const { return detail::ask<SinewCurve>(sinew_clip_curve, get(), curve); }
    float sample_curve(const char* name, double seconds) const {
        return detail::ask<float>(sinew_clip_sample_curve, get(), name, seconds);
    }
    SinewRootMotion root_motion(double seconds) const {
        return detail::ask<SinewRootMotion>(sinew_clip_root_motion, get(), seconds);
    }
    void set_name(const char* name) { require_ok(sinew_clip_set_name(get(), name)); }
    void set_fades(float fade_in, float fade_out) { require_ok(sinew_clip_set_fades(get(), fade_in, fade_out)); }
    void set_loop(bool is_loop) { require_ok(sinew_clip_set_loop(get(), is_loop)); }
    void set_loop_start(double seconds) { require_ok(sinew_clip_set_loop_start(get(), seconds)); }
    void set_stride(const SinewVec3& velocity) { require_ok(sinew_clip_set_stride(get(), &velocity)); }
    void drop_root_motion() { require_ok(sinew_clip_drop_root_motion(get())); }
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
    void save(const char* path) const { require_ok(sinew_asset_save(get(), path)); }
    void drop_meshes() { require_ok(sinew_asset_drop_meshes(get())); }
    bool poses_like(const Asset& other) const { return detail::ask<bool>(sinew_asset_poses_like, get(), other.get()); }
    bool has_meshes_of(const Asset& other) const {
        return detail::ask<bool>(sinew_asset_has_meshes_of, get(), other.get());
    }
    SinewBone bone(uint32_t bone) const { return detail::ask<SinewBone>(sinew_asset_bone, get(), bone); }
    SinewTargetInfo mesh_target(uint32_t mesh, uint32_t target) const {
        return detail::ask_sized<SinewTargetInfo>(sinew_asset_mesh_target, get(), mesh, target);
    }
    SinewMorphInfo morph(uint32_t morph) const {
        return detail::ask_sized<SinewMorphInfo>(sinew_asset_morph, get(), morph);
    }
    uint32_t find_morph(const char* name) const { return detail::ask<uint32_t>(sinew_asset_find_morph, get(), name); }
    uint32_t find_material(const char* name) const {
        return detail::ask<uint32_t>(sinew_asset_find_material, get(), name);
    }
    std::string mask_name(uint32_t mask) const {
        return to_string(detail::ask<SinewText>(sinew_asset_mask_name, get(), mask));
    }
    SinewMachineInfo controller(uint32_t controller) const {
        return detail::ask_sized<SinewMachineInfo>(sinew_asset_controller, get(), controller);
    }
    SinewSpring spring(uint32_t spring) const {
        return detail::ask_sized<SinewSpring>(sinew_asset_spring, get(), spring);
    }
    SinewCollider collider(uint32_t collider) const {
        return detail::ask_sized<SinewCollider>(sinew_asset_collider, get(), collider);
    }
    SinewConstraint constraint(uint32_t constraint) const {
        return detail::ask_sized<SinewConstraint>(sinew_asset_constraint, get(), constraint);
    }
    Clip retarget(const Clip& clip) const {
        return Clip(detail::ask<SinewClip*>(sinew_asset_retarget, get(), clip.get()));
    }
    void bake(Clip& clip, uint32_t level, uint32_t skinning) const {
        require_ok(sinew_clip_bake(clip.get(), level, get(), skinning));
    }
    void extract_root_motion(Clip& clip, uint32_t joint, uint32_t flags = 0) const {
        require_ok(sinew_clip_extract_root_motion(clip.get(), get(), joint, flags));
    }
    void extract_root_path(Clip& clip, uint32_t joint, uint32_t flags, const SinewVec3* direction,
                           float smoothing) const {
        require_ok(sinew_clip_extract_root_path(clip.get(), get(), joint, flags, direction, smoothing));
    }
    void save_memory(std::vector<uint8_t>& bytes) const { detail::ask_buffer(bytes, sinew_asset_save_memory, get()); }
    Clip load_bbanim(const char* name, const void* bytes, size_t size) const {
        const uint8_t* first = static_cast<const uint8_t*>(bytes);
        return Clip(detail::ask<SinewClip*>(sinew_asset_load_bbanim, get(), name, first, size));
    }

    uint32_t find_database(const char* name) const {
        return detail::ask<uint32_t>(sinew_asset_find_database, get(), name);
    }
    SinewDatabaseInfo database(uint32_t database, uint64_t tags = 0) const {
        return detail::ask_sized<SinewDatabaseInfo>(sinew_asset_database, get(), database, tags);
    }
    SinewSpan database_span(uint32_t database, uint32_t span) const {
        return detail::ask_sized<SinewSpan>(sinew_asset_database_span, get(), database, span);
    }
    std::string database_tag(uint32_t database, uint32_t span, uint32_t tag) const {
        return to_string(detail::ask<SinewText>(sinew_asset_database_tag, get(), database, span, tag));
    }
    SinewMatch database_search(uint32_t database, uint64_t tags, const SinewFeatures& query, float limit) const {
        return detail::ask<SinewMatch>(sinew_asset_database_search, get(), database, tags, &query, limit);
    }
    void database_normalize(uint32_t database, const SinewFeatures& features, std::vector<float>& out) const {
        require_ok(sinew_asset_database_normalize(get(), database, &features, out.data(), out.size()));
    }
    std::vector<SinewMatch> database_frames(uint32_t id, uint64_t with_tags = 0) const {
        std::vector<SinewMatch> frames(database(id, with_tags).frames);
        require_ok(sinew_asset_database_frames(get(), id, with_tags, frames.data(), frames.size()));
        return frames;
    }
};

}  // namespace sinew

#endif  // SINEW_ASSET_HPP
