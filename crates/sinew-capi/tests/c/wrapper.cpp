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
    all[7].restore(saved);
    IS(all[7].state(0).name, "STAND");

    sinew::Animation rise("Rise");
    rise.set_channel("Root.translation", SINEW_VALUE_VEC3, {SinewKey{{0, {0}}}, SinewKey{{1, {0, 2}}}});
    sinew::Player player(hero);
    player.play(0, rise.to_clip(hero), sinew::Play(SINEW_REPEAT_ONCE));
    player.update(3);
    player.evaluate(frame);
    AT(frame.joint(hero.find_joint("Root")), 0, 2, 0);

    try {
        hero.find_clip("Wlak");
    } catch (const sinew::Error& error) {
        EXPECT(error.status() == SINEW_ERROR_NOT_FOUND && strstr(error.what(), "Walk"));
        return 0;
    }
    return 1;
}
