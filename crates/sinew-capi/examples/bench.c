// The workload `play` of `sinew bench`, through C, for a file with a skin: bench hero.sinew

#include <sinew.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { CHARACTERS = 1000, CALLS = 12, TURNS = 400 };

static void check(SinewStatus status) {
    if (status == SINEW_OK) return;
    fprintf(stderr, "error: %s\n", sinew_last_error());
    exit(1);
}

int main(int argc, char **argv) {
    static SinewCharacter *players[CHARACTERS];
    SinewAsset *hero;
    SinewClip *clip;
    SinewCrowd *crowd;
    check(sinew_asset_load(argc > 1 ? argv[1] : "sinew-demo/mannequin.sinew", &hero));
    check(sinew_asset_clip(hero, 0, &clip));
    check(sinew_crowd_create(hero, SINEW_SKINNING_LINEAR, &crowd));
    for (int i = 0; i < CHARACTERS; i++) {
        check(sinew_player_create(hero, &players[i]));
        check(sinew_player_play(players[i], 0, clip, NULL));
        check(sinew_player_seek(players[i], 0, i * 0.618));
    }

    double best = 1e30;
    for (int turn = 0; turn < TURNS; turn++) {
        clock_t start = clock();
        for (int call = 0; call < CALLS; call++) check(sinew_crowd_update(crowd, players, CHARACTERS, 1.0 / 60));
        double each = (double)(clock() - start) * 1e9 / CLOCKS_PER_SEC / CALLS / CHARACTERS;
        if (each < best) best = each;
    }
    printf("play: %.1f ns for each character\n", best);

    for (int i = 0; i < CHARACTERS; i++) sinew_character_destroy(players[i]);
    sinew_crowd_destroy(crowd);
    sinew_clip_destroy(clip);
    sinew_asset_destroy(hero);
    return 0;
}
