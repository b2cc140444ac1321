//! Many characters in one call.

use std::ffi::c_void;
use std::mem::MaybeUninit;
use std::ptr::NonNull;
use std::sync::{Mutex, PoisonError};

use sinew::crowd::{Character, Crowd, CrowdSlice, SocketId};
use sinew::glam::Vec3;
use sinew::ik::{Body as SinewIkBody, Ground};
use sinew::plan::Plan;
use sinew::player::Socket;
use sinew::{Asset, Player, Time, Transform};

use crate::arguments::*;
use crate::asset::SinewAsset;
use crate::character::SinewCharacter;
use crate::destination::SinewDestination;
use crate::plain::*;
use crate::skeleton::joint_of;
use crate::status::*;

/// The poses of many characters, of any assets, by their index in the list last given. It gives the same bits as
/// frames do, but faster.
pub struct SinewCrowd {
    pub(crate) crowd: Crowd,
    asset: Asset,
    pub(crate) sockets: Vec<SocketId>,
    /// Memory for the list.
    members: Vec<Member>,
    /// The last list that was found to have no character twice.
    distinct: Vec<Member>,
}

/// A character that the game has lent for one call. It is borrowed for one method at a time, so on one
/// thread it does no harm to have it twice.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Member(NonNull<SinewCharacter>);

// SAFETY: a list for several threads is checked for repeats, and a ground query agrees to run on any.
unsafe impl Send for Member {}

impl AsMut<Player> for Member {
    #[inline]
    fn as_mut(&mut self) -> &mut Player {
        // SAFETY: by the header's rules it is valid, and nothing else uses it during the call.
        unsafe { &mut (*self.0.as_ptr()).player }
    }
}

impl Character for Member {
    #[inline]
    fn advance(&mut self, step: Time) -> sinew::Result<()> {
        self.as_mut().advance(step)
    }

    #[inline]
    fn player(&self) -> &Player {
        // SAFETY: as above.
        unsafe { &(*self.0.as_ptr()).player }
    }

    fn player_mut(&mut self) -> Option<&mut Player> {
        Some(self.as_mut())
    }

    #[inline]
    fn write_plan<'a>(&'a self, plan: &mut Plan<'a>) -> sinew::Result<()> {
        // SAFETY: as above.
        match unsafe { self.0.as_ref() }.plan() {
            Some(own) => return own.write(Some(self.player()), plan),
            None => self.player().write_plan(plan),
        }
        Ok(())
    }
}

/// The ground query for a list that has been gathered.
unsafe fn ground_of(
    characters: *const *mut SinewCharacter,
) -> impl Fn(usize, Vec3) -> Option<Ground> + Copy {
    // SAFETY: the index is a member's, and of that only the player is borrowed.
    move |index, from| unsafe { (**characters.add(index)).ground }.below(from)
}

impl SinewCrowd {
    unsafe fn gather(&mut self, characters: *const *mut SinewCharacter, count: usize) -> Result {
        self.members.clear();
        for (index, &character) in list("characters", characters, count)?.iter().enumerate() {
            let missing = || null(&format!("characters[{index}]"));
            self.members.push(Member(NonNull::new(character).ok_or_else(missing)?));
        }
        Ok(())
    }

    fn add_socket(
        &mut self,
        asset: &Asset,
        joint: u32,
        offset: Option<&SinewTransform>,
        out: &mut MaybeUninit<u32>,
    ) -> Result {
        let offset = offset.map_or(Transform::IDENTITY, |&offset| offset.into());
        self.sockets
            .push(self.crowd.add_socket_for(asset, Socket::new(joint_of(asset, joint)?, offset))?);
        give_index(out, self.sockets.len() - 1)
    }

    fn refuse_repeats(&mut self) -> Result {
        if self.members != self.distinct {
            self.distinct.clone_from(&self.members);
            self.distinct.sort_unstable();
            if self.distinct.windows(2).any(|pair| pair[0] == pair[1]) {
                self.distinct.clear();
                return Err(invalid("a character is in the list twice"));
            }
            self.distinct.clone_from(&self.members);
        }
        Ok(())
    }

    pub(crate) fn index(&self, character: usize) -> Result<usize> {
        pick("character", 0..self.crowd.len(), character.try_into().unwrap_or(SINEW_NONE))
    }
}

