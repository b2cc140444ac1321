//! All that is particular to rapier.

use rapier3d::prelude::*;
use sinew::adjust::{BodyLink, Ragdoll};
use sinew::glam::{Quat, Vec3};

/// A floor, and the bodies of one character.
pub struct Physics {
    world: PhysicsWorld,
    bodies: Vec<RigidBodyHandle>,
}

impl Physics {
    /// Each body starts where the animation has it, and as fast.
    pub fn take_over(ragdoll: &Ragdoll) -> sinew::Result<Self> {
        let mut world = PhysicsWorld::new();
        let floor = ColliderBuilder::cuboid(100.0, 1.0, 100.0).friction(0.9);
        world.insert(RigidBodyBuilder::fixed().translation(Vector::NEG_Y), floor);
        // Limbs that overlap in the pose would be thrown apart, so they meet only the floor.
        let limbs =
            InteractionGroups::all().with_memberships(Group::GROUP_2).with_filter(Group::GROUP_1);
        let mut bodies = Vec::new();
        for (index, body) in ragdoll.bodies().iter().enumerate() {
            let target = ragdoll.target(index)?;
            let center = target.translation + target.rotation * body.ends[0].midpoint(body.ends[1]);
            let rigid = RigidBodyBuilder::dynamic()
                .pose(pose(target.translation, target.rotation))
                .linvel(vector(target.velocity_at(center)))
                .angvel(vector(target.angular_velocity))
                .angular_damping(2.0);
            let capsule = ColliderBuilder::capsule_from_endpoints(
                vector(body.ends[0]),
                vector(body.ends[1]),
                body.radius,
            );
            let (handle, _) = world.insert(rigid, capsule.mass(body.mass).collision_groups(limbs));
            if let Some(link) = ragdoll.link(index)? {
                world.insert_impulse_joint(bodies[link.parent], handle, joint(&link));
            }
            bodies.push(handle);
        }
        Ok(Self { world, bodies })
    }

    /// Lets 1/60 s pass, and shows the ragdoll where its bodies are.
    pub fn step(&mut self, ragdoll: &mut Ragdoll) -> sinew::Result<()> {
        self.world.step();
        for (index, &handle) in self.bodies.iter().enumerate() {
            let Pose { translation, rotation, .. } = *self.world.bodies[handle].position();
            ragdoll.set_body(
                index,
                translation.to_array().into(),
                Quat::from_array(rotation.to_array()),
                1.0,
            )?;
        }
        Ok(())
    }
}

fn joint(link: &BodyLink) -> GenericJointBuilder {
    let [x, y, z] = link.limits;
    GenericJointBuilder::new(JointAxesMask::LOCKED_SPHERICAL_AXES)
        .local_frame1(pose(link.in_parent.translation, link.in_parent.rotation))
        .local_frame2(pose(link.in_body.translation, link.in_body.rotation))
        .limits(JointAxis::AngX, x)
        .limits(JointAxis::AngY, y)
        .limits(JointAxis::AngZ, z)
}

/// Rapier has another version of glam.
fn vector(vector: Vec3) -> Vector {
    vector.to_array().into()
}

fn pose(translation: Vec3, rotation: Quat) -> Pose {
    Pose::from_parts(vector(translation), Rotation::from_array(rotation.to_array()))
}
