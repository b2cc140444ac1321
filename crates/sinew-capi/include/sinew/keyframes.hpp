// Keyframes made in code.

#ifndef SINEW_KEYFRAMES_HPP
#define SINEW_KEYFRAMES_HPP

#include "asset.hpp"
#include "options.hpp"

namespace sinew {

class Animation : public detail::Handle<SinewAnimation, sinew_animation_destroy> {
public:
    explicit Animation(const char* name) : Handle(detail::ask<SinewAnimation*>(sinew_animation_create, name)) {}
    void set_channel(const char* name, uint32_t value_type, const std::vector<SinewKey>& keys,
                     uint32_t repeat = SINEW_REPEAT_ONCE, double period = 0) {
        require_ok(sinew_animation_set_channel(get(), name, value_type, keys.data(), keys.size(), repeat, period));
    }
    Clip to_clip(const Asset& asset) const { return Clip(detail::ask<SinewClip*>(sinew_clip_create, get(), asset.get())); }
    SinewAnimationInfo info() const { return detail::ask_sized<SinewAnimationInfo>(sinew_animation_info, get()); }
    void set_duration(double seconds) { require_ok(sinew_animation_set_duration(get(), seconds)); }
    bool has_channel(const char* name) const { return detail::ask<bool>(sinew_animation_has_channel, get(), name); }
    void remove_channel(const char* name) { require_ok(sinew_animation_remove_channel(get(), name)); }
    template <size_t N>
    void sample(const char* channel, uint32_t value_type, double seconds, float (&out)[N]) const {
        require_ok(sinew_animation_sample(get(), channel, value_type, seconds, out, N));
    }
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
    void queue(const char* name, const SinewPlay& how = Play()) { require_ok(sinew_animator_queue(get(), name, &how)); }
    void seek(double seconds) { require_ok(sinew_animator_seek(get(), seconds)); }
    void set_speed(float speed) { require_ok(sinew_animator_set_speed(get(), speed)); }
    std::string animation() const { return to_string(detail::ask<SinewText>(sinew_animator_animation, get())); }
    float time() const { return detail::ask<float>(sinew_animator_time, get()); }
    bool is_finished() const { return detail::ask<bool>(sinew_animator_is_finished, get()); }
};

}  // namespace sinew

#endif  // SINEW_KEYFRAMES_HPP
