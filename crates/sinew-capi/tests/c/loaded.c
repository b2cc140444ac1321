// The mannequin, which is 1.8 m tall, from files and from memory.

#include <pthread.h>

#include "expect.h"

static SinewAsset *hero;
static SinewFrame *frame;
static uint8_t bytes[1 << 22];

static size_t read_file(const char *path) {
    FILE *file = fopen(path, "rb");
    EXPECT(file);
    const size_t size = fread(bytes, 1, sizeof bytes, file);
    fclose(file);
    return size;
}

static SinewPalette palette_of(SinewCharacter *character) {
    SinewPalette palette;
    OK(sinew_character_evaluate(character, frame));
    OK(sinew_frame_palette(frame, &palette));
    return palette;
}

static uint32_t joint(const char *name) {
    uint32_t id;
    OK(sinew_asset_find_joint(hero, name, &id));
    return id;
}

static void meshes_skin_to_where_their_own_data_says(void) {
    SinewAssetInfo info;
    SinewCharacter *player;
    SinewClip *clip;
    SinewFrame *linear;
    SinewVertices *vertices;
    SinewPalette palette;
    SinewBounds bounds;
    OK(sinew_asset_info(hero, &info, sizeof info));
    EXPECT(info.joints == 23 && info.clips == 8 && info.controllers == 1 && info.meshes > 0);
    OK(sinew_asset_find_clip(hero, "Run", &clip));
    OK(sinew_clip_bounds(clip, hero, &bounds));
    OK(sinew_player_create(hero, &player));
    OK(sinew_player_play(player, 0, clip, NULL));
    OK(sinew_frame_create(hero, SINEW_SKINNING_LINEAR, &linear));
    OK(sinew_character_evaluate(player, linear));
    OK(sinew_frame_palette(linear, &palette));
    OK(sinew_vertices_create(&vertices));
    for (uint32_t i = 0; i < info.meshes; i++) {
        SinewMeshInfo mesh;
        SinewMaterialInfo material;
        SinewSkinned skinned;
        OK(sinew_asset_mesh(hero, i, &mesh, sizeof mesh));
        OK(sinew_asset_material(hero, mesh.material, &material, sizeof material));
        EXPECT(material.base_color[3] == 1 && material.normal_texture.texture == SINEW_NONE);
        OK(sinew_vertices_skin(vertices, hero, i, &palette, NULL, &skinned, sizeof skinned));
        EXPECT(mesh.corners == 3 && mesh.indices[mesh.index_count - 1] < skinned.vertex_count);
        for (size_t v = 0; v < mesh.vertex_count; v++) {
            const SinewInfluences4 rigid = {{(uint16_t)mesh.bone}, {1}}, own = mesh.influences4 ? mesh.influences4[v] : rigid;
            const float *at = &mesh.positions[v * 3];
            float y = 0;
            for (int k = 0; k < 4; k++) {
                const float *row = palette.matrices[own.bones[k]].rows[1];
                y += own.weights[k] * (row[0] * at[0] + row[1] * at[1] + row[2] * at[2] + row[3]);
            }
            NEAR(skinned.positions[v * 3 + 1], y);
            EXPECT(bounds.min.y <= y && y <= bounds.max.y);
        }
    }
    sinew_vertices_destroy(vertices);
    sinew_frame_destroy(linear);
    sinew_character_destroy(player);
    sinew_clip_destroy(clip);
}

static void a_bones_offset_undoes_its_joint_at_rest(void) {
    SinewBone bone;
    SinewJointInfo own;
    OK(sinew_asset_bone(hero, 3, &bone));
    OK(sinew_asset_joint(hero, bone.joint, &own, sizeof own));
    float y = bone.offset.rows[1][3];
    for (int i = 0; i < 3; i++) y += bone.offset.rows[1][i] * own.rest_in_model.rows[i][3];
    NEAR(y, 0);
    EXPECT(own.parent < bone.joint && own.rest_in_model.rows[1][3] > 0.5f);
}

static void bbmod_files_load_from_a_path_and_from_memory(void) {
    SinewAsset *whole, *bare;
    SinewAssetInfo info;
    SinewClip *walk;
    OK(sinew_asset_load("Hero.bbmod", &whole));
    OK(sinew_asset_load_memory(bytes, read_file("Hero.bbmod"), &bare));
    OK(sinew_asset_load_bbanim(bare, "Stroll", bytes, read_file("Hero_Walk.bbanim"), &walk));
    OK(sinew_asset_add_clip(bare, walk));
    OK(sinew_asset_add_pack(whole, bare));
    OK(sinew_asset_info(whole, &info, sizeof info));
    EXPECT(info.clips == 9);
    sinew_clip_destroy(walk);
    sinew_asset_destroy(bare);
    sinew_asset_destroy(whole);
}

