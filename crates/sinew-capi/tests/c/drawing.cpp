#include <sinew.hpp>

#include "expect.h"

int main() {
    const sinew::Asset hatted = sinew::Asset::load("hatted.sinew");
    const sinew::Clip don = hatted.find_clip("Don");
    EXPECT(!hatted.mesh(0).is_hidden_at_rest && hatted.mesh(1).is_hidden_at_rest);
    EXPECT(don.info().loop_start == 0.25f);

    std::vector<sinew::Player> players;
    for (int i = 0; i < 2; i++) players.push_back(sinew::Player(hatted));
    players[1].play(0, don, sinew::Play(SINEW_REPEAT_ONCE, 0));
    sinew::Crowd crowd(hatted, SINEW_SKINNING_LINEAR);
    crowd.update(players, 1.5);
    sinew::Frame frame(hatted, SINEW_SKINNING_LINEAR);
    sinew::Vertices vertices;
    for (size_t i = 0; i < 2; i++) {
        players[i].evaluate(frame);
        EXPECT(frame.is_visible(0) && frame.is_visible(1) == (i == 1));
        EXPECT(crowd.is_visible(i, 0) && crowd.is_visible(i, 1) == (i == 1));
        NEAR(vertices.skin(hatted, 1, frame).positions[1], 2);
        NEAR(crowd.skin(i, hatted, 1, vertices).positions[1], 2);
    }
    const SinewBounds box = sinew::BoneBounds(hatted).around(frame.palette());
    const SinewBounds turned = sinew::transformed(box, {{{0, -1, 0, 5}, {1, 0, 0, 0}, {0, 0, 1, 0}}});
    NEAR(box.max.y, 2), NEAR(turned.min.x, 3), NEAR(turned.max.x, 5);
    EXPECT(hatted.mesh(0).joint == SINEW_NONE);

    std::vector<uint8_t> bytes;
    hatted.save_memory(bytes);
    sinew::Asset bare = sinew::Asset::load_memory(bytes.data(), bytes.size());
    EXPECT(bare.info().meshes == 2 && bare.has_meshes_of(hatted));
    bare.drop_meshes();
    EXPECT(bare.info().meshes == 0 && bare.poses_like(hatted));

    bool visible;
    FAILS(sinew_frame_is_visible(frame.get(), 2, &visible), BAD_ID);
    FAILS(sinew_crowd_is_visible(crowd.get(), 2, 0, &visible), BAD_ID);

    const sinew::Asset hero = sinew::Asset::load("hero.sinew");
    EXPECT(!hero.poses_like(hatted) && !hero.has_meshes_of(hatted));
    SinewSkinned skinned;
    FAILS(sinew_crowd_skin(crowd.get(), 0, hero.get(), 0, vertices.get(), &skinned, sizeof skinned), INVALID);
    sinew::Player(hero).evaluate(frame);
    FAILS(sinew_frame_skin(frame.get(), hatted.get(), 0, vertices.get(), &skinned, sizeof skinned), INVALID);
    const std::vector<SinewMatrix> matrices(hero.info().bones + 1);
    const SinewPalette longer = {matrices.data(), nullptr, matrices.size()};
    FAILS(sinew_vertices_skin(vertices.get(), hero.get(), 0, &longer, nullptr, &skinned, sizeof skinned), INVALID);
}
