// Many characters in one call.

#ifndef SINEW_CROWD_HPP
#define SINEW_CROWD_HPP

#include "character.hpp"

namespace sinew {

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
        update_into(characters, seconds, memory, 1, nullptr, nullptr);
    }
    template <typename Range>
    void update_parallel(Range& characters, double seconds, uint32_t parts, SinewDispatch dispatch, void* user) {
        gather(characters);
        require_ok(sinew_crowd_update_parallel(get(), list_.data(), list_.size(), seconds, parts, dispatch, user));
    }
    template <typename Range>
    void update_into(Range& characters, double seconds, const SinewDestination& memory, uint32_t parts,
                     SinewDispatch dispatch, void* user) {
        gather(characters);
        require_ok(sinew_crowd_update_into(get(), list_.data(), list_.size(), seconds, &memory, parts, dispatch, user));
    }
    template <typename Range>
    void evaluate(Range& characters) {
        gather(characters);
        require_ok(sinew_crowd_evaluate(get(), list_.data(), list_.size()));
    }
    template <typename Range>
    void evaluate_into(Range& characters, const SinewDestination& memory) {
        gather(characters);
        require_ok(sinew_crowd_evaluate_into(get(), list_.data(), list_.size(), &memory));
    }
    template <typename Range>
    void evaluate_with(Range& characters, SinewCrowdAdjust adjust, void* user = nullptr) {
        gather(characters);
        require_ok(sinew_crowd_evaluate_with(get(), list_.data(), list_.size(), adjust, user));
    }

    SinewFloats morph_weights(size_t character) const {
        return detail::ask<SinewFloats>(sinew_crowd_morph_weights, get(), character);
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

#endif  // SINEW_CROWD_HPP
