//! Runs a vertex shader with no window, and reads its outputs back by transform feedback.

#![expect(unsafe_code, reason = "EGL and OpenGL are C interfaces")]

use std::sync::LazyLock;

use glow::HasContext;
use khronos_egl as egl;

use crate::vertex::Skinned;

const ADVICE: &str = "no OpenGL context; on Debian, install libegl1 libegl-mesa0 libgl1-mesa-dri";
const PLATFORM_SURFACELESS_MESA: egl::Enum = 0x31DD;
const OUTPUTS: [&str; 3] = ["v_vPosition", "v_vNormal", "v_vTangent"];

// SAFETY: the library of that name is EGL, and it stays loaded.
static EGL: LazyLock<egl::DynamicInstance<egl::EGL1_5>> = LazyLock::new(|| {
    unsafe { egl::DynamicInstance::<egl::EGL1_5>::load_required() }.expect(ADVICE)
});

#[derive(Clone, Copy, PartialEq)]
pub enum Language {
    Glsl330,
    GlslEs100,
}

/// An input's name, number of parts, OpenGL type, and offset in bytes.
pub type Attribute = (&'static str, i32, u32, usize);

/// A vertex shader that writes [`OUTPUTS`], in a context of its own.
pub struct Program {
    context: Context,
    language: Language,
    id: glow::Program,
}

// SAFETY, for each block: the context is made current first, and OpenGL is given slices, never pointers.
impl Program {
    /// `source` lacks the `#version` line.
    pub fn new(language: Language, source: &str) -> Self {
        let context = Context::new(language).expect(ADVICE);
        let gl = context.current();
        let version = if language == Language::Glsl330 { "330 core" } else { "100" };
        let stages = [(glow::VERTEX_SHADER, source), (glow::FRAGMENT_SHADER, "void main() {}")];
        unsafe {
            let id = gl.create_program().unwrap();
            for (stage, source) in stages {
                let shader = gl.create_shader(stage).unwrap();
                gl.shader_source(shader, &format!("#version {version}\n{source}"));
                gl.compile_shader(shader);
                assert_eq!(gl.get_shader_info_log(shader), "", "no errors, and no warnings");
                gl.attach_shader(id, shader);
            }
            gl.transform_feedback_varyings(id, &OUTPUTS, glow::INTERLEAVED_ATTRIBS);
            gl.link_program(id);
            assert!(gl.get_program_link_status(id), "{}", gl.get_program_info_log(id));
            gl.use_program(Some(id));
            gl.bind_vertex_array(gl.create_vertex_array().ok());
            gl.enable(glow::RASTERIZER_DISCARD);
            Self { context, language, id }
        }
    }

    pub fn set_vectors(&self, name: &str, floats: &[f32]) {
        let gl = self.context.current();
        unsafe { gl.uniform_4_f32_slice(gl.get_uniform_location(self.id, name).as_ref(), floats) }
    }

    pub fn set_matrices(&self, name: &str, floats: &[f32]) {
        let gl = self.context.current();
        unsafe {
            let location = gl.get_uniform_location(self.id, name);
            gl.uniform_matrix_4_f32_slice(location.as_ref(), false, floats);
        }
    }

    /// Fills the start of a uniform block, if the shader uses it.
    pub fn set_block(&self, name: &str, floats: &[f32]) {
        let gl = self.context.current();
        unsafe {
            let Some(block) = gl.get_uniform_block_index(self.id, name) else { return };
            let size = glow::UNIFORM_BLOCK_DATA_SIZE;
            let size = gl.get_active_uniform_block_parameter_i32(self.id, block, size);
            let mut bytes: Vec<u8> = bytemuck::cast_slice(floats).to_vec();
            bytes.resize(size as usize, 0);
            let buffer = self.buffer(glow::UNIFORM_BUFFER, &bytes);
            gl.uniform_block_binding(self.id, block, block);
            gl.bind_buffer_base(glow::UNIFORM_BUFFER, block, buffer);
        }
    }

    /// Fills a `samplerBuffer`.
    pub fn set_texture(&self, name: &str, unit: u8, floats: &[f32]) {
        let buffer = self.buffer(glow::TEXTURE_BUFFER, bytemuck::cast_slice(floats));
        let gl = self.context.current();
        unsafe {
            gl.active_texture(glow::TEXTURE0 + u32::from(unit));
            gl.bind_texture(glow::TEXTURE_BUFFER, gl.create_texture().ok());
            gl.tex_buffer(glow::TEXTURE_BUFFER, glow::RGBA32F, buffer);
            gl.uniform_1_i32(gl.get_uniform_location(self.id, name).as_ref(), unit.into());
        }
    }

    /// Runs on interleaved vertices, which must have all that the shader reads.
    pub fn run(&self, vertices: &[u8], stride: usize, layout: &[Attribute]) -> Vec<Skinned> {
        let mut skinned = vec![Skinned::default(); vertices.len() / stride];
        let input = self.buffer(glow::ARRAY_BUFFER, vertices);
        let output = self.buffer(glow::TRANSFORM_FEEDBACK_BUFFER, bytemuck::cast_slice(&skinned));
        let gl = self.context.current();
        unsafe {
            for &(name, parts, kind, offset) in layout {
                let Some(at) = gl.get_attrib_location(self.id, name) else { continue };
                let (stride, offset) = (stride as i32, offset as i32);
                gl.enable_vertex_attrib_array(at);
                if kind == glow::UNSIGNED_SHORT && self.language == Language::Glsl330 {
                    gl.vertex_attrib_pointer_i32(at, parts, kind, stride, offset);
                } else {
                    let normalized = kind == glow::UNSIGNED_BYTE;
                    gl.vertex_attrib_pointer_f32(at, parts, kind, normalized, stride, offset);
                }
            }
            gl.bind_buffer_base(glow::TRANSFORM_FEEDBACK_BUFFER, 0, output);
            gl.begin_transform_feedback(glow::POINTS);
            gl.draw_arrays(glow::POINTS, 0, skinned.len() as i32);
            gl.end_transform_feedback();
            let bytes: &mut [u8] = bytemuck::cast_slice_mut(&mut skinned);
            let size = bytes.len() as i32;
            let mapped =
                gl.map_buffer_range(glow::TRANSFORM_FEEDBACK_BUFFER, 0, size, glow::MAP_READ_BIT);
            assert_eq!((gl.get_error(), mapped.is_null()), (glow::NO_ERROR, false));
            // SAFETY: that many bytes were mapped, and stay so until the buffer is deleted.
            bytes.copy_from_slice(std::slice::from_raw_parts(mapped, bytes.len()));
            input.into_iter().chain(output).for_each(|buffer| gl.delete_buffer(buffer));
        }
        skinned
    }

    fn buffer(&self, target: u32, bytes: &[u8]) -> Option<glow::Buffer> {
        let gl = self.context.current();
        unsafe {
            let buffer = gl.create_buffer().ok();
            gl.bind_buffer(target, buffer);
            gl.buffer_data_u8_slice(target, bytes, glow::STREAM_DRAW);
            buffer
        }
    }
}

struct Context {
    display: egl::Display,
    /// One pixel, since drawing needs a framebuffer even when nothing reaches it.
    surface: egl::Surface,
    id: egl::Context,
    gl: glow::Context,
}

impl Context {
    fn new(language: Language) -> Result<Self, egl::Error> {
        // ES 3.0 is the first with transform feedback, and still compiles `#version 100` by its rules.
        let (api, bit, minor) = match language {
            Language::Glsl330 => (egl::OPENGL_API, egl::OPENGL_BIT, 3),
            Language::GlslEs100 => (egl::OPENGL_ES_API, egl::OPENGL_ES3_BIT, 0),
        };
        // SAFETY: this platform takes the default display, and no pointer.
        let display = unsafe {
            let plain = [egl::ATTRIB_NONE];
            EGL.get_platform_display(PLATFORM_SURFACELESS_MESA, egl::DEFAULT_DISPLAY, &plain)
        }?;
        EGL.initialize(display)?;
        EGL.bind_api(api)?;
        let wanted = [egl::SURFACE_TYPE, egl::PBUFFER_BIT, egl::RENDERABLE_TYPE, bit, egl::NONE];
        let config = EGL.choose_first_config(display, &wanted)?.ok_or(egl::Error::BadConfig)?;
        let version = [egl::CONTEXT_MAJOR_VERSION, 3, egl::CONTEXT_MINOR_VERSION, minor, egl::NONE];
        let id = EGL.create_context(display, config, None, &version)?;
        let size = [egl::WIDTH, 1, egl::HEIGHT, 1, egl::NONE];
        let surface = EGL.create_pbuffer_surface(display, config, &size)?;
        EGL.make_current(display, Some(surface), Some(surface), Some(id))?;
        let find = |name: &str| EGL.get_proc_address(name).map_or(std::ptr::null(), |f| f as _);
        // SAFETY: the context is current, and EGL gives each function by its name.
        let gl = unsafe { glow::Context::from_loader_function(find) };
        Ok(Self { display, surface, id, gl })
    }

    fn current(&self) -> &glow::Context {
        let surface = Some(self.surface);
        EGL.make_current(self.display, surface, surface, Some(self.id)).unwrap();
        &self.gl
    }
}

impl Drop for Context {
    fn drop(&mut self) {
        EGL.make_current(self.display, None, None, None).ok();
        EGL.destroy_surface(self.display, self.surface).ok();
        EGL.destroy_context(self.display, self.id).ok();
    }
}
