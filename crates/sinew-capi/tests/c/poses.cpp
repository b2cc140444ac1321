// The single steps on poses, plans, callbacks and stages.

#include "arm.hpp"

static const sinew::Asset arm = make_arm();
static const sinew::Clip sliding = slide().to_clip(arm);
static sinew::Frame frame(arm, SINEW_SKINNING_LINEAR);

static SinewMatrix hand_of(sinew::Character& character) {
    character.evaluate(frame);
    return frame.joint(HAND);
}

static void single_steps() {
    sinew::Pose pose(arm), other(arm), rest(arm);
    sinew::ModelPose model(arm), copy(arm);
    other.sample(sliding, 0.5);
    other.set_joint(HAND, at(3, 0, 0));
    sinew::Mask mask(arm, true);
    mask.set_joint(HAND, 0);
    pose.blend(other, 0.5f, &mask);
    IS_VEC(pose.joint(HAND).translation, 1, 0, 0);
    pose.add(other, rest, 1);
    pose.to_model(model);
    AT(model.joint(HAND), 4, 0, 1.5);
    THROWS(pose.blend(pose, 1), INVALID);
    THROWS(pose.add(other, pose, 1), INVALID);
    THROWS(pose.joint(3), BAD_ID);

    sinew::PaletteBuffer buffer(arm, SINEW_SKINNING_DUAL_QUAT);
    buffer.compute(model);
    AT(sinew::bone_matrix(buffer.palette(), HAND), 2, 0, 1.5);

    copy.copy_from(model);
    copy.set_joint(ELBOW, moved(0, 1, 1.5));
    copy.to_parent(other);
    IS_VEC(other.joint(HAND).translation, 4, -1, 0);
    std::vector<SinewTransform> joints(3);
    pose.copy_from(other);
    pose.copy_joints(joints);
    pose.reset();
    IS_VEC(pose.joint(HAND).translation, 1, 0, 0);
    pose.set_joints(joints);
    IS_VEC(pose.joint(HAND).translation, 4, -1, 0);

    sinew::Clip baked = sliding.clone();
    arm.bake(baked, 1, SINEW_SKINNING_LINEAR);
    THROWS(pose.sample(baked, 0), LEVEL);
    model.sample(baked, 0.25, pose);
    AT(model.joint(HAND), 2, 0, 0.5);

    sinew::Mask feathered(arm);
    feathered.set_subtree(ELBOW, 1, 1);
    EXPECT(feathered.weight(ROOT) == 0 && feathered.weight(ELBOW) == 0.5f && feathered.weight(HAND) == 1);
}

static void layers_of_own_masks_and_poses() {
    sinew::Pose reference(arm);
    reference.set_joint(ROOT, at(0, 0, -1));
    sinew::Mask half(arm);
    half.set_joint(ROOT, 0.5f);
    sinew::Layer layer;
    layer.mode = SINEW_LAYER_ADDITIVE;
    layer.mask = half.get();
    layer.reference_pose = reference.get();
    sinew::Player player(arm);
    player.play(player.add_layer("Lean", layer), sliding, sinew::Play(SINEW_REPEAT_ONCE, 0));
    player.update(1);
    AT(hand_of(player), 2, 0, 1.5);
}

static void plans() {
    std::vector<sinew::Player> players;
    players.emplace_back(arm);
    sinew::Player& player = players[0];
    sinew::Pose raised(arm);
    raised.set_joint(ROOT, at(0, 4, 0));
    const uint32_t layer = player.define_plan_layer();
    THROWS(player.plan_clip(sliding, 0), INVALID);
    player.start_plan();
    player.plan_clip(sliding, 1, 0.75f);
    player.plan_pose(raised, 0.25f);
    THROWS(player.plan_pose(raised, 2), INVALID);
    THROWS(player.plan_layer(1, 1), BAD_ID);
    AT(hand_of(player), 2, 1, 1.5);
    EXPECT(!player.info().shows_only_its_clips);

    player.play(0, sliding);
    player.update(0.5);
    player.start_plan();
    player.plan_playback();
    player.plan_layer(layer, 0.5f);
    player.plan_pose(raised);
    AT(hand_of(player), 2, 2, 0.5);
    sinew::Crowd crowd(arm, SINEW_SKINNING_LINEAR);
    const uint32_t socket = crowd.add_socket(HAND, at(0, 0, 0));
    crowd.evaluate(players);
    AT(crowd.socket(0, socket), 2, 2, 0.5);
    player.stop_plan();
    AT(hand_of(player), 2, 0, 1);
    crowd.evaluate(players);
    AT(crowd.socket(0, socket), 2, 0, 1);
}

