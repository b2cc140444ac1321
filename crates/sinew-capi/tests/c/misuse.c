// Bad ids, short buffers, wrong handles, and structs of other versions.

#include "expect.h"

#define BAD_ID(call) FAILS(call, BAD_ID)

static SinewAsset *hero;
static SinewCharacter *player, *controller;
static SinewClip *clip;
static SinewFrame *frame;
static SinewCrowd *crowd;

static void ids(void) {
    void *out = calloc(1, 1024);
    BAD_ID(sinew_asset_joint(hero, 23, out, 1024));
    EXPECT(!strcmp(sinew_last_error(), "there is no joint 23: there are 23"));
    BAD_ID(sinew_asset_bone(hero, 65536, out));
    BAD_ID(sinew_asset_mesh(hero, SINEW_NONE, out, 1024));
    BAD_ID(sinew_asset_mesh_target(hero, 0, 0, out, 1024));
    BAD_ID(sinew_asset_material(hero, 99, out, 1024));
    BAD_ID(sinew_asset_texture(hero, 0, out, 1024));
    BAD_ID(sinew_asset_clip(hero, 8, out));
    BAD_ID(sinew_asset_create(&(SinewJoint){.name = "Own parent"}, 1, NULL, 0, out));
    BAD_ID(sinew_clip_bake(clip, 3, hero, 0));
    BAD_ID(sinew_frame_create(hero, 2, out));
    BAD_ID(sinew_frame_joint(frame, 65536, out));
    BAD_ID(sinew_frame_outcome(frame, 0, out));
    BAD_ID(sinew_player_play(player, 256, clip, NULL));
    BAD_ID(sinew_character_event(player, 0, out, 1024));
    BAD_ID(sinew_character_add_rotation(player, 23, NULL));
    BAD_ID(sinew_character_add_ik(player, NULL, out));
    BAD_ID(sinew_character_set_goals(player, 0, NULL, 0));
    BAD_ID(sinew_character_fade_layer(controller, 2, 1, 0));
    BAD_ID(sinew_controller_set_flag(controller, 1, true));
    BAD_ID(sinew_controller_trigger(controller, 2));
    BAD_ID(sinew_controller_set_float(controller, 1, 0));
    BAD_ID(sinew_controller_force(controller, 1, 2, 0));
    BAD_ID(sinew_controller_play_one_off(controller, 2, clip, NULL));
    BAD_ID(sinew_controller_end_one_off(controller, 64));
    BAD_ID(sinew_crowd_palette(crowd, 1, out));
    BAD_ID(sinew_crowd_morph_weights(crowd, SIZE_MAX, out));
    BAD_ID(sinew_crowd_socket(crowd, 0, 0, out));
    BAD_ID(sinew_shader(3, out));
    EXPECT(!memcmp(out, (char[1024]){0}, 1024));
    free(out);
}

static void nulls_beside_good_handles(void) {
    FAILS(sinew_asset_load("hero.sinew", NULL), NULL);
    FAILS(sinew_asset_info(hero, NULL, sizeof(SinewAssetInfo)), NULL);
    FAILS(sinew_player_play(player, 0, NULL, NULL), NULL);
    EXPECT(!strcmp(sinew_last_error(), "`clip` is null"));
    FAILS(sinew_player_add_layer(player, "Unheard of", NULL, NULL), NULL);
    FAILS(sinew_character_find_layer(player, "Unheard of", &(uint32_t){0}), NOT_FOUND);
    FAILS(sinew_character_restore(player, NULL, 9, NULL, 0), NULL);
    FAILS(sinew_character_save(player, NULL, 4096, &(size_t){0}), NULL);
    FAILS(sinew_crowd_update(crowd, (SinewCharacter *[]){player, NULL}, 2, 0), NULL);
    FAILS(sinew_crowd_update_parallel(crowd, &player, 1, 0, 1, NULL, NULL), NULL);
}

static void values_and_files(void) {
    SinewAsset *asset;
    SinewVertices *vertices;
    SinewSkinned skinned;
    SinewPalette palette;
    FAILS(sinew_asset_load("absent.sinew", &asset), IO);
    EXPECT(strstr(sinew_last_error(), "absent.sinew"));
    FAILS(sinew_asset_load("mannequin.toml", &asset), FORMAT);
    FAILS(sinew_asset_load_memory(NULL, 0, &asset), FORMAT);
    FAILS(sinew_asset_find_material(hero, "\xff", &(uint32_t){0}), INVALID);
    FAILS(sinew_asset_find_morph(hero, "Smile", &(uint32_t){0}), NOT_FOUND);
    FAILS(sinew_character_update(player, NAN), INVALID);
    FAILS(sinew_player_queue(controller, 0, clip, NULL), INVALID);
    FAILS(sinew_player_play_pose(player, 0, &(SinewTransform){0}, 1, NULL), INVALID);
    FAILS(sinew_frame_copy_pose(frame, &(SinewTransform){0}, 1), SHORT_BUFFER);
    FAILS(sinew_controller_set_flag(player, 0, true), INVALID);
    OK(sinew_vertices_create(&vertices));
    OK(sinew_frame_palette(frame, &palette));
    palette.count = 1;
    FAILS(sinew_vertices_skin(vertices, hero, 0, &palette, NULL, &skinned, sizeof skinned), SHORT_BUFFER);
    sinew_vertices_destroy(vertices);
}

static void other_versions(void) {
    struct {
        SinewAssetInfo info;
        uint32_t newer;
    } large = {.newer = 7};
    struct {
        uint32_t size, repeat;
    } *old = malloc(sizeof *old);
    SinewLayerInfo layer;
    EXPECT(sinew_version() == SINEW_VERSION);
    OK(sinew_asset_info(hero, &large.info, sizeof large));
    EXPECT(large.info.clips == 8 && large.newer == 0);
    OK(sinew_play_defaults((SinewPlay *)old, sizeof *old));
    old->repeat = SINEW_REPEAT_ONCE;
    OK(sinew_player_play(player, 0, clip, (SinewPlay *)old));
    OK(sinew_character_update(player, 100));
    OK(sinew_character_layer(player, 0, &layer, sizeof layer));
    EXPECT(layer.is_finished);
    FAILS(sinew_player_play(player, 0, clip, &(SinewPlay){0}), INVALID);
    FAILS(sinew_player_play(player, 0, clip, &(SinewPlay){.size = sizeof(SinewPlay) + 4}), INVALID);
    free(old);
}

int main(void) {
    OK(sinew_asset_load("hero.sinew", &hero));
    OK(sinew_asset_clip(hero, 0, &clip));
    OK(sinew_player_create(hero, &player));
    OK(sinew_controller_create(hero, "Mannequin", &controller));
    OK(sinew_frame_create(hero, SINEW_SKINNING_LINEAR, &frame));
    OK(sinew_crowd_create(hero, SINEW_SKINNING_LINEAR, &crowd));
    FAILS(sinew_frame_morph_weights(frame, &(SinewFloats){0}), INVALID);
    OK(sinew_character_evaluate(player, frame));
    OK(sinew_crowd_evaluate(crowd, &player, 1));
    ids();
    nulls_beside_good_handles();
    values_and_files();
    other_versions();
    sinew_asset_destroy(hero);
    sinew_clip_destroy(clip);
    sinew_character_destroy(player);
    sinew_character_destroy(controller);
    sinew_frame_destroy(frame);
    sinew_crowd_destroy(crowd);
    return 0;
}
