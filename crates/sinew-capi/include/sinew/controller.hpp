// Controllers, and their logic alone.

#ifndef SINEW_CONTROLLER_HPP
#define SINEW_CONTROLLER_HPP

#include "character.hpp"

namespace sinew {

namespace detail {

// What a Controller and a Stepper tell of their inputs, layers and states.
template <typename Owner>
class Logic {
public:
    SinewMachineInfo machine() const { return ask_sized<SinewMachineInfo>(sinew_stepper_machine, logic()); }
    uint32_t find_input(uint32_t kind, const char* name) const {
        return ask<uint32_t>(sinew_stepper_find_input, logic(), kind, name);
    }
    SinewInput input(uint32_t kind, uint32_t id) const {
        return ask_sized<SinewInput>(sinew_stepper_input, logic(), kind, id);
    }
    SinewMachineLayer machine_layer(uint32_t layer) const {
        return ask_sized<SinewMachineLayer>(sinew_stepper_layer, logic(), layer);
    }
    uint32_t find_machine_layer(const char* name) const {
        return ask<uint32_t>(sinew_stepper_find_layer, logic(), name);
    }
    SinewStateInfo state_info(uint32_t layer, uint32_t state) const {
        return ask_sized<SinewStateInfo>(sinew_stepper_state_info, logic(), layer, state);
    }
    std::string state_clip(uint32_t layer, uint32_t state, uint32_t clip) const {
        return to_string(ask<SinewText>(sinew_stepper_state_clip, logic(), layer, state, clip));
    }
    SinewState state_exit(uint32_t layer, uint32_t state, uint32_t index) const {
        return ask<SinewState>(sinew_stepper_state_exit, logic(), layer, state, index);
    }
    bool is_within(uint32_t layer, const char* machine) const {
        return ask<bool>(sinew_stepper_is_within, logic(), layer, machine);
    }
    uint32_t transition_count() const { return ask<uint32_t>(sinew_stepper_transition_count, logic()); }
    SinewTransition transition(uint32_t transition) const {
        return ask_sized<SinewTransition>(sinew_stepper_transition, logic(), transition);
    }
    std::string why_not(uint32_t layer, uint32_t state) const {
        std::string lines;
        ask_buffer(lines, sinew_stepper_why_not, logic(), layer, state);
        return lines;
    }

private:
    const SinewStepper* logic() const { return static_cast<const Owner*>(this)->stepper(); }
};

}  // namespace detail

class Controller : public Character, public detail::Logic<Controller> {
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
    uint32_t find_state(uint32_t layer, const char* name) const {
        return detail::ask<uint32_t>(sinew_controller_find_state, get(), layer, name);
    }
    uint32_t state_event_count() const { return detail::ask<uint32_t>(sinew_controller_state_event_count, get()); }
    SinewStateEvent state_event(uint32_t event) const {
        return detail::ask_sized<SinewStateEvent>(sinew_controller_state_event, get(), event);
    }
    void force(uint32_t layer, uint32_t state, float blend_seconds) {
        require_ok(sinew_controller_force(get(), layer, state, blend_seconds));
    }
    void play_one_off(uint32_t layer, const Clip& clip, const SinewPlay& how = Play(SINEW_REPEAT_ONCE)) {
        require_ok(sinew_controller_play_one_off(get(), layer, clip.get(), &how));
    }
    bool is_playing_one_off(uint32_t layer) const {
        return detail::ask<bool>(sinew_controller_is_playing_one_off, get(), layer);
    }
    void end_one_off(uint32_t layer) { require_ok(sinew_controller_end_one_off(get(), layer)); }
    const SinewStepper* stepper() const { return detail::ask<const SinewStepper*>(sinew_controller_stepper, get()); }
};

class Stepper : public detail::Handle<SinewStepper, sinew_stepper_destroy>, public detail::Logic<Stepper> {
public:
    using Handle::Handle;
    explicit Stepper(const Asset& asset, const char* name = nullptr, bool is_timed = true)
        : Handle(detail::ask<SinewStepper*>(sinew_stepper_create, asset.get(), name, is_timed)) {}
    Stepper clone() const { return Stepper(detail::ask<SinewStepper*>(sinew_stepper_clone, get())); }
    void set_flag(uint32_t flag, bool on) { require_ok(sinew_stepper_set_flag(get(), flag, on)); }
    void trigger(uint32_t trigger) { require_ok(sinew_stepper_trigger(get(), trigger)); }
    void set_float(uint32_t id, float value) { require_ok(sinew_stepper_set_float(get(), id, value)); }
    void set_end(bool on) { require_ok(sinew_stepper_set_end(get(), on)); }
    void force(uint32_t layer, uint32_t state, float blend_seconds) {
        require_ok(sinew_stepper_force(get(), layer, state, blend_seconds));
    }
    void update(double seconds) { require_ok(sinew_stepper_update(get(), seconds)); }
    void advance(int64_t ticks) { require_ok(sinew_stepper_advance(get(), ticks)); }
    uint32_t find_state(uint32_t layer, const char* name) const {
        return detail::ask<uint32_t>(sinew_stepper_find_state, get(), layer, name);
    }
    uint32_t state_event_count() const { return detail::ask<uint32_t>(sinew_stepper_event_count, get()); }
    SinewStateEvent state_event(uint32_t event) const {
        return detail::ask_sized<SinewStateEvent>(sinew_stepper_event, get(), event);
    }
    const SinewStepper* stepper() const { return get(); }
};

}  // namespace sinew

#endif  // SINEW_CONTROLLER_HPP
