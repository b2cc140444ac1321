//! The left stick of any gamepad.

use sinew::glam::Vec2;

#[derive(Default)]
pub struct Gamepad {
    /// Opened when it is first asked.
    #[cfg(any(feature = "gamepad", not(target_os = "linux")))]
    all: Option<Option<gilrs::Gilrs>>,
}

impl Gamepad {
    /// Right and up, from -1 to 1.
    #[cfg(any(feature = "gamepad", not(target_os = "linux")))]
    pub fn stick(&mut self) -> Vec2 {
        let Some(all) = self.all.get_or_insert_with(|| gilrs::Gilrs::new().ok()) else {
            return Vec2::ZERO;
        };
        while all.next_event().is_some() {}
        let axes = [gilrs::Axis::LeftStickX, gilrs::Axis::LeftStickY];
        all.gamepads().map(|(_, pad)| Vec2::from(axes.map(|axis| pad.value(axis)))).sum()
    }

    #[cfg(not(any(feature = "gamepad", not(target_os = "linux"))))]
    pub fn stick(&mut self) -> Vec2 {
        Vec2::ZERO
    }
}
