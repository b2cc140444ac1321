// One character's computed pose, and what is made of it.

#ifndef SINEW_FRAME_HPP
#define SINEW_FRAME_HPP

#include "pose.hpp"

namespace sinew {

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
    SinewTransform joint_in_parent(uint32_t joint) const {
        return detail::ask<SinewTransform>(sinew_frame_joint_in_parent, get(), joint);
    }
    SinewTransform animated(uint32_t joint) const {
        return detail::ask<SinewTransform>(sinew_frame_animated, get(), joint);
    }
    SinewMatrix animated_in_model(uint32_t joint) const {
        return detail::ask<SinewMatrix>(sinew_frame_animated_in_model, get(), joint);
    }
    void to_pose(Pose& pose) const { require_ok(sinew_frame_to_pose(get(), pose.get())); }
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

class BoneBounds : public detail::Handle<SinewBoneBounds, sinew_bone_bounds_destroy> {
public:
    explicit BoneBounds(const Asset& asset)
        : Handle(detail::ask<SinewBoneBounds*>(sinew_bone_bounds_create, asset.get())) {}
    SinewBounds around(const SinewPalette& palette) const {
        return detail::ask<SinewBounds>(sinew_bone_bounds_around, get(), &palette);
    }
};

class Links : public detail::Handle<SinewLinks, sinew_links_destroy> {
public:
    Links(const Asset& asset, const std::vector<SinewJoint>& nodes)
        : Handle(detail::ask<SinewLinks*>(sinew_links_create, asset.get(), nodes.data(), nodes.size())) {}
    void verify() const { require_ok(sinew_links_check(get())); }
    uint32_t count() const { return detail::ask<uint32_t>(sinew_links_count, get()); }
    SinewLink link(uint32_t link) const { return detail::ask<SinewLink>(sinew_links_link, get(), link); }
    SinewTransform transform(uint32_t link, const Frame& frame) const {
        return detail::ask<SinewTransform>(sinew_links_transform, get(), link, frame.get());
    }
};

}  // namespace sinew

#endif  // SINEW_FRAME_HPP
