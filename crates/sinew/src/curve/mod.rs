//! Keyframes: give a channel a time and get a value.
//!
//! ```
//! use sinew::curve::{Channel, Ease, Key};
//!
//! let height = Channel::new([
//!     Key::new(0.0, 0.0).eased(Ease::IN_OUT),
//!     Key::new(2.0, 10.0),
//! ])?;
//! assert_eq!(height.sample(1.0), 5.0);
//! # Ok::<(), sinew::Error>(())
//! ```

mod animation;
mod bezier;
mod channel;
mod ease;
mod key;
mod value;

pub use animation::Animation;
pub use channel::{Channel, Wrap};
pub use ease::Ease;
pub use key::{Handle, Interpolation, Key};
pub use value::Value;
