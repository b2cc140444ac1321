use proptest::prelude::*;
use sinew::Transform;
use sinew::glam::{Mat4, Quat, Vec3};
use sinew::math::{DualQuat, Mat3x4};

use crate::fixtures::*;
use crate::random::Random;

fn transform(random: &mut Random) -> Transform {
    let scale = (Vec3::ONE + random.vector() * 0.5) * random.vector().signum();
    Transform {
        translation: random.vector(),
        rotation: random.rotation() * random.rotation() * random.rotation(),
        scale,
    }
}

fn by_glam(t: Transform) -> Mat4 {
    Mat4::from_scale_rotation_translation(t.scale, t.rotation, t.translation)
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn matrices_compose_and_invert_as_glams_do(seed: u64) {
        let random = &mut Random(seed);
        let (a, b) = (transform(random), transform(random));
        let product = a.to_matrix() * b.to_matrix();
        prop_assert!(Mat4::from(product).abs_diff_eq(by_glam(a) * by_glam(b), 1e-5));
        prop_assert!((product * product.inverse().unwrap()).abs_diff_eq(&Mat3x4::IDENTITY, 1e-5));
    }

    #[test]
    fn a_matrix_taken_apart_and_put_together_is_the_same(seed: u64, flattened in 0_u32..8) {
        let mut original = transform(&mut Random(seed));
        original.scale *= Vec3::from([1, 2, 4].map(|bit| f32::from(flattened & bit == 0)));
        let again = Transform::from_matrix(by_glam(original));
        prop_assert!(by_glam(again).abs_diff_eq(by_glam(original), 1e-5));
        prop_assert!(by_glam(again.with_signs_of(original.scale)).abs_diff_eq(by_glam(original), 1e-5));
    }

    #[test]
    fn dual_quaternions_compose_and_invert_as_matrices_do(seed: u64) {
        let random = &mut Random(seed);
        let [a, b] = [(); 2].map(|()| Transform { scale: Vec3::ONE, ..transform(random) });
        let product = DualQuat::new(a.rotation, a.translation) * DualQuat::new(b.rotation, b.translation);
        let point = random.vector();
        assert_near(product.transform_point(point), (by_glam(a) * by_glam(b)).transform_point3(point), 1e-5);
        assert_near(product.inverse().transform_point(product.transform_point(point)), point, 1e-5);
    }
}

#[test]
fn a_mirror_goes_to_the_axis_that_needs_no_rotation() {
    let found = Transform::from_matrix(Mat4::from_scale(Vec3::new(1.0, -1.0, 1.0)));
    assert_eq!((found.scale, found.rotation), (Vec3::new(1.0, -1.0, 1.0), Quat::IDENTITY));
}

#[test]
fn a_flat_matrix_has_no_inverse() {
    assert_eq!(Transform::from_scale(Vec3::new(1.0, 0.0, 1.0)).to_matrix().inverse(), None);
}

#[test]
fn dual_quaternions_blend_along_the_arc_about_a_pivot() {
    let about_x = DualQuat::new(rz(90.0), Vec3::new(1.0, -1.0, 0.0));
    let half = DualQuat::IDENTITY.lerp(&about_x, 0.5);
    assert_near(half.transform_point(Vec3::X * 2.0), Vec3::X + rz(45.0) * Vec3::X, 1e-6);
}