static void a_controller_follows_its_inputs_and_rolls_back(SinewCharacter *own) {
    uint32_t speed, crouch, attack, stand, count;
    SinewState state;
    SinewStateEvent event;
    SinewDualQuat later[64];
    size_t size = 0;
    OK(sinew_controller_find_float(own, "speed", &speed));
    OK(sinew_controller_find_flag(own, "CROUCH", &crouch));
    OK(sinew_controller_find_trigger(own, "ATTACK", &attack));
    OK(sinew_controller_find_state(own, 0, "STAND", &stand));
    OK(sinew_character_update(own, 0.1));
    OK(sinew_controller_set_float(own, speed, 2));
    OK(sinew_controller_set_flag(own, crouch, true));
    OK(sinew_controller_trigger(own, attack));
    OK(sinew_character_update(own, 0.1));
    OK(sinew_controller_state(own, 0, &state));
    IS(state.name, "SNEAK");
    OK(sinew_controller_state_event_count(own, &count));
    OK(sinew_controller_state_event(own, count - 1, &event, sizeof event));
    EXPECT(event.kind == SINEW_STATE_ENTER && event.state.layer == 1);
    IS(event.state.name, "STRIKE");

    FAILS(sinew_character_save(own, NULL, 0, &size), SHORT_BUFFER);
    OK(sinew_character_save(own, bytes, size, &size));
    OK(sinew_character_update(own, 0.1));
    const SinewPalette palette = palette_of(own);
    memcpy(later, palette.dual_quats, palette.count * sizeof *later);
    OK(sinew_controller_force(own, 0, stand, 0));
    OK(sinew_character_update(own, 0.4));
    EXPECT(memcmp(later, palette_of(own).dual_quats, palette.count * sizeof *later));
    FAILS(sinew_character_restore(own, bytes, size - 1, NULL, 0), FORMAT);
    OK(sinew_character_restore(own, bytes, size, NULL, 0));
    OK(sinew_character_update(own, 0.1));
    EXPECT(!memcmp(later, palette_of(own).dual_quats, palette.count * sizeof *later));
}

static void a_one_off_ends_by_itself(SinewCharacter *own) {
    SinewClip *attack;
    SinewLayerInfo layer;
    OK(sinew_asset_find_clip(hero, "Attack", &attack));
    OK(sinew_controller_play_one_off(own, 0, attack, NULL));
    OK(sinew_character_update(own, 10));
    OK(sinew_character_layer(own, 0, &layer, sizeof layer));
    IS(layer.clip, "Idle");
    sinew_clip_destroy(attack);
}

static void a_replaced_clip_keeps_its_index(void) {
    SinewClip *clip;
    SinewClipInfo info;
    OK(sinew_asset_clip(hero, 1, &clip));
    OK(sinew_clip_add_marker(clip, "first", 0));
    OK(sinew_asset_add_clip(hero, clip));
    sinew_clip_destroy(clip);
    OK(sinew_asset_clip(hero, 1, &clip));
    OK(sinew_clip_info(clip, &info, sizeof info));
    IS(info.name, "Walk");
    sinew_clip_destroy(clip);
}

static void save_on_quitting(void) {
    SinewCharacter *player;
    OK(sinew_player_create(hero, &player));
    OK(sinew_character_save(player, bytes, sizeof bytes, &(size_t){0}));
    sinew_character_destroy(player);
    sinew_asset_destroy(hero);
}

static bool platform(void *height, const SinewVec3 *from, SinewVec3 *point, SinewVec3 *normal) {
    *point = (SinewVec3){from->x, *(float *)height, from->z};
    *normal = (SinewVec3){0, 1, 0};
    return true;
}

static void feet_go_to_the_ground(SinewCharacter *own) {
    const SinewLeg legs[] = {{joint("Thigh.L"), joint("Shin.L"), joint("Foot.L")},
                             {joint("Thigh.R"), joint("Shin.R"), joint("Foot.R")}};
    const SinewMatrix upstairs = {{{1, 0, 0, 0}, {0, 1, 0, 3}, {0, 0, 1, 0}}};
    float height = 3.1f;
    SinewMatrix before, after;
    palette_of(own);
    OK(sinew_frame_joint(frame, legs[0].ankle, &before));
    OK(sinew_character_set_feet(own, joint("Hips"), legs, 2, NULL, platform, &height));
    OK(sinew_character_place(own, &upstairs, false));
    for (int i = 0; i < 30; i++) OK(sinew_character_update(own, 0.02)), palette_of(own);
    OK(sinew_frame_joint(frame, legs[0].ankle, &after));
    NEAR(after.rows[1][3], before.rows[1][3] + 0.1);

    // Half way down to a lower platform, they roll back with the character.
    size_t size;
    OK(sinew_character_set_humanoid_feet(own, NULL, platform, &height));
    palette_of(own);
    height = 2.8f;
    OK(sinew_character_update(own, 0.02));
    palette_of(own);
    OK(sinew_character_save(own, bytes, sizeof bytes, &size));
    for (int pass = 0; pass < 2; pass++) {
        OK(sinew_character_update(own, 0.02));
        palette_of(own);
        OK(sinew_frame_joint(frame, legs[0].ankle, pass ? &after : &before));
        for (int i = 0; i < 30; i++) OK(sinew_character_update(own, 0.02)), palette_of(own);
        OK(sinew_character_restore(own, bytes, size, NULL, 0));
    }
    EXPECT(before.rows[1][3] > 0 && !memcmp(&before, &after, sizeof after));
}