static sinew::Solver two_bones() {
    sinew::Solver solver;
    solver.kind = SINEW_IK_TWO_BONE;
    solver.root = ROOT;
    solver.middle = ELBOW;
    solver.tip = HAND;
    return solver;
}

static void solving_with_no_character() {
    sinew::Ik ik(arm, two_bones());
    sinew::Pose pose(arm);
    sinew::ModelPose model(arm);
    const sinew::Goal far({0, 5, 0});
    NEAR(ik.solve_pose(pose, model, &far).distance, 3);
    AT(model.joint(HAND), 0, 2, 0);
    pose.adjust(model, [](void* user, SinewIkBody* body) {
        const sinew::Goal goal({1, 1, 0});
        return sinew::status_of([&] { EXPECT(static_cast<sinew::Ik*>(user)->solve(sinew::IkBody(body), &goal).reached); });
    }, &ik);
    AT(model.joint(HAND), 1, 1, 0);

    std::vector<SinewVec3> rope = {{0, 0, 0}, {1, 0, 0}, {2, 0, 0}};
    NEAR(sinew::reach(rope, far).distance, 3);
    IS_VEC(rope[1], 0, 1, 0);

    // The barrel shoots along Z from 2 m out, so it is on a line through (0, 0, 4) after a turn of 60°.
    sinew::Solver aim = two_bones();
    aim.kind = SINEW_IK_AIM;
    aim.middle = ROOT;
    const sinew::Goal target({0, 0, 4});
    pose.reset();
    EXPECT(sinew::Ik(arm, aim).solve_pose(pose, model, &target).reached);
    AT(model.joint(HAND), 1.732051, 0, 1);
}

static SinewStatus bend(void*, SinewIkBody* lent) {
    return sinew::status_of([&] {
        sinew::IkBody body(lent);
        NEAR(body.elapsed(), 0.5);
        sinew::Pose before(arm);
        body.to_pose(before);
        body.set_joint(HAND, at(5, 0, 0));
        AT(body.joint(HAND), 6, 0, 1);
        body.set_pose(before);
        NEAR(body.joint_in_parent(HAND).translation.x, 1);
        body.turn(ELBOW, kQuarter);
    });
}

static void callbacks() {
    std::vector<sinew::Player> players;
    players.emplace_back(arm);
    players.emplace_back(arm);
    sinew::Player& player = players[0];
    player.play(0, sliding);
    player.update(0.5);
    player.evaluate_with(frame, bend);
    AT(frame.joint(HAND), 1, 1, 1);
    AT(frame.animated_in_model(HAND), 2, 0, 1);
    NEAR(frame.animated(ELBOW).rotation.w, 1);
    sinew::Pose shown(arm);
    frame.to_pose(shown);
    NEAR(shown.joint(ELBOW).rotation.z, kQuarter.z);
    THROWS(players[1].evaluate_with(frame, [](void*, SinewIkBody*) -> SinewStatus { return 77; }), INVALID);
    EXPECT(strstr(sinew_last_error(), "77"));

    sinew::Crowd crowd(arm, SINEW_SKINNING_LINEAR);
    crowd.evaluate_with(players, [](void*, size_t index, SinewIkBody* body) {
        return sinew::status_of([&] { sinew::IkBody(body).set_joint(ROOT, at(0, 1.0f + index, 0)); });
    });
    AT(crowd.palette(0).matrices[HAND], 0, 1, 0);
    AT(crowd.palette(1).matrices[HAND], 0, 2, 0);

    player.override_translation(HAND, {3, 0, 0});
    player.override_scale(ROOT, {2, 2, 2});
    player.clear_override(ROOT);
    player.evaluate_with(frame);
    AT(frame.joint(HAND), 4, 0, 1);
}

