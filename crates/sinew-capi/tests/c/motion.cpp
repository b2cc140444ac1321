// Matching, warping, feet, aiming and a ragdoll, through the wrapper.

#include "arm.hpp"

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
    const SinewQuery query = player.query();
    EXPECT(query.database == 0 && query.features.path[2].position.z == player.paths().wanted[2].position.z);
    steering.velocity.x = NAN;
    FAILS(sinew_character_steer(player.get(), &ORIGIN, &steering), INVALID);
}

static void search(const sinew::Asset& hero) {
    const uint32_t moves = hero.find_database("Moves");
    const uint64_t crouch = hero.tags({"crouch"});
    EXPECT(hero.info().databases == 1 && hero.database(moves).spans == 2);
    EXPECT(hero.database(moves, crouch).top_speed < hero.database(moves).top_speed);
    IS(hero.database_span(moves, 1).clip, "Sneak");
    EXPECT(hero.database_span(moves, 1).tag_count == 1 && hero.database_tag(moves, 1, 0) == "crouch");

    // The search finds the least cost of any frame.
    const std::vector<SinewMatch> frames = hero.database_frames(moves, crouch);
    SinewFeatures query = frames.at(5).features;
    query.feet[0].x += 0.05f;
    std::vector<float> wanted(SINEW_FEATURE_COUNT), numbers(SINEW_FEATURE_COUNT);
    hero.database_normalize(moves, query, wanted);
    float least = INFINITY;
    for (const SinewMatch& frame : frames) {
        hero.database_normalize(moves, frame.features, numbers);
        float cost = 0;
        for (size_t i = 0; i < numbers.size(); i++) cost += (numbers[i] - wanted[i]) * (numbers[i] - wanted[i]);
        least = fmin(least, cost);
    }
    const SinewMatch found = hero.database_search(moves, crouch, query, INFINITY);
    IS(found.clip, "Sneak");
    NEAR(found.cost / least, 1);
    EXPECT(hero.database_search(moves, crouch, query, least / 2).cost == INFINITY);
    query.hips_velocity.x = NAN;
    THROWS(hero.database_search(moves, crouch, query, 1), INVALID);
}

static void stand(const sinew::Asset& hero) {
    static float height = 0.1f;
    const uint32_t foot = hero.find_role("left-foot");
    const float on_step = hero.joint(foot).rest_in_model.rows[1][3] + height;
    sinew::Player player(hero);
    sinew::Frame frame(hero, SINEW_SKINNING_LINEAR);
    THROWS(player.reset_feet(), INVALID);
    player.set_humanoid_feet(level_ground, &height);
    sinew::Feet feet = sinew::Feet::humanoid(hero);
    sinew::Pose pose(hero);
    sinew::ModelPose model(hero);
    EXPECT(!player.is_planted(0) && !feet.is_planted(0));
    const auto step = [&] {
        player.update(0.02);
        player.evaluate(frame);
        pose.reset();
        pose.adjust(model, [](void* user, SinewIkBody* body) {
            sinew::Feet& own = *static_cast<sinew::Feet*>(user);
            return sinew::status_of([&] { own.place(sinew::IkBody(body), ORIGIN, false, 0.02, level_ground, &height); });
        }, &feet);
    };
    for (int i = 0; i < 30; i++) step();
    EXPECT(player.is_planted(0) && feet.is_planted(0));
    NEAR(frame.joint(foot).rows[1][3], on_step);
    NEAR(model.joint(foot).rows[1][3], on_step);

    height -= 0.2f;
    player.reset_feet();
    feet.reset();
    step();
    NEAR(frame.joint(foot).rows[1][3], on_step - 0.2);
    NEAR(model.joint(foot).rows[1][3], on_step - 0.2);
}

// The avatar's left arm is in two pieces, so a leg stands in for it. In reach or not, it points at the weapon.
static void aim(const sinew::Asset& hero) {
    sinew::Player player(hero);
    sinew::Frame frame(hero, SINEW_SKINNING_LINEAR);
    const SinewSocket grip = hero.grip(SINEW_SIDE_RIGHT);
    const SinewSupport support = {
        hero.find_role("left-upper-leg"), hero.find_role("left-lower-leg"), hero.find_role("left-foot"), {0, 0, 0}};
    player.set_goal(player.add_supported_aim(SINEW_SIDE_RIGHT, nullptr, support), sinew::Goal({-5, 1.5f, 5}));
    player.evaluate(frame);
    const SinewMatrix weapon = frame.socket(grip.joint, grip.offset);
    const SinewMatrix start = frame.joint(support.shoulder), end = frame.joint(support.wrist);
    const auto share = [&](int axis) {
        return (end.rows[axis][3] - start.rows[axis][3]) / (weapon.rows[axis][3] - start.rows[axis][3]);
    };
    EXPECT(share(1) > 0.1);
    NEAR(share(0), share(1));
}

static void warp(const sinew::Asset& hero) {
    sinew::Player player(hero);
    player.play(0, hero.find_clip("Vault"), sinew::Play(SINEW_REPEAT_ONCE));
    player.warp_to("Leap", ORIGIN, {1, 2, 3});
    EXPECT(player.info().is_warping);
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
    NEAR(player.info().stride_velocity.z, 1.5);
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
    EXPECT(player.info().is_limp && hero.rig().bodies == 4);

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
    search(hero);
    stand(hero);
    aim(sinew::Asset::load("avatar.sinew"));
    warp(hero);
    fall(hero);
}
