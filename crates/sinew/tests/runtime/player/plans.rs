use sinew::crowd::{Character, Crowd};
use sinew::plan::{Layer, Plan, Sample};
use sinew::pose::Pose;
use sinew::{Buffers, Play, Player, Skinning, Time};

use crate::fixtures::*;
use crate::random::Random;

const HALF: Time = Time::from_ticks(Time::SECOND.ticks() / 2);

#[test]
fn a_games_plan_blends_its_samples_and_layers() {
    let (skeleton, [root]) = chain::<1>();
    let [a, b] = [slide("A", &skeleton, 0.0, 4.0), slide("B", &skeleton, 10.0, 10.0)];
    let player = player_of([a.clone()]);
    let lean = Layer::new("Lean").additive(Pose::new(&skeleton));
    let mut plan = Plan::new();
    plan.add(Sample::clip(&a, HALF).weight(0.75)).unwrap();
    plan.add(Sample::clip(&b, HALF).weight(0.25)).unwrap();
    plan.add_layer(&lean, 0.5).and_then(|()| plan.add(Sample::clip(&b, HALF))).unwrap();
    let mut buffers = Buffers::new(player.asset(), Skinning::Linear);
    let frame = player.evaluate_plan(&plan, &mut buffers).unwrap();
    assert_close(frame.joint(root).translation().x, 1.5 + 2.5 + 5.0, 1e-4);
}

#[test]
fn a_players_plan_lists_what_plays() {
    let (skeleton, _) = chain::<1>();
    let mut player = player_of(["A", "B"].map(|name| slide(name, &skeleton, 0.0, 1.0)));
    player
        .play("A", Play::looping())
        .and_then(|()| player.play("B", Play::once().fade(2.0)))
        .unwrap();
    player.advance(HALF).unwrap();
    let mut plan = Plan::new();
    player.write_plan(&mut plan);
    let samples = plan.samples().filter_map(Sample::as_clip);
    let samples: Vec<_> = samples.map(|(clip, time, weight)| (clip.name(), time, weight)).collect();
    assert_eq!(samples, [("A", HALF, 0.75), ("B", HALF, 0.25)]);
}

#[test]
fn a_plan_for_another_skeleton_is_refused() {
    let player = player_of([slide("A", &chain::<1>().0, 0.0, 1.0)]);
    let foreign = slide("B", &chain::<2>().0, 0.0, 1.0);
    let mut plan = Plan::new();
    assert_refused(plan.add(Sample::clip(&foreign, HALF).weight(f32::NAN)), "weight");
    plan.add(Sample::clip(&foreign, HALF)).unwrap();
    let mut buffers = Buffers::new(player.asset(), Skinning::Linear);
    assert_refused(player.evaluate_plan(&plan, &mut buffers), "skeleton");
}

/// Shows two clips by a weight of its own.
struct Tree(Player, f32);

impl Character for Tree {
    fn advance(&mut self, step: Time) -> sinew::Result<()> {
        self.0.advance(step)
    }

    fn player(&self) -> &Player {
        &self.0
    }

    fn write_plan<'a>(&'a self, plan: &mut Plan<'a>) -> sinew::Result<()> {
        let clips = self.0.asset().clips();
        plan.add(Sample::clip(&clips[0], HALF).weight(self.1))?;
        plan.add(Sample::clip(&clips[1], HALF).weight(1.0 - self.1))
    }
}

#[test]
fn a_crowd_shows_its_characters_own_plans() {
    let asset = Random(3).asset(20, false, false);
    let mut trees: Vec<_> =
        (0..20).map(|index| Tree(Player::new(&asset), index as f32 / 19.0)).collect();
    let mut crowd = Crowd::new(&asset, Skinning::Linear);
    let mut buffers = Buffers::new(&asset, Skinning::Linear);
    crowd.evaluate(&mut trees).unwrap();
    for (index, tree) in trees.iter().enumerate() {
        let mut plan = Plan::new();
        tree.write_plan(&mut plan).unwrap();
        assert_eq!(
            crowd.palette(index),
            tree.0.evaluate_plan(&plan, &mut buffers).unwrap().palette()
        );
    }
    assert_ne!(crowd.palette(0), crowd.palette(19));
}