// The root is lifted above the ground, and sinks at 1 m/s.
struct Hover {
    float lift, ground;
};

static sinew::Stage hover(const Hover& first) {
    sinew::Stage stage([](void*, const void* state, SinewIkBody* body) {
        const Hover& own = *static_cast<const Hover*>(state);
        return sinew::status_of([&] { sinew::IkBody(body).set_joint(ROOT, at(0, own.lift + own.ground, 0)); });
    });
    stage.advance = [](void*, void* state, double seconds) { static_cast<Hover*>(state)->lift -= seconds; };
    stage.sense = [](void*, void* state, const SinewIkBody*, SinewWorld* lent) {
        return sinew::status_of([&] {
            sinew::World world(lent);
            SinewVec3 point, normal;
            IS_VEC(world.stride_velocity(), 0, 0, 0);
            if (!world.ground_below({0, 9, 0}, point, normal)) return;
            static_cast<Hover*>(state)->ground = point.y - world.place().rows[1][3];
        });
    };
    stage.state = &first;
    stage.state_size = sizeof first;
    return stage;
}

static void stages() {
    sinew::Player player(arm);
    const Hover first = {3, 0};
    const uint32_t id = player.add_stage(hover(first));
    player.update(1);
    AT(hand_of(player), 2, 2, 0);
    float height = 5;
    player.set_ground(level_ground, &height);
    player.set_place(moved(0, 1, 0));
    AT(hand_of(player), 2, 6, 0);

    std::vector<uint8_t> saved;
    player.save(saved);
    sinew::Player twin = player.clone();
    player.stage_state<Hover>(id).lift = 0;
    AT(hand_of(player), 2, 4, 0);
    AT(hand_of(twin), 2, 6, 0);
    player.restore(saved);
    EXPECT(player.stage_state<Hover>(id).lift == 2);

    // One that is added later but runs first is overwritten, and one that runs last is not.
    sinew::Stage to_floor([](void*, const void*, SinewIkBody* body) {
        return sinew::status_of([&] { sinew::IkBody(body).set_joint(ROOT, at(0, 0, 0)); });
    });
    to_floor.order = SINEW_STAGE_FIRST;
    player.add_stage(to_floor);
    AT(hand_of(player), 2, 6, 0);
    to_floor.order = SINEW_STAGE_AFTER_IK;
    player.add_stage(to_floor);
    AT(hand_of(player), 2, 0, 0);
    while (sinew::status_of([&] { player.add_stage(to_floor); }) == SINEW_OK) {}
    EXPECT(strstr(sinew_last_error(), "limit") && player.stage_state<Hover>(id).lift == 2);
    player.clear_stages();
    THROWS(player.stage_state<Hover>(id), BAD_ID);
    THROWS(player.add_stage(sinew::Stage(nullptr)), NULL);
}

static void nodes() {
    // The scene has a node of its own between the root and the elbow.
    std::vector<SinewJoint> scene = {{"Root", SINEW_NONE, at(0, 0, 0)}, {"Pivot", 0, at(0.25f, 0, 0)}, {"Elbow", 1, at(0.75f, 0, 0)}};
    THROWS(sinew::Links(arm, scene).verify(), INVALID);
    scene.push_back({"Hand", 2, at(1, 0, 0)});
    const sinew::Links links(arm, scene);
    links.verify();
    EXPECT(links.count() == 3 && links.link(1).joint == ELBOW && links.link(1).node == 2);
    sinew::Player player(arm);
    player.override_translation(ELBOW, {2, 0, 0});
    player.evaluate(frame);
    IS_VEC(links.transform(1, frame).translation, 1.75, 0, 0);
    scene[0].parent = 3;
    THROWS(sinew::Links(arm, scene).count(), BAD_ID);
}

int main() {
    single_steps();
    layers_of_own_masks_and_poses();
    plans();
    solving_with_no_character();
    callbacks();
    stages();
    nodes();
}
