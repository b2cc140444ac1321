#include <sinew.hpp>

#include "expect.h"

int main() {
    std::vector<sinew::Controller> all;
    sinew::Asset hero = sinew::Asset::load("hero.sinew");
    sinew::Controller first(hero);
    sinew::Crowd crowd(hero, SINEW_SKINNING_LINEAR);
    sinew::Frame frame(hero, SINEW_SKINNING_LINEAR);
    for (int i = 0; i < 20; i++) all.push_back(first.clone());
    std::vector<uint8_t> saved;
    all[7].save(saved);
    all[7].set_flag(first.find_flag("CROUCH"), true);
    crowd.update(all, 0.5);
    EXPECT(sinew::to_string(all[7].state(0).name) == "CROUCH");
    all[7].evaluate(frame);
    EXPECT(!memcmp(crowd.palette(7).matrices, frame.palette().matrices, frame.palette().count * sizeof(SinewMatrix)));
    EXPECT(sinew::Vertices().skin(hero, 0, frame.palette()).vertex_count == hero.mesh(0).vertex_count);
    // The same poses as 4×4 matrices, last character first.
    size_t bones = frame.palette().count;
    EXPECT(crowd.first_bone(7) == 7 * bones);
    std::vector<float> floats(20 * bones * 16);
    std::vector<size_t> offsets;
    for (size_t i = 0; i < 20; i++) offsets.push_back((19 - i) * bones * 16);
    SinewDestination memory = {floats.data(), floats.size(), offsets.data(), SINEW_LAYOUT_COLUMNS_4X4, 0};
    crowd.update_into(all, 0, memory);
    const float* rows = reinterpret_cast<const float*>(frame.palette().matrices + 1);
    EXPECT(floats[offsets[7] + 16 + 13] == rows[7] && floats[offsets[7] + 16 + 15] == 1);
    SinewPalette none;
    FAILS(sinew_crowd_palette(crowd.get(), 7, &none), INVALID);
    SinewCharacter* one = all[0].get();
    memory.float_count--;
    FAILS(sinew_crowd_evaluate_into(crowd.get(), &one, 1, &memory), INVALID);

    all[7].restore(saved);
    IS(all[7].state(0).name, "STAND");

    sinew::Animation rise("Rise");
    rise.set_channel("Root.translation", SINEW_VALUE_VEC3, {SinewKey{{0, {0}}}, SinewKey{{1, {0, 2}}}});
    sinew::Player player(hero);
    player.play(0, rise.to_clip(hero), sinew::Play(SINEW_REPEAT_ONCE));
    player.update(3);
    player.evaluate(frame);
    AT(frame.joint(hero.find_joint("Root")), 0, 2, 0);

    // A captured pose holds, and a mirrored clip with a range follows it inertially.
    std::vector<SinewTransform> pose(hero.info().joints);
    frame.copy_pose(pose);
    pose[0].translation.y = 4;
    player.reserve();
    player.play_pose(0, pose, sinew::Play(SINEW_REPEAT_ONCE, 0));
    sinew::Clip attack = hero.find_clip("Attack");
    attack.add_range("Hit.R", 0.25, 0.75);
    EXPECT(attack.info().range_count == 1 && attack.range(0).end == 0.75f);
    player.play(0, attack, sinew::Play().inertial_over(2).mirrored());
    player.update(0.5);
    player.evaluate(frame);
    AT(frame.joint(hero.find_joint("Root")), 0, 4 * 27.0 / 32, 0);
    EXPECT(player.event(1).kind == SINEW_EVENT_RANGE_BEGIN);
    IS(player.event(1).marker, "Hit.L");

    try {
        hero.find_clip("Wlak");
    } catch (const sinew::Error& error) {
        EXPECT(error.status() == SINEW_ERROR_NOT_FOUND && strstr(error.what(), "Walk"));
        return 0;
    }
    return 1;
}
