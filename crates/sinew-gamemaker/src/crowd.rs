//! Many characters in one call.

use sinew::crowd::{self, Crowd};
use sinew::math::DualQuat;
use sinew::{Asset, Player, Result, Skeleton, Skinning, Time};

use crate::arguments::{Address, invalid, room};
use crate::character::{Character, check_step};
use crate::handles::Lent;
use crate::player::pose_bytes;
use crate::state::State;

/// Two doubles.
const RECORD: usize = 16;

impl crowd::Character for Lent<Character> {
    fn advance(&mut self, step: Time) -> Result<()> {
        self.item.update(step.seconds())
    }

    fn player(&self) -> &Player {
        &self.item.player
    }
}

impl State {
    /// The buffer starts with a record for each of `count` characters: its handle and the seconds to pass. Each is replaced by
    /// its number of events and its time, and the pose arrays are written after them all.
    pub fn update_crowd(&mut self, count: f64, mut address: Address, size: f64) -> Result<()> {
        let outcome = self.run_crowd(count as usize, address.bytes(size)?);
        for member in self.members.drain(..) {
            self.characters.take_back(member);
        }
        outcome
    }

    fn run_crowd(&mut self, count: usize, buffer: &mut [u8]) -> Result<()> {
        let mut pose_size = 0;
        let records = room(buffer, count.saturating_mul(RECORD))?.chunks_exact(RECORD);
        for (index, record) in records.enumerate() {
            let [handle, seconds]: [f64; 2] = bytemuck::pod_read_unaligned(record);
            check_step(seconds).map_err(|error| invalid(format!("member {index}: {error}")))?;
            let member = self.characters.lend(handle)?;
            pose_size += member.item.player.asset().skin().len() * size_of::<DualQuat>();
            self.members.push(member);
        }
        let (records, poses) =
            room(buffer, count * RECORD + pose_size)?.split_at_mut(count * RECORD);
        for (member, record) in self.members.iter_mut().zip(records.chunks_exact_mut(RECORD)) {
            let [_, seconds]: [f64; 2] = bytemuck::pod_read_unaligned(record);
            member.item.update(seconds)?;
            record.copy_from_slice(bytemuck::bytes_of(&[
                member.item.events.len() as f64,
                member.item.time(),
            ]));
        }
        let crowd = match &mut self.crowd {
            Some(crowd) => crowd,
            none => none.insert(empty_crowd()?),
        };
        crowd.evaluate(&mut self.members)?;
        poses.copy_from_slice(pose_bytes(crowd.palettes()));
        Ok(())
    }
}

/// With an asset of its own, so that it keeps none of the game's alive.
fn empty_crowd() -> Result<Crowd> {
    Ok(Crowd::new(&Asset::builder(&Skeleton::builder().build()?).build()?, Skinning::DualQuat))
}
