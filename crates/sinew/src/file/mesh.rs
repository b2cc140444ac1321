//! Meshes, morphs, materials and textures.

use super::wire::{
    Reader, Result, Wire, Writer, put_each, unknown, wire_as, wire_enum, wire_struct,
};
use crate::JointId;
use crate::mesh::{
    Alpha, Binding, Filter, Geometry, Influences, Material, Mesh, Morph, MorphTarget, Texture,
    TextureUse, Tiling, Topology,
};

wire_enum!(Topology, "topology", { Triangles = 0, Lines = 1, Points = 2 });
wire_enum!(Tiling, "tiling", { Repeat = 0, Mirror = 1, Clamp = 2 });
wire_enum!(Filter, "filter", { Linear = 0, Nearest = 1 });
wire_struct!(Geometry { topology, indices, positions, normals, tangents, uvs, colors });
wire_struct!(Morph { name, weight });
wire_struct!(MorphTarget { morph, vertices, positions, normals, tangents });
wire_struct!(Texture { name, bytes });
wire_struct!(TextureUse { texture, uv_set, tiling, filter });
wire_struct!(Material {
    name,
    base_color,
    metallic,
    roughness,
    emissive,
    alpha,
    double_sided,
    base_color_texture,
    normal_texture,
    metallic_roughness_texture,
    emissive_texture,
    occlusion_texture
});
wire_as!(
    Alpha as (u8, f32),
    |alpha| match *alpha {
        Alpha::Opaque => (0, 0.0),
        Alpha::Mask(cutoff) => (1, cutoff),
        Alpha::Blend => (2, 0.0),
    },
    |(code, cutoff)| match code {
        0 => Alpha::Opaque,
        1 => Alpha::Mask(cutoff),
        2 => Alpha::Blend,
        _ => return Err(unknown("alpha mode", code)),
    }
);

impl<const N: usize> Wire for Influences<N> {
    fn put(&self, out: &mut Writer) {
        (self.bones, self.weights).put(out);
    }

    fn get(input: &mut Reader<'_>) -> Result<Self> {
        Ok(Self { bones: input.get()?, weights: input.get()? })
    }
}

impl Wire for Binding {
    fn put(&self, out: &mut Writer) {
        match self {
            Self::Rigid(bone) => (1_u8, *bone).put(out),
            Self::Four(all) => {
                4_u8.put(out);
                all.put(out);
            }
            Self::Eight(all) => {
                8_u8.put(out);
                all.put(out);
            }
        }
    }

    fn get(input: &mut Reader<'_>) -> Result<Self> {
        match input.get()? {
            1_u8 => input.get().map(Self::Rigid),
            4 => input.get().map(Self::Four),
            8 => input.get().map(Self::Eight),
            code => Err(unknown("number of influences", code)),
        }
    }
}

impl Wire for Mesh {
    fn put(&self, out: &mut Writer) {
        (self.name().to_owned(), self.joint(), self.material()).put(out);
        self.geometry().put(out);
        self.binding().put(out);
        put_each(out, self.targets().iter(), MorphTarget::put);
    }

    fn get(input: &mut Reader<'_>) -> Result<Self> {
        let (name, joint, material): (String, Option<JointId>, Option<usize>) = input.get()?;
        let mesh = Self::new(name, input.get()?, input.get()?)?;
        let mesh = joint.into_iter().fold(mesh, Self::with_joint);
        let mesh = material.into_iter().fold(mesh, Self::with_material);
        Ok(input.get::<Vec<MorphTarget>>()?.into_iter().try_fold(mesh, Self::with_target)?)
    }
}