/// Does one part of a crowd's work.
pub type SinewJob = Option<unsafe extern "C" fn(work: *mut c_void, part: u32)>;

/// Calls `job(work, part)` for each part below `parts`, on any threads, and returns when all are done. It must
/// not throw.
pub type SinewDispatch =
    Option<unsafe extern "C" fn(user: *mut c_void, parts: u32, job: SinewJob, work: *mut c_void)>;

/// Changes the pose of the character at an index of the list. A status other than `SINEW_OK` fails that character.
pub type SinewCrowdAdjust = Option<
    unsafe extern "C" fn(
        user: *mut c_void,
        character: usize,
        body: &mut SinewIkBody<'_>,
    ) -> SinewStatus,
>;

/// The parts of one update, each with its result once it has run.
struct Work<'a> {
    parts: Vec<Mutex<(Option<CrowdSlice<'a, Member>>, Result)>>,
    characters: *const *mut SinewCharacter,
    seconds: f64,
}

impl<'a> Work<'a> {
    fn new(
        parts: impl Iterator<Item = CrowdSlice<'a, Member>>,
        characters: *const *mut SinewCharacter,
        seconds: f64,
    ) -> Self {
        Self {
            parts: parts.map(|part| Mutex::new((Some(part), Ok(())))).collect(),
            characters,
            seconds,
        }
    }

    unsafe fn finish(
        self,
        dispatch: unsafe extern "C" fn(*mut c_void, u32, SinewJob, *mut c_void),
        user: *mut c_void,
    ) -> Result {
        dispatch(user, self.parts.len() as u32, Some(job), (&raw const self).cast_mut().cast());
        // Any part that the dispatcher left out.
        (0..self.parts.len()).for_each(|part| self.run(part));
        let mut entries = self.parts.into_iter().map(Mutex::into_inner);
        entries.try_for_each(|entry| entry.unwrap_or_else(PoisonError::into_inner).1)
    }

    fn run(&self, part: usize) {
        let Some(mut entry) = self.parts.get(part).and_then(|entry| entry.lock().ok()) else {
            return;
        };
        let (slice, result) = &mut *entry;
        if let Some(slice) = slice.take() {
            // SAFETY: the slice is of this list.
            let ground = unsafe { ground_of(self.characters) };
            *result = contain(|| Ok(slice.update_on(self.seconds, ground)?));
        }
    }
}

unsafe extern "C" fn job(work: *mut c_void, part: u32) {
    // SAFETY: this is the pointer that the dispatcher was given, and that has not returned.
    unsafe { work.cast::<Work<'_>>().as_ref() }.inspect(|work| work.run(part as usize));
}

/// Makes an empty crowd, with palettes for a `SINEW_SKINNING_*`. `asset` is the one that
/// `sinew_crowd_add_socket` is for.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_crowd_create(
    asset: Option<&SinewAsset>,
    skinning: u32,
    out: Option<&mut MaybeUninit<Box<SinewCrowd>>>,
) -> SinewStatus {
    guard(|| {
        let asset = need!(asset).asset.clone();
        give(
            need!(out),
            SinewCrowd {
                crowd: Crowd::new(&asset, self::skinning(skinning)?),
                asset,
                sockets: Vec::new(),
                members: Vec::new(),
                distinct: Vec::new(),
            },
        )
    })
}

/// Frees it. Null is allowed.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_crowd_destroy(crowd: Option<Box<SinewCrowd>>) {
    drop(crowd);
}

/// Has a place on a joint computed for every character of the crowd's asset, and gives its index. A null
/// `offset` is the joint itself. This empties the crowd until its next update.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_crowd_add_socket(
    crowd: Option<&mut SinewCrowd>,
    joint: u32,
    offset: Option<&SinewTransform>,
    out: Option<&mut MaybeUninit<u32>>,
) -> SinewStatus {
    guard(|| {
        let crowd = need!(crowd);
        crowd.add_socket(&crowd.asset.clone(), joint, offset, need!(out))
    })
}

/// The same for the characters of any asset.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_crowd_add_socket_for(
    crowd: Option<&mut SinewCrowd>,
    asset: Option<&SinewAsset>,
    joint: u32,
    offset: Option<&SinewTransform>,
    out: Option<&mut MaybeUninit<u32>>,
) -> SinewStatus {
    guard(|| need!(crowd).add_socket(&need!(asset).asset, joint, offset, need!(out)))
}

