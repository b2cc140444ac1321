//! Things that GML knows by number.

use sinew::{Error, Result};

use crate::arguments::invalid;

/// A handle is its slot, plus this many times a serial number that no other handle has had.
const SLOTS: u64 = 1 << 20;

pub struct Handles<T> {
    kind: &'static str,
    /// Each with its handle, which is 0 if it is free. The item is away while it is lent.
    slots: Vec<(f64, Option<Box<T>>)>,
    free: Vec<usize>,
}

impl<T> Handles<T> {
    pub const fn new(kind: &'static str) -> Self {
        Self { kind, slots: Vec::new(), free: Vec::new() }
    }

    pub fn add(&mut self, item: T) -> Result<f64> {
        static SERIAL: std::sync::atomic::AtomicU64 = std::sync::atomic::AtomicU64::new(1);
        let slot = self.free.pop().unwrap_or(self.slots.len());
        sinew::limits::check("handles", slot + 1, SLOTS as usize)?;
        if slot == self.slots.len() {
            self.slots.push((0.0, None));
        }
        let serial = SERIAL.fetch_add(1, std::sync::atomic::Ordering::Relaxed);
        let handle = (serial * SLOTS + slot as u64) as f64;
        self.slots[slot] = (handle, Some(item.into()));
        Ok(handle)
    }

    fn slot(&self, handle: f64) -> Result<usize> {
        let slot = (handle as u64 % SLOTS) as usize;
        match self.slots.get(slot) {
            Some((own, Some(_))) if *own == handle => Ok(slot),
            _ => Err(self.unknown(handle)),
        }
    }

    #[cold]
    fn unknown(&self, handle: f64) -> Error {
        invalid(format!(
            "{handle} is no {}, or one that has been destroyed or is given twice",
            self.kind
        ))
    }

    pub fn get(&mut self, handle: f64) -> Result<&mut T> {
        let slot = self.slot(handle)?;
        Ok(self.slots[slot].1.as_mut().expect("it has been checked"))
    }

    pub fn has(&self, handle: f64) -> bool {
        self.slot(handle).is_ok()
    }

    pub fn find(&self, fits: impl Fn(&T) -> bool) -> Option<f64> {
        let mut slots = self.slots.iter();
        slots.find(|(_, item)| item.as_deref().is_some_and(&fits)).map(|&(handle, _)| handle)
    }

    pub fn remove(&mut self, handle: f64) -> Result<()> {
        let slot = self.slot(handle)?;
        self.slots[slot] = (0.0, None);
        self.free.push(slot);
        Ok(())
    }

    pub fn lend(&mut self, handle: f64) -> Result<Lent<T>> {
        let slot = self.slot(handle)?;
        Ok(Lent { slot, item: self.slots[slot].1.take().expect("it has been checked") })
    }

    pub fn take_back(&mut self, lent: Lent<T>) {
        self.slots[lent.slot].1 = Some(lent.item);
    }
}

pub struct Lent<T> {
    slot: usize,
    pub item: Box<T>,
}
