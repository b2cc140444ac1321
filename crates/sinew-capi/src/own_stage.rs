//! Stages of the game's own, as callbacks.

use std::ffi::c_void;

use sinew::adjust::{Stage, StateReader, StateWriter, World as SinewWorld};
use sinew::ik::Body as SinewIkBody;
use sinew::{JointId, Time};

use crate::arguments::*;
use crate::skeleton::joint_of;
use crate::status::*;

/// A stage runs before the stride warp and the feet.
pub const SINEW_STAGE_FIRST: u32 = 0;
/// After them, and before the solvers.
pub const SINEW_STAGE_BEFORE_IK: u32 = 1;
/// After the solvers, and before the ragdoll.
pub const SINEW_STAGE_AFTER_IK: u32 = 2;

/// The most bytes that a stage remembers.
pub const SINEW_MAX_STAGE_STATE: usize = 1048576;

/// Changes the pose. It may run any number of times between updates.
pub type SinewStageApply = Option<
    unsafe extern "C" fn(
        user: *mut c_void,
        state: *const c_void,
        body: &mut SinewIkBody<'_>,
    ) -> SinewStatus,
>;

/// Lets time pass in each update, at the character's speed.
pub type SinewStageAdvance =
    Option<unsafe extern "C" fn(user: *mut c_void, state: *mut c_void, seconds: f64)>;

/// Looks at the pose so far and at the world, right before the stage is applied.
pub type SinewStageSense = Option<
    unsafe extern "C" fn(
        user: *mut c_void,
        state: *mut c_void,
        body: &SinewIkBody<'_>,
        world: &mut SinewWorld<'_>,
    ) -> SinewStatus,
>;

/// Something that changes a character's pose and may remember from frame to frame, such as recoil. In a crowd
/// its callbacks run on any thread. A status other than `SINEW_OK` fails the evaluation.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SinewStage {
    /// Set by `sinew_stage_defaults`.
    pub size: u32,
    /// `SINEW_STAGE_*`; before the solvers by default. Stages of one order run as they were added.
    pub order: u32,
    /// It may not be null.
    pub apply: SinewStageApply,
    /// Or null.
    pub advance: SinewStageAdvance,
    /// Or null.
    pub sense: SinewStageSense,
    /// Given to each callback. It is kept, also by clones.
    pub user: *mut c_void,
    /// What it remembers at first. The character keeps a copy, aligned to 8 bytes, which is in its clones and
    /// snapshots byte for byte. So keep pointers out of it.
    pub state: *const c_void,
    /// The bytes in `state`.
    pub state_size: usize,
    /// The only joints, beside those above them, that it reads in model space. Saying so is faster. With null,
    /// it may read all.
    pub reads: *const u32,
    /// The length of `reads`.
    pub read_count: usize,
}

impl Options for SinewStage {}

impl Default for SinewStage {
    fn default() -> Self {
        Self {
            size: 0,
            order: SINEW_STAGE_BEFORE_IK,
            apply: None,
            advance: None,
            sense: None,
            user: std::ptr::null_mut(),
            state: std::ptr::null(),
            state_size: 0,
            reads: std::ptr::null(),
            read_count: 0,
        }
    }
}

#[derive(Clone)]
pub(crate) struct OwnStage {
    pub order: u32,
    apply: SinewStageApply,
    advance: SinewStageAdvance,
    sense: SinewStageSense,
    user: *mut c_void,
    /// In words, for their alignment.
    pub state: Vec<u64>,
    reads: Option<Vec<JointId>>,
}

// SAFETY: the game agrees that its callbacks run with `user` on any thread.
unsafe impl Send for OwnStage {}
// SAFETY: as above.
unsafe impl Sync for OwnStage {}

impl OwnStage {
    pub unsafe fn new(asked: &SinewStage, asset: &sinew::Asset) -> Result<Self> {
        sinew::limits::check("bytes of a stage's state", asked.state_size, SINEW_MAX_STAGE_STATE)?;
        let bytes = list("state", asked.state.cast::<u8>(), asked.state_size)?;
        let mut state = vec![0; bytes.len().div_ceil(size_of::<u64>())];
        bytemuck::cast_slice_mut::<u64, u8>(&mut state)[..bytes.len()].copy_from_slice(bytes);
        let reads = list("reads", asked.reads, asked.read_count)?.iter();
        let reads = reads.map(|&joint| joint_of(asset, joint)).collect::<Result<_>>()?;
        Ok(Self {
            order: pick("order", 0..3, asked.order)?,
            apply: Some(asked.apply.ok_or_else(|| null("apply"))?),
            advance: asked.advance,
            sense: asked.sense,
            user: asked.user,
            state,
            reads: (!asked.reads.is_null()).then_some(reads),
        })
    }
}

impl Stage for OwnStage {
    fn apply(&self, body: &mut SinewIkBody<'_>) -> sinew::Result<()> {
        let Some(apply) = self.apply else { return Ok(()) };
        // SAFETY: the game gave the function, its `user` and the state's size together.
        from_callback(unsafe { apply(self.user, self.state.as_ptr().cast(), body) })
    }

    fn advance(&mut self, step: Time) {
        if let Some(advance) = self.advance {
            // SAFETY: as above.
            unsafe { advance(self.user, self.state.as_mut_ptr().cast(), step.seconds()) };
        }
    }

    fn sense(&mut self, body: &SinewIkBody<'_>, world: &mut SinewWorld<'_>) -> sinew::Result<()> {
        let Some(sense) = self.sense else { return Ok(()) };
        // SAFETY: as above.
        from_callback(unsafe { sense(self.user, self.state.as_mut_ptr().cast(), body, world) })
    }

    fn save(&self, out: &mut StateWriter<'_>) {
        bytemuck::cast_slice::<u64, u32>(&self.state).iter().for_each(|&word| out.put(word));
    }

    fn restore(&mut self, input: &mut StateReader<'_>) {
        bytemuck::cast_slice_mut::<u64, u32>(&mut self.state).fill_with(|| input.get());
    }

    fn reads(&self) -> Option<&[JointId]> {
        self.reads.as_deref()
    }

    fn follows_ik(&self) -> bool {
        self.order == SINEW_STAGE_AFTER_IK
    }
}
