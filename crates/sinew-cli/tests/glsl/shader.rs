//! The ways in which an engine may use the shaders.

use std::collections::HashMap;

use sinew::glam::Mat4;
use sinew::mesh::Mesh;
use sinew::skin::Palette;
use sinew::skin::shaders::{GLSL_330, GLSL_ES_100};

use crate::gl::{Language, Program};
use crate::vertex::{Input, Skinned};

/// What GameMaker puts before a shader, as far as ours uses it.
const GAME_MAKER: &str = "
#define MATRIX_WORLD 2
#define MATRIX_WORLD_VIEW_PROJECTION 4
uniform mat4 gm_Matrices[5];
";

const TEXTURES: &str = "
uniform samplerBuffer matrices, rigid;
#define AT(texels, size, bone, part) texelFetch(texels, size * int(bone) + part)
#define SINEW_MATRIX(b) mat3x4(AT(matrices, 3, b, 0), AT(matrices, 3, b, 1), AT(matrices, 3, b, 2))
#define SINEW_DUAL_QUAT(b) mat2x4(AT(rigid, 2, b, 0), AT(rigid, 2, b, 1))
";

const MAIN_330: &str = "
in vec3 in_Position, in_Normal;
in vec4 in_TangentW, in_BoneWeight, in_BoneWeight2;
in uvec4 in_BoneIndex, in_BoneIndex2;
out vec3 v_vPosition, v_vNormal;
out vec4 v_vTangent;
void main() {
    SinewVertex vertex = SinewVertex(in_Position, in_Normal, in_TangentW);
#if SINEW_INFLUENCES == 4
    SinewInfluences influences = SinewInfluences(in_BoneIndex, in_BoneWeight);
#else
    SinewInfluences influences =
        SinewInfluences(in_BoneIndex, in_BoneWeight, in_BoneIndex2, in_BoneWeight2);
#endif
    if (SINEW_MATRICES == 1) vertex = sinew_linear(vertex, influences);
    if (SINEW_LINEAR == 0) vertex = sinew_rigid(vertex, influences);
    gl_Position = vec4(vertex.position, 1.0);
    v_vPosition = vertex.position, v_vNormal = vertex.normal, v_vTangent = vertex.tangent;
}";

const OWN_PALETTE: &str = "
#define SINEW_MAIN 0
uniform vec4 matrices[3 * SINEW_MAX_BONES], rigid[2 * SINEW_MAX_BONES];
#define SINEW_MATRIX_ROW(bone, row) matrices[3 * bone + row]
#define SINEW_DUAL_QUAT_PART(bone, part) rigid[2 * bone + part]
";

const MAIN_ES: &str = "
attribute vec3 in_Position, in_Normal;
attribute vec4 in_TangentW, in_BoneIndex, in_BoneWeight;
varying vec3 v_vPosition, v_vNormal;
varying vec4 v_vTangent;
void main() {
    SinewVertex vertex = SinewVertex(in_Position, in_Normal, in_TangentW);
    vertex = sinew_skin(vertex, in_BoneIndex, in_BoneWeight);
    gl_Position = vec4(vertex.position, 1.0);
    v_vPosition = vertex.position, v_vNormal = vertex.normal, v_vTangent = vertex.tangent;
}";

#[derive(Clone, Copy, Debug)]
pub enum Shader {
    /// GLSL 3.30 with its uniform blocks, for this many influences.
    Blocks(u8),
    /// GLSL 3.30 for eight influences, with the palette in buffer textures.
    Textures,
    /// GLSL ES as it is.
    GameMaker,
    /// The GLSL ES functions, with another palette and another `main`.
    OwnEs,
}

impl Shader {
    pub fn skinner(self) -> Skinner {
        Skinner { shader: self, programs: HashMap::new() }
    }

    pub fn compile(self, defines: &str) -> Program {
        let (language, before, text, after) = match self {
            Self::Blocks(_) => (Language::Glsl330, "", GLSL_330, MAIN_330),
            Self::Textures => (Language::Glsl330, TEXTURES, GLSL_330, MAIN_330),
            Self::GameMaker => (Language::GlslEs100, GAME_MAKER, GLSL_ES_100, ""),
            Self::OwnEs => (Language::GlslEs100, OWN_PALETTE, GLSL_ES_100, MAIN_ES),
        };
        let eight = matches!(self, Self::Blocks(8) | Self::Textures);
        let influences = if eight { "#define SINEW_INFLUENCES 8\n" } else { "" };
        let program = Program::new(language, &[defines, influences, before, text, after].concat());
        program.set_matrices("gm_Matrices", [Mat4::IDENTITY.to_cols_array(); 5].as_flattened());
        program
    }
}

/// Compiles a shader for each kind of palette that it meets.
pub struct Skinner {
    shader: Shader,
    programs: HashMap<String, Program>,
}

impl Skinner {
    pub fn skin(&mut self, mesh: &Mesh, palette: Palette<'_>) -> Vec<Skinned> {
        let (matrices, rigid): (&[f32], &[f32]) = match palette {
            Palette::Matrices(matrices) => (bytemuck::cast_slice(matrices), &[]),
            Palette::DualQuats { rigid, stretch } => {
                (bytemuck::cast_slice(stretch.unwrap_or_default()), bytemuck::cast_slice(rigid))
            }
        };
        let mut defines = define("SINEW_LINEAR", rigid.is_empty().into())
            + &define("SINEW_MATRICES", (!matrices.is_empty()).into());
        if palette.len() > 128 {
            defines += &define("SINEW_MAX_BONES", palette.len());
        }
        let shader = self.shader;
        let program = self.programs.entry(defines).or_insert_with_key(|key| shader.compile(key));
        match shader {
            Shader::Blocks(_) => {
                program.set_block("SinewMatrices", matrices);
                program.set_block("SinewDualQuats", rigid);
            }
            Shader::Textures => {
                program.set_texture("matrices", 0, matrices);
                program.set_texture("rigid", 1, rigid);
            }
            Shader::GameMaker => {
                program.set_vectors("sinew_Matrices", matrices);
                program.set_vectors("bbmod_Bones", rigid);
            }
            Shader::OwnEs => {
                program.set_vectors("matrices", matrices);
                program.set_vectors("rigid", rigid);
            }
        }
        program.run(bytemuck::cast_slice(&Input::all(mesh)), size_of::<Input>(), &Input::LAYOUT)
    }
}

pub fn define(name: &str, value: usize) -> String {
    format!("#define {name} {value}\n")
}
