// Three joints along X, 1 m apart, with clips made in code.

#include "expect.h"

static SinewAsset *arm;
static SinewFrame *frame;
static const SinewQuat kQuarter = {0, 0, 0.70710678f, 0.70710678f};

static SinewMatrix joint_of(SinewCharacter *character, uint32_t joint) {
    SinewMatrix matrix;
    OK(sinew_character_evaluate(character, frame));
    OK(sinew_frame_joint(frame, joint, &matrix));
    return matrix;
}

// In 1 s, the root slides 2 m along Z and `Glow` rises to 4.
static SinewAnimation *slide(void) {
    SinewAnimation *animation;
    const SinewKey path[] = {{.at = {0, {0}}}, {.at = {1, {0, 0, 2}}}}, glow[] = {{.at = {0, {0}}}, {.at = {1, {4}}}};
    OK(sinew_animation_create("Slide", &animation));
    OK(sinew_animation_set_channel(animation, "Root.translation", SINEW_VALUE_VEC3, path, 2, SINEW_REPEAT_ONCE, 0));
    OK(sinew_animation_set_channel(animation, "Glow", SINEW_VALUE_FLOAT, glow, 2, SINEW_REPEAT_ONCE, 0));
    return animation;
}

static void keyframes(void) {
    SinewAnimation *animation = slide();
    SinewAnimator *animator;
    float value[3];
    bool finished;
    // Handles at thirds of the way, both at height 1, put the middle at 3/4.
    const SinewKey hill[] = {{{0, {0}}, SINEW_KEY_BEZIER, {0}, {{-1, {0}}, {1, {1}}}},
                             {{3, {0}}, SINEW_KEY_BEZIER, {0}, {{2, {1}}, {4, {0}}}}};
    OK(sinew_animation_set_channel(animation, "Hill", SINEW_VALUE_FLOAT, hill, 2, SINEW_REPEAT_PING_PONG, 0));
    OK(sinew_animation_sample(animation, "Hill", SINEW_VALUE_FLOAT, 4.5, value, 1));
    NEAR(value[0], 0.75);
    FAILS(sinew_animation_sample(animation, "Root.translation", SINEW_VALUE_VEC3, 0, value, 2), SHORT_BUFFER);
    OK(sinew_animation_set_duration(animation, 1));
    OK(sinew_animator_create((const SinewAnimation *[]){animation}, 1, &animator));
    sinew_animation_destroy(animation);
    OK(sinew_animator_play(animator, "Slide", NULL));
    OK(sinew_animator_update(animator, 1.25));
    OK(sinew_animator_change(animator, "Slide", NULL));
    OK(sinew_animator_value(animator, "Root.translation", SINEW_VALUE_VEC3, value, 3));
    NEAR(value[2], 0.5);
    OK(sinew_animator_is_finished(animator, &finished));
    EXPECT(!finished);
    sinew_animator_destroy(animator);
}

static void events_curves_and_root_motion(SinewCharacter *player, SinewClip *clip) {
    SinewEvent event;
    SinewMarker marker;
    SinewRootMotion motion;
    SinewLayerInfo layer;
    uint32_t count;
    uint64_t curve;
    float glow;
    OK(sinew_clip_add_marker(clip, "step", 0.5));
    OK(sinew_clip_marker(clip, 0, &marker));
    NEAR(marker.seconds, 0.5);
    OK(sinew_clip_extract_root_motion(clip, arm, 0, SINEW_ROOT_NO_YAW));
    OK(sinew_player_queue(player, 0, clip, NULL));
    OK(sinew_player_set_clip_speed(player, 0, 0.5f));
    OK(sinew_character_set_speed(player, 2));
    OK(sinew_character_update(player, 0.75));
    OK(sinew_character_event_count(player, &count));
    OK(sinew_character_event(player, 1, &event, sizeof event));
    EXPECT(count == 2 && event.kind == SINEW_EVENT_MARKER);
    IS(event.marker, "step");
    OK(sinew_character_root_motion(player, &motion));
    NEAR(motion.translation.z, 1.5);
    AT(joint_of(player, 2), 2, 0, 0);
    OK(sinew_character_set_paused(player, true));
    OK(sinew_character_update(player, 0.1));
    OK(sinew_character_find_curve(player, "Glow", &curve));
    OK(sinew_character_curve(player, curve, &glow));
    NEAR(glow, 3);
    OK(sinew_character_layer(player, 0, &layer, sizeof layer));
    IS(layer.clip, "Slide");
    NEAR(layer.seconds, 0.75);
}

static void layers(SinewCharacter *player, SinewClip *clip) {
    SinewLayer how;
    SinewPlay cut;
    uint32_t masked, added, count;
    OK(sinew_play_defaults(&cut, sizeof cut));
    cut.fade = 0, cut.start = 0.5f;
    OK(sinew_layer_defaults(&how, sizeof how));
    how.mask_weights = (float[]){0.5f, 0, 0}, how.mask_weight_count = 3;
    OK(sinew_player_add_layer(player, "Half", &how, &masked));
    OK(sinew_player_play(player, masked, clip, &cut));
    AT(joint_of(player, 0), 0, 0, 0.5);
    how.mode = SINEW_LAYER_ADDITIVE, how.mask_top = 0, how.reference = clip, how.reference_seconds = 0.25;
    OK(sinew_player_add_layer(player, "More", &how, &added));
    OK(sinew_player_play(player, added, clip, &cut));
    AT(joint_of(player, 0), 0, 0, 1);
    OK(sinew_player_stop(player, masked, 0));
    OK(sinew_character_fade_layer(player, added, 0.5f, 0));
    AT(joint_of(player, 0), 0, 0, 0.25);
    OK(sinew_character_layer_count(player, &count));
    OK(sinew_character_find_layer(player, "More", &masked));
    EXPECT(count == 3 && masked == 2);
}

