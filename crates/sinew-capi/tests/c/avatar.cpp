// A humanoid with a spring, a face and a library, through the wrapper.

#include <sinew.hpp>

#include "expect.h"

int main() {
    sinew::Asset avatar = sinew::Asset::load("avatar.sinew");
    const sinew::Asset part = sinew::Asset::load("avatar.sinew");
    avatar.add_pack(sinew::Asset::load("library.sinew"));
    avatar.add_room_for(part);
    EXPECT(avatar.fit(part).info().bones == avatar.info().bones);
    const SinewRigInfo rig = avatar.rig();
    EXPECT(rig.springs == 9 && rig.is_humanoid && rig.has_gaze && avatar.expression(0) == "happy");
    EXPECT(avatar.grip(SINEW_SIDE_RIGHT).joint == avatar.find_role("right-hand"));
    NEAR(avatar.rotation_to_face({1, 0, 0}).y, sqrt(0.5));

    EXPECT(rig.colliders == 4 && rig.constraints == 3 && avatar.spring(0).joint == avatar.find_joint("hair-0-0"));
    EXPECT(avatar.collider(1).joint == avatar.find_role("hips"));
    EXPECT(avatar.constraint(0).joint == avatar.find_joint("sleeve"));
    EXPECT(avatar.find_morph(sinew::to_string(avatar.morph(0).name).c_str()) == 0);
    const sinew::Clip borrowed = avatar.retarget(sinew::Asset::load("library.sinew").find_clip("A"));
    EXPECT(borrowed.info().ticks == avatar.find_clip("A").info().ticks);

    sinew::Player player(avatar);
    sinew::Frame frame(avatar, SINEW_SKINNING_LINEAR);
    const auto hair = [&] {
        player.evaluate(frame);
        return frame.joint(avatar.find_joint("hair-0-3")).rows[0][3];
    };
    const float straight = hair();
    player.set_place({{{1, 0, 0, 0.2f}, {0, 1, 0, 0}, {0, 0, 1, 0}}});
    player.update(0.05);
    EXPECT(fabs(hair() - straight) > 0.01);
    player.reset_springs();
    NEAR(hair(), straight);

    player.play(0, borrowed);
    player.play(0, avatar.find_clip("A"));
    player.set_expression("happy", 0.5f);
    player.set_gaze({1, 2, 3});
    player.evaluate(frame);
    NEAR(frame.morph_weights().data[0], 0.25);
    player.clear_expression("happy");
    player.clear_gaze();
    player.evaluate(frame);
    NEAR(frame.morph_weights().data[0], 0);
}
