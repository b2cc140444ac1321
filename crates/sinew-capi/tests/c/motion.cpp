// Matching, warping and a ragdoll, through the wrapper.

#include <sinew.hpp>

#include "expect.h"

static const SinewMatrix ORIGIN = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};

static void match(const sinew::Asset& hero) {
    sinew::Player player(hero);
    sinew::Steering steering({0, 0, 0.8f});
    steering.tags = hero.tags({"crouch"});
    player.steer(ORIGIN, steering);
    player.play_matching(0, "Moves");
    player.update(2);
    const SinewVec3 ahead = player.paths().chosen[0].position;
    EXPECT(player.root_motion().translation.z > 1 && ahead.z > 0.15 && ahead.z < 0.3);
    steering.velocity.x = NAN;
    FAILS(sinew_character_steer(player.get(), &ORIGIN, &steering), INVALID);
}

static void warp(const sinew::Asset& hero) {
    sinew::Player player(hero);
    player.play(0, hero.find_clip("Vault"), sinew::Play(SINEW_REPEAT_ONCE));
    player.warp_to("Leap", ORIGIN, {1, 2, 3});
    player.update(0.8);
    const SinewVec3 way = player.root_motion().translation;
    NEAR(way.x, 1), NEAR(way.y, 2), NEAR(way.z, 3);

    const sinew::Clip cycle = hero.find_clip("Cycle");
    NEAR(cycle.stride().z, 1.5);
    NEAR(cycle.pace(1.5f), 1);
    sinew::Frame frame(hero, SINEW_SKINNING_LINEAR);
    const SinewVec3 sideways = {1.5f, 0, 0};
    player.play(0, cycle, sinew::Play(SINEW_REPEAT_LOOP, 0));
    player.warp_stride(&sideways);
    player.update(0.25);
    player.evaluate(frame);
    EXPECT(frame.joint(hero.find_role("left-foot")).rows[0][3] < -0.1);
}

static void fall(const sinew::Asset& hero) {
    sinew::Player player(hero);
    sinew::Frame frame(hero, SINEW_SKINNING_LINEAR);
    EXPECT(player.add_ragdoll() == 4);
    player.evaluate(frame);
    const SinewBody hips = player.body(0);
    EXPECT(hips.parent == SINEW_NONE && player.body(1).parent == 0);
    NEAR(hips.translation.y, 0.92);
    for (uint32_t index = 0; index < 4; ++index) {
        const SinewBody body = player.body(index);
        player.set_body(index, {body.translation.x + 2, body.translation.y - 0.72f, body.translation.z}, body.rotation, 1);
    }
    player.evaluate(frame);
    AT(frame.joint(hips.joint), 2, 0.2, 0);

    SinewTransform place = {{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}};
    const sinew::Clip cycle = hero.find_clip("Cycle");
    EXPECT(player.get_up({cycle.get()}, place, 0.2f) == 0);
    NEAR(place.translation.x, 2);
    player.update(1);
    player.evaluate(frame);
    AT(frame.joint(hips.joint), 0, 0.92, 0);
}

int main() {
    const sinew::Asset hero = sinew::Asset::load("performer.sinew");
    match(hero);
    warp(hero);
    fall(hero);
}
