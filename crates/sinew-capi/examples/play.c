// Walks the demo character, breaks into a run, and prints its pose: play mannequin.sinew
// `play_twin.rs` does the same in Rust, and prints the same bits.

#include <sinew.h>
#include <stdio.h>
#include <stdlib.h>

static void check(SinewStatus status) {
    if (status == SINEW_OK) return;
    fprintf(stderr, "error: %s\n", sinew_last_error());
    exit(1);
}

int main(int argc, char **argv) {
    SinewAsset *hero;
    SinewClip *walk, *run;
    SinewCharacter *player;
    SinewFrame *frame;
    SinewPlay how;
    uint32_t hand;
    check(sinew_asset_load(argc > 1 ? argv[1] : "sinew-demo/mannequin.sinew", &hero));
    check(sinew_asset_find_clip(hero, "Walk", &walk));
    check(sinew_asset_find_clip(hero, "Run", &run));
    check(sinew_asset_find_joint(hero, "Hand.R", &hand));
    check(sinew_player_create(hero, &player));
    check(sinew_frame_create(hero, SINEW_SKINNING_LINEAR, &frame));
    check(sinew_play_defaults(&how, sizeof how));
    how.fade = 0.3f;

    for (int step = 0; step < 20; step++) {
        SinewPalette palette;
        SinewMatrix at;
        check(sinew_player_change(player, 0, step < 10 ? walk : run, &how));
        check(sinew_character_update(player, 0.1));
        check(sinew_character_evaluate(player, frame));
        check(sinew_frame_joint(frame, hand, &at));
        check(sinew_frame_palette(frame, &palette));  // what a shader takes

        uint32_t hash = 0;
        const unsigned char *bytes = (const unsigned char *)palette.matrices;
        for (size_t i = 0; i < palette.count * sizeof(SinewMatrix); i++) hash = hash * 31 + bytes[i];
        printf("hand at %.3f %.3f %.3f, palette %08x\n", at.rows[0][3], at.rows[1][3], at.rows[2][3], (unsigned)hash);
    }

    sinew_frame_destroy(frame);
    sinew_character_destroy(player);
    sinew_clip_destroy(run);
    sinew_clip_destroy(walk);
    sinew_asset_destroy(hero);
    return 0;
}
