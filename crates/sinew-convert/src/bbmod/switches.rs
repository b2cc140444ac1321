//! BBMOD's settings, under its own names.

use sinew::clip::Level;

use super::flags::{Flags, Normals};

/// What BBMOD's command line and its library set. Each field names its option, and starts at that one's default.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Switches {
    /// `-as`
    pub apply_scale: bool,
    /// `-db`
    pub disable_bone: bool,
    /// `-dc`
    pub disable_color: bool,
    /// `-dn`
    pub disable_normal: bool,
    /// `-dt`
    pub disable_tangent: bool,
    /// `-duv`
    pub disable_uv: bool,
    /// `-duv2`
    pub disable_uv2: bool,
    /// `-em`
    pub export_materials: bool,
    /// `-ep`
    pub enable_prefix: bool,
    /// `-fn`
    pub flip_normal: bool,
    /// `-fuvx`
    pub flip_uv_horizontally: bool,
    /// `-fuvy`
    pub flip_uv_vertically: bool,
    /// `-gn`
    pub gen_normal: u32,
    /// `-iw`
    pub invert_winding: bool,
    /// `-lf`
    pub log_file: bool,
    /// `-lh`
    pub left_handed: bool,
    /// `-oa`
    pub optimize_animations: u32,
    /// `-on`
    pub optimize_nodes: bool,
    /// `-ome`
    pub optimize_meshes: bool,
    /// `-oma`
    pub optimize_materials: bool,
    /// `-pt`
    pub pre_transform: bool,
    /// `-sr`
    pub sampling_rate: u32,
    /// `-su`
    pub save_unused: bool,
    /// `-zup`
    pub zup: bool,
}

impl Switches {
    /// BBMOD's defaults.
    pub const DEFAULT: Self = Self {
        apply_scale: false,
        disable_bone: false,
        disable_color: true,
        disable_normal: false,
        disable_tangent: false,
        disable_uv: false,
        disable_uv2: true,
        export_materials: false,
        enable_prefix: true,
        flip_normal: false,
        flip_uv_horizontally: false,
        flip_uv_vertically: true,
        gen_normal: 2,
        invert_winding: false,
        log_file: true,
        left_handed: true,
        optimize_animations: 0,
        optimize_nodes: true,
        optimize_meshes: true,
        optimize_materials: true,
        pre_transform: false,
        sampling_rate: 60,
        save_unused: false,
        zup: false,
    };

    /// What they mean together.
    ///
    /// # Errors
    /// The level is above 2.
    pub fn to_flags(&self) -> sinew::Result<Flags> {
        let level = self.optimize_animations;
        let levels = [Level::ParentSpace, Level::ModelSpace, Level::ShaderReady];
        let too_high = || sinew::Error::Invalid(format!("-oa={level}: a level is 0, 1 or 2"));
        let normals = [Normals::None, Normals::Flat, Normals::Smooth];
        let mut flags = Flags {
            apply_unit: self.apply_scale,
            normals: normals[self.gen_normal.min(2) as usize],
            drop_still_nodes: self.optimize_nodes,
            flatten: self.pre_transform,
            ..Flags::default()
        };
        let settings = &mut flags.settings;
        settings.level = Some(*levels.get(level as usize).ok_or_else(too_high)?);
        settings.rate = self.sampling_rate.max(1);
        settings.left_handed = self.left_handed;
        settings.z_up = self.zup;
        settings.attributes.bones = !self.disable_bone;
        settings.attributes.colors = !self.disable_color;
        settings.attributes.normals = !self.disable_normal;
        settings.attributes.tangents = !self.disable_tangent;
        settings.attributes.uvs = !self.disable_uv;
        settings.attributes.second_uvs = !self.disable_uv2;
        settings.flips.normals = self.flip_normal;
        settings.flips.u = self.flip_uv_horizontally;
        // The change of hand flips v too, so that both together leave 0 at the image's bottom.
        settings.flips.v = self.flip_uv_vertically != self.left_handed;
        settings.flips.winding = self.invert_winding;
        settings.join_meshes = self.optimize_meshes;
        settings.merge_materials = self.optimize_materials;
        settings.drop_unused_materials = self.optimize_materials;
        settings.materials = self.export_materials;
        settings.unused_properties = self.save_unused;
        settings.prefix = self.enable_prefix;
        settings.log = self.log_file;
        Ok(flags)
    }
}
