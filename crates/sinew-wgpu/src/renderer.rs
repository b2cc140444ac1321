//! From a [`Draw`] to commands in a render pass.

use bytemuck::Zeroable;
use sinew::glam::{Mat4, Vec3};
use sinew::math::Mat3x4;
use sinew::{Asset, Clip, Frame, Skinning};
use wgpu::{Device, Queue, RenderPass, TextureView};

use crate::batch::{Baked, Batch, Posed};
use crate::draw::Characters;
use crate::job::{Job, MeshDraw};
use crate::layouts::{DrawData, Layouts, flag};
use crate::pipelines::{Pipelines, Poses};
use crate::poses::{self, BONE_ROWS, Placed, Row, Shape, UNIFORM_BONES, UNIFORM_ROWS};
use crate::stream::Stream;
use crate::textures::Textures;
use crate::uploader::Uploader;
use crate::validation::checked;
use crate::{
    BakedClips, Draw, Error, Frames, Instance, Model, PaletteBinding, Result, Settings, needs,
};

/// Uploads models, and draws them in one kind of render pass.
///
/// Renderers on one device with the same [`PaletteBinding`] can draw each other's models.
#[derive(Debug)]
pub struct Renderer {
    device: Device,
    layouts: Layouts,
    textures: Textures,
    queue: Queue,
    palettes: PaletteBinding,
    pipelines: Pipelines,
    stream: Stream,
    view_projection: Mat4,
    eye: Vec3,
    to_light: Vec3,
    flags: u32,
    /// Kept for their memory.
    rows: Vec<Row>,
    placed: Vec<Placed>,
    frames: Frames,
    meshes: Vec<MeshDraw>,
    draws: Vec<u8>,
}

/// Where a batch's poses go.
enum Place {
    Storage,
    Uniform,
    Texture(wgpu::BindGroup),
}

impl Renderer {
    /// A renderer for passes that are as `settings` says.
    ///
    /// # Errors
    /// The device cannot do what is asked, or refuses the fragment shader.
    pub fn new(device: &Device, queue: &Queue, settings: Settings) -> Result<Self> {
        needs::for_drawing(&device.limits(), &settings)?;
        let palettes = choose_palettes(device, settings.palettes)?;
        let layouts = Layouts::new(device, palettes);
        Ok(Self {
            device: device.clone(),
            textures: Textures::new(device, queue)?,
            queue: queue.clone(),
            palettes,
            flags: if settings.encodes_srgb() { flag::SRGB } else { 0 },
            pipelines: Pipelines::new(device, settings, palettes, &layouts)?,
            layouts,
            stream: Stream::new(device, palettes),
            view_projection: Mat4::IDENTITY,
            eye: Vec3::Z,
            to_light: Vec3::new(0.4, 0.8, 0.5).normalize(),
            rows: Vec::new(),
            placed: Vec::new(),
            frames: Frames::default(),
            meshes: Vec::new(),
            draws: Vec::new(),
        })
    }

    /// Where palettes go on this device.
    #[must_use]
    pub fn palette_binding(&self) -> PaletteBinding {
        self.palettes
    }

    /// Uploads an asset's meshes, morphs and textures. [`Asset::without_meshes`] then frees the CPU's copy.
    ///
    /// # Errors
    /// It has too many bones for [`PaletteBinding::Uniform`], or is too large for the device.
    pub fn freeze(&self, asset: &Asset) -> Result<Model> {
        Model::new(self.uploader(), asset, |shape, meshes| self.check_room(shape, meshes))
    }

