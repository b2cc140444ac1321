// Listing and watching controllers, layers, clips and animators. The controller is mannequin.toml's.

#include "arm.hpp"

static const sinew::Asset hero = sinew::Asset::load("hero.sinew");
static const int64_t kSecond = SINEW_TICKS_PER_SECOND;

static void listing() {
    IS(hero.controller(0).name, "Mannequin");
    const sinew::Controller controller(hero);
    const SinewMachineInfo machine = controller.machine();
    EXPECT(machine.flags == 1 && machine.triggers == 2 && machine.floats == 1 && machine.layers == 2);
    IS(controller.input(SINEW_INPUT_FLAG, 0).name, "CROUCH");
    IS(controller.input(SINEW_INPUT_TRIGGER, 1).name, "ATTACK");
    IS(controller.input(SINEW_INPUT_FLOAT, 0).name, "speed");
    THROWS(controller.input(SINEW_INPUT_FLAG, 1), BAD_ID);
    THROWS(controller.input(3, 0), BAD_ID);
    EXPECT(controller.find_machine_layer("Arms") == 1);
    const SinewMachineLayer body = controller.machine_layer(0);
    EXPECT(body.states == 6 && body.start == controller.find_state(0, "STAND"));
    const uint32_t move = controller.find_state(0, "MOVE"), rise = controller.find_state(0, "RISE");
    const SinewStateInfo moving = controller.state_info(0, move);
    EXPECT(moving.plays == SINEW_PLAYS_SPACE && moving.clips == 2 && moving.exits == 3);
    EXPECT(controller.state_info(0, rise).repeat == SINEW_REPEAT_ONCE && controller.state_clip(0, rise, 0) == "JumpUp");
    IS(controller.state_exit(0, move, 0).name, "RISE");

    EXPECT(hero.info().masks == 1 && hero.mask_name(0) == "Upper");
    const sinew::Mask upper = sinew::Mask::find(hero, "Upper");
    EXPECT(upper.weight(hero.find_joint("Head")) == 1 && upper.weight(hero.find_joint("Hips")) == 0);
}

static void watching_a_controller() {
    sinew::Controller controller(hero);
    EXPECT(controller.why_not(0, controller.find_state(0, "CROUCH")) == "it needs CROUCH");
    controller.set_float(0, 2.5f);
    controller.advance(kSecond / 2);
    EXPECT(controller.input(SINEW_INPUT_FLOAT, 0).value == 2.5f && controller.machine_layer(0).seconds_in_state == 0.5);
    EXPECT(controller.transition_count() == 1 && controller.transition(0).blend == 0.25f);
    IS(controller.transition(0).to.name, "MOVE");
    // 2.5 is half way from the walk's speed to the run's.
    EXPECT(controller.layer(0).mix_count == 2);
    NEAR(controller.mix(0, 1).weight, 0.5);
    THROWS(controller.mix(0, 2), BAD_ID);

    const uint32_t jump = controller.find_input(SINEW_INPUT_TRIGGER, "JUMP");
    controller.trigger(jump);
    EXPECT(controller.input(SINEW_INPUT_TRIGGER, jump).value == 1 && !controller.is_within(0, "Air"));
    controller.update(0.1);
    EXPECT(controller.input(SINEW_INPUT_TRIGGER, jump).value == 0 && controller.is_within(0, "Air"));

    controller.play(1, hero.find_clip("Attack"));
    EXPECT(controller.is_playing_one_off(1) && !controller.is_playing_one_off(0) && controller.info().is_controller);
    const uint32_t added = controller.add_layer("Wave");
    THROWS(controller.state(added), BAD_ID);
    THROWS(controller.find_state(added, "STAND"), BAD_ID);
    THROWS(controller.force(added, 0, 0), BAD_ID);
}

