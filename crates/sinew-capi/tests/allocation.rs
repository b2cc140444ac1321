//! Plans, stages, lone solvers and steppers allocate nothing in a frame, after their first.

#![allow(unsafe_code, reason = "it calls the C interface, and counts in the allocator")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::ffi::c_void;
use std::mem::MaybeUninit;
use std::ptr::null;

use sinew::machine::{Definition, Layer, Machine, State};
use sinew_capi::asset::SinewAsset;
use sinew_capi::ik::{SinewGoal, SinewSolver};
use sinew_capi::plain::{SINEW_SKINNING_LINEAR, SinewVec3};
use sinew_capi::status::{SINEW_OK, SinewStatus};
use sinew_capi::{character::*, clip::*, frame::*, model_pose::*, own_stage::*, plan::*};
use sinew_capi::{player::*, pose::*, solving::*, stage_calls::*, stepper::*};

thread_local!(static COUNT: Cell<usize> = const { Cell::new(0) });

struct Counting;

// SAFETY: the system's allocator does the work.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        COUNT.set(COUNT.get() + 1);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

fn ask<T>(call: impl FnOnce(Option<&mut MaybeUninit<T>>) -> SinewStatus) -> T {
    let mut out = MaybeUninit::uninit();
    assert_eq!(call(Some(&mut out)), SINEW_OK);
    // SAFETY: a call that succeeds writes its output.
    unsafe { out.assume_init() }
}

fn hero() -> Box<SinewAsset> {
    let mut definition = Definition::new("Logic");
    definition.flag("GO");
    let layer = definition.layer(Layer::new("Body"));
    definition.state(layer, State::clip("Walk", "Walk"));
    let hero = sinew_mannequin::asset().to_builder().machine(Machine::new(definition).unwrap());
    hero.build().unwrap().into()
}

extern "C" fn leave_alone(
    _: *mut c_void,
    _: *const c_void,
    _: &mut sinew::ik::Body<'_>,
) -> SinewStatus {
    SINEW_OK
}

#[test]
fn a_second_frame_allocates_nothing() {
    let hero = hero();
    let hero = Some(&*hero);
    let clip = ask(|out| sinew_asset_clip(hero, 1, out));
    let mut player = ask(|out| sinew_player_create(hero, out));
    let mut frame = ask(|out| sinew_frame_create(hero, SINEW_SKINNING_LINEAR, out));
    let mut pose = ask(|out| sinew_pose_create(hero, out));
    let mut model = ask(|out| sinew_model_pose_create(hero, out));
    let mut stepper = ask(|out| unsafe { sinew_stepper_create(hero, null(), true, out) });
    let size = size_of::<SinewSolver>() as u32;
    let spine = SinewSolver { size, root: 1, tip: 3, ..Default::default() };
    let ik = ask(|out| unsafe { sinew_ik_create(hero, &spine, out) });
    let size = size_of::<SinewStage>() as u32;
    let stage = SinewStage { size, apply: Some(leave_alone), ..Default::default() };
    ask(|out| unsafe { sinew_character_add_stage(Some(&mut player), &stage, out) });
    let goal =
        SinewGoal { position: SinewVec3::default(), weight: 1.0, pole: null(), rotation: null() };

    let mut allocations_in_a_frame = || {
        let before = COUNT.get();
        ask(|out| unsafe {
            sinew_ik_solve_pose(Some(&ik), Some(&mut pose), Some(&mut model), &goal, 1, out)
        });
        let statuses = [
            sinew_stepper_set_flag(Some(&mut stepper), 0, true),
            sinew_stepper_update(Some(&mut stepper), 0.1),
            sinew_character_update(Some(&mut player), 0.1),
            sinew_character_start_plan(Some(&mut player)),
            sinew_character_plan_clip(Some(&mut player), Some(&clip), 0.5, 0.5, false),
            sinew_character_plan_pose(Some(&mut player), Some(&pose), 0.5),
            sinew_character_evaluate(Some(&mut player), Some(&mut frame)),
        ];
        assert_eq!(statuses, [SINEW_OK; 7]);
        COUNT.get() - before
    };
    assert!(allocations_in_a_frame() > 0);
    assert_eq!(allocations_in_a_frame(), 0);
}