typedef struct Task {
    pthread_t thread;
    SinewJob job;
    void *work;
    uint32_t part;
} Task;

static void *run_task(void *own) {
    const Task *task = own;
    task->job(task->work, task->part);
    return NULL;
}

static void on_threads(void *count, uint32_t parts, SinewJob job, void *work) {
    Task tasks[4];
    *(uint32_t *)count = parts;
    for (uint32_t i = 0; i < parts; i++) {
        tasks[i] = (Task){.job = job, .work = work, .part = i};
        EXPECT(!pthread_create(&tasks[i].thread, NULL, run_task, &tasks[i]));
    }
    for (uint32_t i = 0; i < parts; i++) pthread_join(tasks[i].thread, NULL);
}

static void a_crowd_gives_the_bits_of_frames(SinewCharacter *first) {
    enum { COUNT = 45 };
    SinewCharacter *all[COUNT];
    SinewCrowd *crowd;
    SinewDetail far;
    SinewPalette whole, own;
    SinewMatrix socket, hand;
    uint32_t id, parts;
    OK(sinew_crowd_create(hero, SINEW_SKINNING_DUAL_QUAT, &crowd));
    OK(sinew_crowd_add_socket(crowd, joint("Hand.R"), NULL, &id));
    OK(sinew_detail_defaults(&far, sizeof far));
    far.level = 2;
    for (int i = 0; i < COUNT; i++) {
        OK(sinew_character_clone(first, &all[i]));
        OK(sinew_controller_set_float(all[i], 0, i * 0.1f));
        OK(sinew_character_set_detail(all[i], i == 0 ? &far : NULL));
    }
    OK(sinew_crowd_update(crowd, all, COUNT, 0.1));
    OK(sinew_crowd_update_parallel(crowd, all, COUNT, 0.31, 4, on_threads, &parts));
    OK(sinew_crowd_palettes(crowd, &whole));
    EXPECT(parts == 3);
    for (size_t i = 0; i < COUNT; i++) {
        OK(sinew_crowd_palette(crowd, i, &own));
        EXPECT(own.dual_quats == whole.dual_quats + i * own.count && !own.matrices);
        EXPECT(!memcmp(own.dual_quats, palette_of(all[i]).dual_quats, own.count * sizeof(SinewDualQuat)));
        OK(sinew_crowd_socket(crowd, i, id, &socket));
        OK(sinew_frame_joint(frame, joint("Hand.R"), &hand));
        EXPECT(!memcmp(&socket, &hand, sizeof hand));
        sinew_character_destroy(all[i]);
    }
    FAILS(sinew_crowd_update_parallel(crowd, (SinewCharacter *[]){first, first}, 2, 0, 2, on_threads, &parts), INVALID);
    sinew_crowd_destroy(crowd);
}

int main(void) {
    void (*const cases[])(SinewCharacter *) = {a_controller_follows_its_inputs_and_rolls_back, feet_go_to_the_ground,
                                               a_crowd_gives_the_bits_of_frames, a_one_off_ends_by_itself};
    OK(sinew_asset_load("hero.sinew", &hero));
    OK(sinew_asset_save(hero, "copy.sinew"));
    sinew_asset_destroy(hero);
    OK(sinew_asset_load_memory(bytes, read_file("copy.sinew"), &hero));
    OK(sinew_asset_add_level(hero, 2, SINEW_SKINNING_DUAL_QUAT));
    OK(sinew_frame_create(hero, SINEW_SKINNING_DUAL_QUAT, &frame));
    meshes_skin_to_where_their_own_data_says();
    a_bones_offset_undoes_its_joint_at_rest();
    bbmod_files_load_from_a_path_and_from_memory();
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        SinewCharacter *controller;
        OK(sinew_controller_create(hero, NULL, &controller));
        cases[i](controller);
        sinew_character_destroy(controller);
    }
    sinew_frame_destroy(frame);
    a_replaced_clip_keeps_its_index();
    return atexit(save_on_quitting);
}
