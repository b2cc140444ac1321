// Poses and masks, and the single steps on them.

#ifndef SINEW_POSE_HPP
#define SINEW_POSE_HPP

#include "asset.hpp"

namespace sinew {

class Mask : public detail::Handle<SinewMask, sinew_mask_destroy> {
public:
    using Handle::Handle;
    explicit Mask(const Asset& asset, bool is_full = false)
        : Handle(detail::ask<SinewMask*>(sinew_mask_create, asset.get(), is_full)) {}
    void set_joint(uint32_t joint, float weight) { require_ok(sinew_mask_set_joint(get(), joint, weight)); }
    void set_subtree(uint32_t top, float weight, uint16_t generations = 0) {
        require_ok(sinew_mask_set_subtree(get(), top, weight, generations));
    }
    float weight(uint32_t joint) const { return detail::ask<float>(sinew_mask_weight, get(), joint); }
    // A copy of one that is stored in the asset.
    static Mask find(const Asset& asset, const char* name) {
        return Mask(detail::ask<SinewMask*>(sinew_asset_find_mask, asset.get(), name));
    }
};

class ModelPose;

class Pose : public detail::Handle<SinewPose, sinew_pose_destroy> {
public:
    explicit Pose(const Asset& asset) : Handle(detail::ask<SinewPose*>(sinew_pose_create, asset.get())) {}
    void reset() { require_ok(sinew_pose_reset(get())); }
    void copy_from(const Pose& other) { require_ok(sinew_pose_copy_from(get(), other.get())); }
    SinewTransform joint(uint32_t joint) const { return detail::ask<SinewTransform>(sinew_pose_joint, get(), joint); }
    void set_joint(uint32_t joint, const SinewTransform& transform) {
        require_ok(sinew_pose_set_joint(get(), joint, &transform));
    }
    // `joints` has an item for each joint.
    void copy_joints(std::vector<SinewTransform>& joints) const {
        require_ok(sinew_pose_joints(get(), joints.data(), joints.size()));
    }
    void set_joints(const std::vector<SinewTransform>& joints) {
        require_ok(sinew_pose_set_joints(get(), joints.data(), joints.size()));
    }
    void sample(const Clip& clip, double seconds) { require_ok(sinew_pose_sample(get(), clip.get(), seconds)); }
    void blend(const Pose& other, float weight, const Mask* mask = nullptr) {
        require_ok(sinew_pose_blend(get(), other.get(), weight, mask ? mask->get() : nullptr));
    }
    void add(const Pose& other, const Pose& reference, float weight, const Mask* mask = nullptr) {
        require_ok(sinew_pose_add(get(), other.get(), reference.get(), weight, mask ? mask->get() : nullptr));
    }
    void to_model(ModelPose& model) const;
    void adjust(ModelPose& model, SinewAdjust change, void* user = nullptr);
};

class ModelPose : public detail::Handle<SinewModelPose, sinew_model_pose_destroy> {
public:
    explicit ModelPose(const Asset& asset)
        : Handle(detail::ask<SinewModelPose*>(sinew_model_pose_create, asset.get())) {}
    void copy_from(const ModelPose& other) { require_ok(sinew_model_pose_copy_from(get(), other.get())); }
    SinewMatrix joint(uint32_t joint) const { return detail::ask<SinewMatrix>(sinew_model_pose_joint, get(), joint); }
    void set_joint(uint32_t joint, const SinewMatrix& matrix) {
        require_ok(sinew_model_pose_set_joint(get(), joint, &matrix));
    }
    void sample(const Clip& clip, double seconds, Pose& scratch) {
        require_ok(sinew_model_pose_sample(get(), clip.get(), seconds, scratch.get()));
    }
    void to_parent(Pose& pose) const { require_ok(sinew_model_pose_to_parent(get(), pose.get())); }
};

inline void Pose::to_model(ModelPose& model) const { require_ok(sinew_pose_to_model(get(), model.get())); }

inline void Pose::adjust(ModelPose& model, SinewAdjust change, void* user) {
    require_ok(sinew_pose_adjust(get(), model.get(), change, user));
}

class PaletteBuffer : public detail::Handle<SinewPaletteBuffer, sinew_palette_buffer_destroy> {
public:
    PaletteBuffer(const Asset& asset, uint32_t skinning)
        : Handle(detail::ask<SinewPaletteBuffer*>(sinew_palette_buffer_create, asset.get(), skinning)) {}
    void compute(const ModelPose& model) { require_ok(sinew_palette_buffer_compute(get(), model.get())); }
    SinewPalette palette() const { return detail::ask<SinewPalette>(sinew_palette_buffer_palette, get()); }
};

}  // namespace sinew

#endif  // SINEW_POSE_HPP
