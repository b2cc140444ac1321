mod clock;
mod events;
mod fades;
mod layers;
mod overrides;
mod properties;
mod root_motion;
mod snapshot;