/// Lets time pass for every character, and computes the poses that their detail asks for. If one character
/// fails, the message names it, and all others are updated. One that is listed twice is updated twice.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_crowd_update(
    crowd: Option<&mut SinewCrowd>,
    characters: *const *mut SinewCharacter,
    count: usize,
    seconds: f64,
) -> SinewStatus {
    guard(|| {
        let crowd = need!(crowd);
        crowd.gather(characters, count)?;
        Ok(crowd.crowd.update_on(&mut crowd.members, seconds, ground_of(characters))?)
    })
}

/// The same for characters that have been updated already.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_crowd_evaluate(
    crowd: Option<&mut SinewCrowd>,
    characters: *const *mut SinewCharacter,
    count: usize,
) -> SinewStatus {
    guard(|| {
        let crowd = need!(crowd);
        crowd.gather(characters, count)?;
        Ok(crowd.crowd.evaluate_on(&mut crowd.members, ground_of(characters))?)
    })
}

/// The same with a callback on each pose, as for `sinew_character_evaluate_with`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_crowd_evaluate_with(
    crowd: Option<&mut SinewCrowd>,
    characters: *const *mut SinewCharacter,
    count: usize,
    adjust: SinewCrowdAdjust,
    user: *mut c_void,
) -> SinewStatus {
    guard(|| {
        let crowd = need!(crowd);
        let adjust = need!(adjust);
        crowd.gather(characters, count)?;
        let first = crowd.members.as_ptr().addr();
        Ok(crowd.crowd.evaluate_with(&mut crowd.members, |member, body| {
            let index = (std::ptr::from_mut(member).addr() - first) / size_of::<Member>();
            from_callback(adjust(user, index, body))
        })?)
    })
}

/// As `sinew_crowd_update`, in at most `parts` parts on the game's own threads. The results are the same. It
/// makes one small allocation, and refuses a character that is in the list twice.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_crowd_update_parallel(
    crowd: Option<&mut SinewCrowd>,
    characters: *const *mut SinewCharacter,
    count: usize,
    seconds: f64,
    parts: u32,
    dispatch: SinewDispatch,
    user: *mut c_void,
) -> SinewStatus {
    guard(|| {
        let crowd = need!(crowd);
        let dispatch = need!(dispatch);
        crowd.gather(characters, count)?;
        crowd.refuse_repeats()?;
        Time::step(seconds)?;
        let parts = crowd.crowd.parts(&mut crowd.members, parts as usize);
        Work::new(parts, characters, seconds).finish(dispatch, user)
    })
}

/// As `sinew_crowd_update_parallel`, with the palettes written straight into the game's memory. The crowd then
/// has none of its own. With a null `dispatch` it is as `sinew_crowd_update`. There is just one part unless the
/// offsets rise from each character to the next.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_crowd_update_into(
    crowd: Option<&mut SinewCrowd>,
    characters: *const *mut SinewCharacter,
    count: usize,
    seconds: f64,
    destination: Option<&SinewDestination>,
    parts: u32,
    dispatch: SinewDispatch,
    user: *mut c_void,
) -> SinewStatus {
    guard(|| {
        let crowd = need!(crowd);
        let destination = need!(destination).borrow(count)?;
        crowd.gather(characters, count)?;
        Time::step(seconds)?;
        let Some(dispatch) = dispatch else {
            let mut parts = crowd.crowd.parts_into(&mut crowd.members, 1, destination)?;
            return Ok(parts.try_for_each(|part| part.update_on(seconds, ground_of(characters)))?);
        };
        crowd.refuse_repeats()?;
        let parts = crowd.crowd.parts_into(&mut crowd.members, parts as usize, destination)?;
        Work::new(parts, characters, seconds).finish(dispatch, user)
    })
}

/// The same on one thread, for characters that have been updated already.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_crowd_evaluate_into(
    crowd: Option<&mut SinewCrowd>,
    characters: *const *mut SinewCharacter,
    count: usize,
    destination: Option<&SinewDestination>,
) -> SinewStatus {
    guard(|| {
        let crowd = need!(crowd);
        let destination = need!(destination).borrow(count)?;
        crowd.gather(characters, count)?;
        let mut parts = crowd.crowd.parts_into(&mut crowd.members, 1, destination)?;
        Ok(parts.try_for_each(|part| part.evaluate_on(ground_of(characters)))?)
    })
}
