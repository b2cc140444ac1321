//! Studio lights that turn with the camera: a warm key, a cool fill, a rim and the sky.

use sinew::glam::{Mat3, Vec3, Vec4};

use crate::Camera;
use crate::facet::Facet;
use crate::floor::{self, BACKDROP};
use crate::posed_mesh::{Layer, PosedMesh, Spot};
use crate::shadow::ShadowMap;

const KEY: Vec3 = Vec3::new(0.78, 0.72, 0.63);
const FILL: Vec3 = Vec3::new(0.10, 0.11, 0.14);
const RIM: Vec3 = Vec3::new(0.20, 0.21, 0.24);
const SKY: Vec3 = Vec3::new(0.32, 0.35, 0.40);
const BOUNCE: Vec3 = Vec3::new(0.16, 0.15, 0.15);

/// The direction of the key light: high, in front and to the camera's left.
pub(crate) fn toward_key(camera: &Camera) -> Vec3 {
    beside(camera, Vec3::new(-0.5, 1.0, 0.7))
}

fn beside(camera: &Camera, direction: Vec3) -> Vec3 {
    Mat3::from_rotation_y(camera.view.yaw) * direction.normalize()
}

pub(crate) struct Lights {
    eye: Vec3,
    key: Vec3,
    fill: Vec3,
    rim: Vec3,
    shadows: ShadowMap,
    /// Whether the flat floor is between the eye and what is under it.
    has_floor: bool,
}

impl Lights {
    pub fn new(camera: &Camera, parts: &[PosedMesh<'_>], is_flat: bool) -> Self {
        let key = toward_key(camera);
        Self {
            eye: camera.eye.as_vec3(),
            key,
            fill: beside(camera, Vec3::new(0.5, 0.1, 1.0)),
            rim: beside(camera, Vec3::new(1.0, 0.5, -0.8)),
            shadows: ShadowMap::new(key, parts),
            has_floor: is_flat && camera.eye.y > 0.0,
        }
    }

    /// The linear colour and the opacity of a place on a facet.
    pub fn shade(&self, facet: &Facet<'_>, spot: &Spot) -> Vec4 {
        let part = facet.part;
        let color = part.color(spot);
        let reflected = match facet.face {
            Some(face) if color.w > 0.0 => {
                let side = if facet.from_behind { -1.0 } else { 1.0 };
                let normal = match part.normals.as_slice() {
                    [] => face,
                    normals => (spot.mix::<_, Vec3>(normals) * side).normalize_or(face),
                };
                self.reflect(part, color.truncate(), spot.mix(&part.positions), normal)
            }
            _ => color.truncate(),
        };
        let lit = (reflected + part.glow(spot)).map(soften);
        let pallor = match part.paint.layer {
            Layer::Paled => 0.4,
            Layer::Ground => 1.0 - floor::presence(spot.mix(&part.positions)).powi(2),
            Layer::Solid | Layer::Overlay => 0.0,
        };
        let seen = lit.lerp(BACKDROP, pallor);
        if self.has_floor && part.paint.layer != Layer::Overlay {
            return floor::veil(seen, spot.mix(&part.positions)).extend(color.w);
        }
        seen.extend(color.w)
    }

    fn reflect(&self, part: &PosedMesh<'_>, base: Vec3, point: Vec3, normal: Vec3) -> Vec3 {
        let facing = |light: Vec3| normal.dot(light).max(0.0);
        let mut key = KEY * facing(self.key);
        if key != Vec3::ZERO && part.paint.layer != Layer::Overlay {
            key *= 0.15 + 0.85 * self.shadows.light(point, normal);
        }
        let ambient = BOUNCE.lerp(SKY, normal.y * 0.5 + 0.5);
        let diffuse = ambient + key + FILL * facing(self.fill) + RIM * facing(self.rim);

        // The factors beside a metallic-roughness texture say little without it.
        let material = part.paint.material;
        let (metallic, roughness) = match material.metallic_roughness_texture {
            Some(_) => (0.0, 0.6),
            None => (material.metallic.clamp(0.0, 1.0), material.roughness.clamp(0.25, 1.0)),
        };
        let toward_eye = (self.eye - point).normalize_or_zero();
        let highlight = ggx(facing((self.key + toward_eye).normalize_or_zero()), roughness);
        let specular = Vec3::splat(0.04).lerp(base, metallic) * key * highlight / 4.0;
        let sheen = (1.0 - facing(toward_eye)).powi(4) * 0.12;
        // Metal keeps most of its diffuse light, which stands in for the room that it would mirror.
        base * diffuse * (1.0 - 0.25 * metallic) + specular + ambient * sheen
    }
}

/// The GGX distribution, times π.
fn ggx(cosine: f32, roughness: f32) -> f32 {
    let spread = roughness.powi(4);
    spread / (cosine * cosine * (spread - 1.0) + 1.0).powi(2)
}

/// Bends highlights towards 1 in place of clipping them.
fn soften(light: f32) -> f32 {
    const KNEE: f32 = 0.8;
    let over = (light - KNEE).clamp(0.0, 1e6);
    light.min(KNEE) + (1.0 - KNEE) * over / (over + 1.0 - KNEE)
}
