//! Choosing vector instructions.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use sinew::InstructionSet;

use crate::arguments::*;
use crate::plain::*;
use crate::status::*;

/// The name of the vector instructions in use, such as `avx2`. At first they are the widest that the machine has.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_instruction_set(out: Option<&mut MaybeUninit<SinewText>>) -> SinewStatus {
    guard(|| give(need!(out), InstructionSet::current().name()))
}

/// How many sets this machine can run.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_instruction_set_count(out: Option<&mut MaybeUninit<u32>>) -> SinewStatus {
    guard(|| give_index(need!(out), InstructionSet::available().count()))
}

/// The name of one of them, narrowest first.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_instruction_set_name(
    set: u32,
    out: Option<&mut MaybeUninit<SinewText>>,
) -> SinewStatus {
    guard(|| {
        give(need!(out), pick_counted("instruction set", InstructionSet::available, set)?.name())
    })
}

/// Uses the set of this name from now on, on all threads. All give the same bits.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_instruction_set_select(name: *const c_char) -> SinewStatus {
    guard(|| {
        let name = text("name", name)?;
        let found = InstructionSet::available().find(|set| set.name() == name);
        Ok(found.ok_or_else(|| invalid(format!("this machine cannot run {name:?}")))?.select()?)
    })
}
