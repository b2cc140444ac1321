//! `--ik`: chains that reach for points.

use std::path::Path;

use anyhow::{Context, Result, bail};
use serde::Serialize;
use sinew::glam::Vec3;
use sinew::ik::{Chain, Goal};
use sinew::player::IkId;
use sinew::{Frame, JointId, Player, Skeleton};

use crate::numbers;

#[derive(clap::Args)]
pub struct Targets {
    /// Bend the joints from ROOT to TIP to reach a point in model space; may be repeated
    #[arg(long, value_name = "ROOT:TIP=X,Y,Z", value_parser = target)]
    ik: Vec<Target>,
}

#[derive(Clone)]
struct Target {
    /// `ROOT:TIP`. Names may hold colons, so only a skeleton can tell where to split it.
    joints: String,
    point: Vec3,
}

/// The targets, with their chains on one skeleton.
pub struct Reaches<'a>(Vec<Reach<'a>>);

struct Reach<'a> {
    root: &'a str,
    tip: &'a str,
    chain: Chain,
    goal: Goal,
    /// The file and the option, for an error.
    origin: String,
}

/// How one chain fared.
#[derive(Serialize)]
pub struct Report<'a> {
    pub root: &'a str,
    pub tip: &'a str,
    pub reached: bool,
    /// In metres.
    pub distance: f32,
}

impl Targets {
    pub fn points(&self) -> impl Iterator<Item = Vec3> {
        self.ik.iter().map(|target| target.point)
    }

    pub fn resolve<'a>(&self, skeleton: &'a Skeleton, file: &Path) -> Result<Reaches<'a>> {
        let reach = |target: &Target| {
            let origin = format!("{}: --ik {}", file.display(), target.joints);
            let [root, tip] = ends(skeleton, &target.joints).context(origin.clone())?;
            let chain = Chain::new(skeleton, root, tip).context(origin.clone())?;
            let (root, tip) = (skeleton.name(root), skeleton.name(tip));
            Ok(Reach { root, tip, chain, goal: Goal::at(target.point), origin })
        };
        self.ik.iter().map(reach).collect::<Result<_>>().map(Reaches)
    }
}

impl<'a> Reaches<'a> {
    /// Gives a player every chain with its goal, in order.
    pub fn attach(&self, player: &mut Player) -> Result<Vec<IkId>> {
        let attach = |reach: &Reach<'_>| {
            let solver = player.add_ik(reach.chain.clone());
            let solver = solver.and_then(|id| player.set_goal(id, reach.goal).map(|()| id));
            solver.with_context(|| reach.origin.clone())
        };
        self.0.iter().map(attach).collect()
    }

    /// `solvers` is from [`attach`](Self::attach), for the player that made the frame.
    pub fn report(&self, solvers: &[IkId], frame: &Frame<'_>) -> Vec<Report<'a>> {
        let reports = self.0.iter().zip(solvers).filter_map(|(&Reach { root, tip, .. }, &id)| {
            let outcome = frame.outcome(id)?;
            Some(Report { root, tip, reached: outcome.reached, distance: outcome.distance })
        });
        reports.collect()
    }
}

/// Splits `ROOT:TIP` at the colon that leaves a joint's name on each side.
fn ends(skeleton: &Skeleton, text: &str) -> Result<[JointId; 2]> {
    let splits: Vec<_> = splits(text).collect();
    let is_exact = |name: &str| skeleton.joints().any(|joint| skeleton.name(joint) == name);
    let known = |names: &[&str; 2]| names.iter().filter(|name| is_exact(name)).count();
    if let [first, second, ..] =
        splits.iter().filter(|names| known(names) == 2).collect::<Vec<_>>()[..]
    {
        bail!("it can mean the joints {first:?} or {second:?}; rename one of them");
    }
    // With a name misspelt, the likeliest split gives the most helpful error.
    let likeliest = splits
        .iter()
        .enumerate()
        .max_by_key(|&(index, names)| (known(names), index == splits.len() / 2));
    let (_, [root, tip]) = likeliest.context("expected ROOT:TIP")?;
    Ok([skeleton.joint(root)?, skeleton.joint(tip)?])
}

/// Each way to read the text as two names with a colon between.
fn splits(text: &str) -> impl Iterator<Item = [&str; 2]> {
    let all = text.match_indices(':').map(|(at, _)| [&text[..at], &text[at + 1..]]);
    all.filter(|names| !names.contains(&""))
}

fn target(text: &str) -> Result<Target, String> {
    let parts = text.rsplit_once('=').filter(|(joints, _)| splits(joints).next().is_some());
    let (joints, point) =
        parts.ok_or("expected two joints and a point, as in Arm:Hand=0.3,1.5,0.2")?;
    let point: Result<Vec<_>, _> = point.split(',').map(numbers::finite).collect();
    let point = point.ok().and_then(|point| <[f32; 3]>::try_from(point).ok());
    let point = point.ok_or("the target must be three finite numbers, as in 0.3,1.5,0.2")?;
    Ok(Target { joints: joints.into(), point: point.into() })
}