static void steppers() {
    sinew::Stepper timed(hero), untimed(hero, "Mannequin", false);
    timed.trigger(0);
    timed.advance(kSecond);
    // JumpUp lasts 2/3 s.
    IS(timed.machine_layer(0).state.name, "FALL");
    NEAR(timed.transition(1).seconds, 2.0 / 3);
    EXPECT(timed.state_event(timed.state_event_count() - 1).kind == SINEW_STATE_ENTER);
    THROWS(timed.set_end(true), INVALID);

    untimed.force(0, untimed.find_state(0, "FALL"), 0);
    untimed.update(5);
    EXPECT(untimed.transition(0).index == SINEW_NONE);
    sinew::Stepper falling = untimed.clone();
    untimed.set_end(true);
    untimed.set_flag(0, true);
    untimed.set_float(0, 1);
    untimed.update(0.1);
    falling.update(0.1);
    IS(untimed.machine_layer(0).state.name, "SNEAK");
    IS(falling.machine_layer(0).state.name, "FALL");
}

static void layers_and_clips() {
    const sinew::Asset arm = make_arm();
    sinew::Clip clip = slide("Slide", 1).to_clip(arm), next = clip.clone();
    next.set_name("Next");
    next.set_fades(0.5f, 0.25f);
    next.set_loop(true);
    next.set_loop_start(0.25);
    next.set_stride({0, 0, 3});
    next.add_marker("Half", 0.5);
    const SinewClipInfo info = next.info();
    EXPECT(info.fade_in == 0.5f && info.fade_out == 0.25f && info.is_loop && info.loop_start == 0.25f);
    EXPECT(info.ticks == kSecond && info.frames == info.frame_rate + 1 && info.curves == 1 && info.error < 1e-3);
    EXPECT(next.marker_ticks(0) == sinew::ticks_from_seconds(0.5) && next.stride().z == 3);
    IS(clip.info().name, "Slide");
    IS(clip.curve(0).name, "Glow");
    NEAR(clip.sample_curve("Glow", 0.25), 1);

    sinew::Player player(arm);
    player.play(0, clip);
    player.queue(0, next);
    player.set_speed(2);
    player.advance(7);
    EXPECT(player.layer(0).ticks == 14 && player.layer(0).queue_count == 1 && player.queued(0, 0) == "Next");
    player.play(0, next, sinew::Play().inertial_over(1));
    EXPECT(player.layer(0).inertia == 1);
    player.update(0.75);
    player.set_paused(true);
    EXPECT(player.layer(0).inertia == 0 && player.info().speed == 2 && player.info().is_paused);
    NEAR(player.curve(clip.curve(0).id), 4 * player.layer(0).seconds);

    const SinewVec3 forward = {0, 0, 1};
    arm.extract_root_path(clip, ROOT, 0, &forward, 0);
    IS_VEC(clip.root_motion(0.5).translation, 0, 0, 1);
    SinewTransform place = {{0, 0, 0}, {0, 0.70710678f, 0, 0.70710678f}, {1, 1, 1}};
    sinew::apply_root_motion(clip.root_motion(1), place);
    IS_VEC(place.translation, 2, 0, 0);
    clip.drop_root_motion();
    EXPECT(!clip.info().has_root_motion);
}

static void animators() {
    sinew::Animation first = slide("First"), second = slide("Second");
    second.remove_channel("Glow");
    EXPECT(first.has_channel("Glow") && !second.has_channel("Glow") && first.info().duration == 1);
    sinew::Animator animator({first.get(), second.get()});
    animator.play("First", sinew::Play(SINEW_REPEAT_ONCE));
    animator.seek(0.5);
    animator.queue("Second");
    animator.set_speed(3);
    animator.update(0.25);
    EXPECT(animator.animation() == "Second");
    NEAR(animator.time(), 0.25 - 0.5 / 3);
}

static void instruction_sets() {
    EXPECT(sinew::instruction_set() == sinew::instruction_set_name(sinew::instruction_set_count() - 1));
    sinew::select_instruction_set("scalar");
    EXPECT(sinew::instruction_set() == "scalar");
    THROWS(sinew::select_instruction_set("mmx"), INVALID);
}

int main() {
    listing();
    watching_a_controller();
    steppers();
    layers_and_clips();
    animators();
    instruction_sets();
}
