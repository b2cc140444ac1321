use sinew::glam::{Vec3, vec3};
use sinew::pose::{Mask, Pose};
use sinew_mannequin::{asset, sword, unarmed};

use crate::figure::{FRAME_RATE, Figure, frames, poses, triangles};

const POINT: Vec3 = vec3(0.0, 0.76, 0.0);
/// Lines around the sword, in its own space: the edges, the guard and the pommel.
const OUTLINE: [[Vec3; 2]; 4] = [
    [vec3(0.0, 0.09, 0.03), vec3(0.0, 0.76, 0.03)],
    [vec3(0.0, 0.09, -0.03), vec3(0.0, 0.76, -0.03)],
    [vec3(0.0, 0.075, -0.095), vec3(0.0, 0.075, 0.095)],
    [vec3(0.0, -0.07, 0.0), vec3(0.0, -0.11, 0.0)],
];

fn crosses([from, to]: [Vec3; 2], corners: [Vec3; 3]) -> bool {
    let [a, b, c] = corners.map(|corner| corner - from);
    let (way, normal) = (to - from, (b - a).cross(c - a));
    let sides = [a.cross(b), b.cross(c), c.cross(a)].map(|side| side.dot(way) > 0.0);
    (0.0..=1.0).contains(&(normal.dot(a) / normal.dot(way))) && sides == [sides[0]; 3]
}

/// The first of `poses` in which the sword meets the body or the ground.
fn first_cut(mut poses: impl Iterator<Item = Pose>) -> Option<usize> {
    let body = unarmed();
    let triangles = triangles(&body);
    poses.position(|pose| {
        let figure = Figure::new(&body, &pose);
        let socket = figure.joint("Socket.R");
        OUTLINE.map(|line| line.map(|end| socket.transform_point(end))).into_iter().any(|line| {
            let cut = |corners: &[usize; 3]| crosses(line, corners.map(|c| figure.vertices[c]));
            line[1].y < 0.0 || triangles.iter().any(cut)
        })
    })
}

#[test]
fn the_sword_never_cuts_the_body_or_the_ground() {
    for clip in asset().clips() {
        assert_eq!(first_cut(poses(clip, 2.0 * FRAME_RATE)), None, "{}", clip.name());
    }
}

#[test]
fn nor_does_it_when_the_upper_body_attacks_while_walking() {
    let asset = asset();
    let skeleton = asset.skeleton();
    let upper = Mask::none(skeleton).with_subtree(skeleton.joint("Spine").unwrap(), 1.0).unwrap();
    let attack = asset.clip("Attack").unwrap();
    let walk: Vec<_> = poses(&asset.clip("Walk").unwrap(), FRAME_RATE).skip(1).collect();
    for start in (0..walk.len()).step_by(4) {
        let legs = walk.iter().cycle().skip(start).cloned();
        let both = legs.zip(poses(&attack, FRAME_RATE)).map(|(mut pose, attack)| {
            pose.blend(&attack, 1.0, Some(&upper)).unwrap();
            pose
        });
        assert_eq!(first_cut(both), None, "from frame {start} of the walk");
    }
}

#[test]
fn the_attack_winds_up_behind_and_is_fastest_in_front() {
    let path: Vec<_> =
        frames("Attack").iter().map(|f| f.joint("Socket.R").transform_point(POINT)).collect();
    let speed = |&frame: &usize| (path[frame].distance(path[frame - 1]) * 1e3) as u32;
    let strike = (1..path.len()).max_by_key(speed).unwrap();
    assert!(path[..strike].iter().any(|point| point.z < -0.5 && point.y > 1.5));
    assert!(path[strike].z > 0.5);
    assert!(path[strike..].iter().any(|point| point.x > 0.5 && point.y < 0.8));
}

#[test]
fn the_lone_sword_on_the_socket_arms_the_unarmed_figure() {
    let pose = poses(&asset().clip("Attack").unwrap(), FRAME_RATE).nth(14).unwrap();
    let (armed, mut joined) = (Figure::new(&asset(), &pose), Figure::new(&unarmed(), &pose));
    let blade = Figure::new(&sword(), &Pose::new(sword().skeleton())).vertices;
    assert!(blade.iter().any(|vertex| vertex.distance(POINT) < 1e-4));
    let socket = joined.joint("Socket.R");
    joined.vertices.extend(blade.into_iter().map(|vertex| socket.transform_point(vertex)));
    assert_eq!(joined.vertices.len(), armed.vertices.len());
    assert!(joined.distance(&armed) < 1e-5);
}