static void overrides_and_sockets(SinewCharacter *player, SinewClip *clip) {
    const SinewTransform grip = {{1, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}};
    SinewTransform local;
    SinewMatrix socket;
    OK(sinew_character_override_rotation(player, 0, &kQuarter));
    OK(sinew_character_add_rotation(player, 1, &kQuarter));
    OK(sinew_character_override_scale(player, 1, &(SinewVec3){2, 2, 2}));
    OK(sinew_character_override_translation(player, 0, &(SinewVec3){0, 0, 5}));
    AT(joint_of(player, 2), -2, 1, 5);
    OK(sinew_frame_socket(frame, 2, &grip, &socket));
    AT(socket, -4, 1, 5);
    OK(sinew_frame_joint_in_parent(frame, 1, &local));
    NEAR(local.scale.y, 2);
    OK(sinew_clip_bake(clip, 1, arm, SINEW_SKINNING_LINEAR));
    FAILS(sinew_player_play(player, 0, clip, NULL), LEVEL);
    OK(sinew_character_override_rotation(player, 0, NULL));
    AT(joint_of(player, 2), 1, 2, 5);
    OK(sinew_character_clear_overrides(player));
    AT(joint_of(player, 2), 2, 0, 0);
}

static void solvers(SinewCharacter *player, SinewClip *clip) {
    const SinewGoal goal = {{0, 1.5f, 0}, 1, &(SinewVec3){-1, 0, 0}, NULL};
    SinewSolver how;
    SinewOutcome outcome;
    uint32_t id;
    OK(sinew_solver_defaults(&how, sizeof how));
    how.root = 0, how.middle = 1, how.tip = 2, how.tips = &how.tip, how.tip_count = 1, how.forward = (SinewVec3){1, 0, 0};
    how.shares = (SinewShare[]){{0, 0}, {1, 0}}, how.share_count = 2;
    for (how.kind = 0; how.kind < 4; how.kind++) {
        OK(sinew_character_add_ik(player, &how, &id));
        OK(sinew_character_set_goals(player, id, &goal, 1));
        const SinewMatrix tip = joint_of(player, 2);
        how.kind == SINEW_IK_LOOK_AT ? NEAR(tip.rows[1][0], 0.6) : AT(tip, 0, 1.5, 0);
        OK(sinew_frame_outcome(frame, id, &outcome));
        EXPECT(id == how.kind && outcome.solved && outcome.reached);
        OK(sinew_character_set_goals(player, id, NULL, 0));
    }
    how.kind = SINEW_IK_CHAIN, how.limits = &(SinewLimit){.joint = 1, .kind = SINEW_LIMIT_FIXED}, how.limit_count = 1;
    OK(sinew_character_add_ik(player, &how, &id));
    OK(sinew_character_set_goals(player, id, &goal, 1));
    AT(joint_of(player, 2), 0, 2, 0);
}

// The frame outlives the clip and the player that it borrows from.
static void level_2(SinewCharacter *player, SinewClip *clip) {
    SinewCharacter *other;
    SinewPalette first, again;
    SinewClipInfo info;
    OK(sinew_clip_bake(clip, 2, arm, SINEW_SKINNING_LINEAR));
    OK(sinew_clip_info(clip, &info, sizeof info));
    EXPECT(info.level == 2 && info.duration == 1);
    OK(sinew_character_clone(player, &other));
    OK(sinew_player_play(other, 0, clip, NULL));
    joint_of(other, 0);
    OK(sinew_frame_palette(frame, &first));
    OK(sinew_player_seek(other, 0, 0.5));
    joint_of(other, 0);
    OK(sinew_frame_palette(frame, &again));
    EXPECT(again.matrices == first.matrices + 15 * 3);
    sinew_character_destroy(other);
}

int main(void) {
    const SinewTransform origin = {{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}}, along = {{1, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}};
    const SinewJoint joints[] = {{"Root", SINEW_NONE, origin}, {"Elbow", 0, along}, {"Hand", 1, along}};
    void (*const cases[])(SinewCharacter *, SinewClip *) = {events_curves_and_root_motion, layers, overrides_and_sockets,
                                                            solvers, level_2};
    SinewAnimation *animation = slide();
    SinewPalette palette;
    keyframes();
    OK(sinew_asset_create(joints, 3, NULL, 0, &arm));
    OK(sinew_frame_create(arm, SINEW_SKINNING_LINEAR, &frame));
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        SinewCharacter *player;
        SinewClip *clip;
        OK(sinew_clip_create(animation, arm, &clip));
        OK(sinew_asset_add_clip(arm, clip));
        OK(sinew_player_create(arm, &player));
        cases[i](player, clip);
        sinew_character_destroy(player);
        sinew_clip_destroy(clip);
    }
    sinew_asset_destroy(arm);
    sinew_animation_destroy(animation);
    OK(sinew_frame_palette(frame, &palette));
    AT(palette.matrices[2], 0, 0, 1);
    sinew_frame_destroy(frame);
    return 0;
}
