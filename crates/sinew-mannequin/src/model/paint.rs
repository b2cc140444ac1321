//! The materials.

use sinew::mesh::Material;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Paint {
    Shell,
    Suit,
    Trim,
    Visor,
    Eyes,
    Steel,
    Brass,
    Leather,
}

impl Paint {
    pub fn material(self) -> Material {
        let ([red, green, blue], metallic, roughness) = match self {
            Self::Shell => ([0.82, 0.79, 0.72], 0.0, 0.45),
            Self::Suit => ([0.045, 0.115, 0.19], 0.0, 0.8),
            Self::Trim => ([0.9, 0.24, 0.04], 0.0, 0.5),
            Self::Visor => ([0.008, 0.012, 0.02], 0.0, 0.2),
            Self::Eyes => ([0.3, 0.85, 1.0], 0.0, 0.4),
            Self::Steel => ([0.2, 0.23, 0.28], 0.5, 0.3),
            Self::Brass => ([0.8, 0.5, 0.12], 0.6, 0.4),
            Self::Leather => ([0.1, 0.04, 0.02], 0.0, 0.8),
        };
        let mut material = Material::new(format!("{self:?}"));
        material.base_color = [red, green, blue, 1.0];
        (material.metallic, material.roughness) = (metallic, roughness);
        if self == Self::Eyes {
            material.emissive = [0.15, 0.6, 0.8];
        }
        material
    }
}