    fn uploader(&self) -> Uploader<'_> {
        Uploader { device: &self.device, layouts: &self.layouts, textures: &self.textures }
    }

    /// Uploads every frame of some of an asset's clips as a palette, which is what level 2 stores. Clips
    /// of the other levels are baked on the way.
    ///
    /// # Errors
    /// A clip is of another asset, or they are too large for the device.
    pub fn freeze_clips(
        &self,
        asset: &Asset,
        clips: &[Clip],
        skinning: Skinning,
    ) -> Result<BakedClips> {
        BakedClips::new(self.uploader(), asset, clips, skinning)
    }

    /// Uploads a PNG, JPEG, WebP, TGA or BMP file as a base colour texture. Any other filterable 2D
    /// texture of yours serves as well.
    ///
    /// # Errors
    /// It cannot be decoded.
    pub fn texture(&self, file: &[u8]) -> Result<TextureView> {
        self.textures.of_image(file, wgpu::TextureFormat::Rgba8UnormSrgb)
    }

    /// Sets the matrix from the world to clip space, and the camera's place, for the draws that follow.
    pub fn set_camera(&mut self, view_projection: impl Into<Mat4>, eye: impl Into<Vec3>) {
        (self.view_projection, self.eye) = (view_projection.into(), eye.into());
    }

    /// Sets the direction towards the stock shader's sun, for the draws that follow.
    pub fn set_light(&mut self, towards: impl Into<Vec3>) {
        self.to_light = towards.into().normalize_or(Vec3::Y);
    }

    /// Draws a model in a pass. Its data goes through the queue, so submit the pass on that one.
    ///
    /// It sets the pass's pipeline, bind groups 0 to 2, vertex buffers 0 to 2 and index buffer.
    ///
    /// # Errors
    /// The poses are of another asset, or a texture is not filterable 2D, or the draw names a material or a mesh
    /// that the model lacks, or the device cannot draw the model.
    pub fn submit(
        &mut self,
        pass: &mut RenderPass<'_>,
        model: &Model,
        draw: Draw<'_>,
    ) -> Result<()> {
        self.check_device("model", &model.layouts.device)?;
        self.check_room(model.shape, model.meshes.len())?;
        let with_texture = |&(slot, texture)| {
            let index = model.find(slot)?;
            Ok((index, model.materials[index].with_texture(texture, &self.layouts, &model.morphs)?))
        };
        let materials: Vec<_> = draw.textures.iter().map(with_texture).collect::<Result<_>>()?;
        let mut visibility = Vec::new();
        for &(slot, visible) in &draw.meshes {
            visibility.extend(model.find_meshes(slot)?.map(|mesh| (mesh, visible)));
        }
        let job = &mut Job {
            pass,
            model,
            draw: &draw,
            materials: &materials,
            visibility: &visibility,
            drawn: 0,
        };
        match draw.characters {
            Characters::Still(place) => self.stills(job, &[place]),
            Characters::Stills(places) => self.stills(job, places),
            Characters::Posed(frame, place) => self.lone(job, &frame, place),
            Characters::Frames(crowd) => self.crowd(job, crowd, "crowd"),
            Characters::Baked(clips, instances) => self.baked(job, clips, instances),
        }
    }

    fn check_device(&self, what: &str, device: &Device) -> Result<()> {
        let fault = || format!("the {what} is on another device; freeze it with this renderer");
        if *device == self.device { Ok(()) } else { Err(Error::Device(fault())) }
    }

    /// Whether one character of a model fits in a batch.
    fn check_room(&self, shape: Shape, meshes: usize) -> Result<()> {
        let check = |what: &str, count: usize, holder: &str, room: usize| {
            let fault = || format!("the model has {count} {what}, but {holder} hold {room}");
            if count <= room { Ok(()) } else { Err(Error::Device(fault())) }
        };
        if self.palettes == PaletteBinding::Uniform {
            if shape.bones > UNIFORM_BONES {
                return Err(Error::Bones { bones: shape.bones });
            }
            let room = (UNIFORM_ROWS - UNIFORM_BONES * BONE_ROWS) * 4;
            check("morphs", shape.morphs, "uniform buffers", room)?;
        }
        let (rows, buffers) = (self.stream.room / size_of::<Row>(), "this device's buffers");
        check("morphs", shape.morphs, buffers, rows * 4)?;
        check("bones", shape.bones, buffers, (rows - shape.morph_rows()) / BONE_ROWS)?;
        check("meshes", meshes, buffers, self.stream.room / self.draw_stride())
    }

    /// The bytes from one mesh's [`DrawData`] to the next.
    fn draw_stride(&self) -> usize {
        size_of::<DrawData>().next_multiple_of(self.stream.alignment as usize)
    }

    fn lone(&mut self, job: &mut Job<'_, '_>, frame: &Frame<'_>, place: Mat3x4) -> Result<()> {
        let mut frames = std::mem::take(&mut self.frames);
        frames.clear();
        frames.push(frame, place);
        let drawn = self.crowd(job, &frames, "pose");
        self.frames = frames;
        drawn
    }

    /// All share one pose.
    fn stills(&mut self, job: &mut Job<'_, '_>, places: &[Mat3x4]) -> Result<()> {
        let mut rows = std::mem::take(&mut self.rows);
        let mut placed = std::mem::take(&mut self.placed);
        rows.clear();
        let format = poses::append(&mut rows, job.model.rest.palette(), &job.model.rest_weights);
        let drawn = places.chunks(self.stream.room / size_of::<Placed>()).try_for_each(|some| {
            placed.clear();
            placed.extend(some.iter().map(|&place| Placed::new(place, 0, format)));
            let posed = Posed { placed: &placed, rows: &rows, shape: job.model.shape };
            self.batch(job, Batch::Posed(posed))
        });
        self.rows = rows;
        self.placed = placed;
        drawn
    }

    /// One that is beyond the device's largest buffer goes in parts. An error calls it `what`.
    fn crowd(&mut self, job: &mut Job<'_, '_>, frames: &Frames, what: &'static str) -> Result<()> {
        if !frames.origins.iter().all(|&(_, origin)| job.model.fits(origin)) {
            return Err(Error::WrongAsset(what));
        }
        let placed = frames.placed_for(job.model.fingerprint);
        let room = (self.stream.room / size_of::<Row>()).min(self.textures.most_rows());
        let most = (room / (frames.largest + size_of::<Placed>() / size_of::<Row>())).max(1);
        for (index, some) in placed.chunks(most).enumerate() {
            let next = placed.get((index + 1) * most);
            let end = next.map_or(frames.rows.len(), |next| next.row as usize);
            let rows = &frames.rows[some[0].row as usize..end];
            self.batch(job, Batch::Posed(Posed { placed: some, rows, shape: job.model.shape }))?;
        }
        Ok(())
    }

    fn baked(
        &mut self,
        job: &mut Job<'_, '_>,
        clips: &BakedClips,
        instances: &[Instance],
    ) -> Result<()> {
        self.check_device("set of baked clips", &clips.device)?;
        if !clips.fingerprint.poses_like(job.model.fingerprint) {
            return Err(Error::WrongAsset("set of baked clips"));
        }
        if clips.clips().is_empty() {
            return Ok(());
        }
        let has_visibility = clips.fingerprint.has_meshes_of(job.model.fingerprint);
        for some in instances.chunks(self.stream.room / size_of::<Placed>()) {
            self.batch(job, Batch::Baked(Baked::new(clips, some, has_visibility)))?;
        }
        Ok(())
    }

    fn batch(&mut self, job: &mut Job<'_, '_>, batch: Batch<'_>) -> Result<()> {
        job.select(batch, self.eye, &mut self.meshes);
        if !self.meshes.is_empty() {
            self.draw_selected(job, batch)?;
        }
        job.drawn += batch.count();
        Ok(())
    }

    fn draw_selected(&mut self, job: &mut Job<'_, '_>, batch: Batch<'_>) -> Result<()> {
        let mut data = self.shared_data(job);
        let (place, rows, first) = match batch {
            Batch::Baked(baked) => {
                data.baked = baked.data();
                (Place::Texture(baked.group().clone()), &[][..], 0)
            }
            Batch::Posed(posed @ Posed { rows, .. }) => match self.palettes {
                PaletteBinding::Storage => (Place::Storage, rows, posed.first_row()),
                PaletteBinding::Uniform if rows.len() <= UNIFORM_ROWS => {
                    (Place::Uniform, rows, posed.first_row())
                }
                PaletteBinding::Uniform => {
                    let texture = self.textures.of_rows("the poses", rows)?;
                    let group = self.layouts.pose_texture(&texture);
                    (Place::Texture(group), &[][..], posed.first_row())
                }
            },
        };
        let source =
            if matches!(place, Place::Texture(_)) { Poses::Texture } else { Poses::Buffer };
        for kind in self.meshes.iter().flat_map(|&mesh| job.kinds(mesh, source)) {
            self.pipelines.prepare(kind).map_err(|error| {
                Error::Device(format!("the device refuses a pipeline for the model: {error}"))
            })?;
        }
        let stride = self.draw_stride();
        let bound = if matches!(place, Place::Uniform) { UNIFORM_ROWS } else { rows.len() };
        let sizes = [stride * self.meshes.len(), batch.instances().len(), bound * size_of::<Row>()];
        let (chunk, [draws, instances, poses]) = self.stream.reserve(sizes, &self.layouts);
        let (group, offset, start) = match &place {
            Place::Storage => (&chunk.poses, None, poses / size_of::<Row>() as u64),
            Place::Uniform => (&chunk.poses, Some(poses as u32), 0),
            Place::Texture(group) => (group, None, 0),
        };
        data.origin = (start as u32).wrapping_sub(first);
        job.write_draws(&self.meshes, data, stride, &mut self.draws);
        for (offset, bytes) in [
            (draws, &*self.draws),
            (instances, batch.instances()),
            (poses, bytemuck::cast_slice(rows)),
        ] {
            if !bytes.is_empty() {
                self.queue.write_buffer(&chunk.buffer, offset, bytes);
            }
        }
        job.pass.set_bind_group(1, group, offset.as_slice());
        job.pass.set_vertex_buffer(
            2,
            chunk.buffer.slice(instances..instances + batch.instances().len() as u64),
        );
        for (index, &mesh) in self.meshes.iter().enumerate() {
            job.pass.set_bind_group(0, &chunk.draws, &[draws as u32 + (index * stride) as u32]);
            for kind in job.kinds(mesh, source) {
                job.draw_mesh(mesh, batch.count(), self.pipelines.get(kind));
            }
        }
        Ok(())
    }

    /// What is the same for every mesh.
    fn shared_data(&self, Job { model, draw, drawn, .. }: &Job<'_, '_>) -> DrawData {
        DrawData {
            view_projection: self.view_projection.to_cols_array(),
            eye: self.eye.extend(1.0).into(),
            to_light: self.to_light.extend(0.0).into(),
            highlight: draw.highlight.unwrap_or([u32::MAX; 4]),
            bones: model.shape.bones as u32,
            morph_rows: model.shape.morph_rows() as u32,
            first_instance: *drawn,
            flags: self.flags | draw.highlight.map_or(0, |_| flag::HIGHLIGHT),
            ..DrawData::zeroed()
        }
    }
}

fn choose_palettes(device: &Device, wanted: Option<PaletteBinding>) -> Result<PaletteBinding> {
    let limits = device.limits();
    let uniform =
        || needs::for_palettes(&limits, PaletteBinding::Uniform).map(|()| PaletteBinding::Uniform);
    let storage = || {
        // Some devices have storage buffers for fragment shaders alone, which no limit tells.
        if checked(device, || Layouts::new(device, PaletteBinding::Storage)).is_err() {
            return Err(Error::Device(
                "this device's vertex shaders have no storage buffers; use PaletteBinding::Uniform"
                    .into(),
            ));
        }
        needs::for_palettes(&limits, PaletteBinding::Storage).map(|()| PaletteBinding::Storage)
    };
    match wanted {
        Some(PaletteBinding::Storage) => storage(),
        Some(PaletteBinding::Uniform) => uniform(),
        None => storage().or_else(|_| uniform()),
    }
}
