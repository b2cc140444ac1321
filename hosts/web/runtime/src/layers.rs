//! Layers, and what they are told to play.

use sinew::curve::Ease;
use sinew::player::{Layer, LayerId, LayerMut, LayerState};
use sinew::pose::{Mask, Pose};
use sinew::{Play, Result};

use crate::character::Character;
use crate::memory::Maybe;
use crate::names::Name;
use crate::status::{Status, answer};

impl Character {
    /// JavaScript has only the indices that it was given.
    pub fn layer_id(&self, index: usize) -> LayerId {
        self.player.layer_ids().nth(index).expect("no layer is ever removed")
    }

    fn layer(&self, index: usize) -> &LayerState {
        self.player.layer(self.layer_id(index))
    }

    fn layer_mut(&mut self, index: usize) -> LayerMut<'_> {
        self.player.layer_mut(self.layer_id(index))
    }
}

/// An empty mask for `layer_add`.
#[unsafe(no_mangle)]
extern "C" fn mask_new(character: &Character) -> Box<Mask> {
    Mask::none(character.asset().skeleton()).into()
}

#[unsafe(no_mangle)]
extern "C" fn mask_free(_mask: Box<Mask>) {}

#[unsafe(no_mangle)]
extern "C" fn mask_add(
    mask: &mut Mask,
    character: &Character,
    top: Name,
    weight: f32,
    feather: u32,
) -> Status {
    answer(|| {
        let feather = feather.try_into().unwrap_or(u16::MAX);
        *mask = mask.clone().with_feathered(top.joint(character.asset())?, weight, feather)?;
        Ok(())
    })
}

/// `reference` is the clip whose first pose an additive layer differs from.
#[unsafe(no_mangle)]
extern "C" fn layer_add(
    character: &mut Character,
    name: Name,
    mode: Name,
    weight: f32,
    mask: Option<&Mask>,
    stored_mask: Option<Name>,
    reference: Option<Name>,
) -> Status {
    answer(|| {
        let asset = character.asset();
        let mut layer = Layer::new(&name.text()).weight(weight);
        let stored_mask = stored_mask.map(|name| asset.mask(&name.text())).transpose()?;
        layer = stored_mask.or(mask.cloned()).into_iter().fold(layer, Layer::mask);
        let mut pose = Pose::new(asset.skeleton());
        if let Some(clip) = reference {
            asset.clip(&clip.text())?.sample(0.0, &mut pose)?;
        }
        layer = match mode.choose("the mode", &["override", "additive", "modelSpace"])? {
            0 => layer,
            1 => layer.additive(pose),
            _ => layer.model_space(),
        };
        Ok(character.player.add_layer(layer)?.index())
    })
}

#[unsafe(no_mangle)]
extern "C" fn layer_find(character: &Character, name: Name) -> Status {
    answer(|| Ok(character.player.layer_id(&name.text())?.index()))
}

/// How to play a clip.
#[repr(C)]
struct How<'a> {
    repeat: Name,
    fade: Maybe<'a>,
    inertial: Maybe<'a>,
    ease: Option<&'a [f32; 4]>,
    speed: Maybe<'a>,
    start: Maybe<'a>,
    is_mirrored: u32,
}

impl How<'_> {
    fn to_play(&self) -> Result<Play> {
        let repeat = self.repeat.choose("repeat", &["loop", "once", "pingPong"])?;
        let mut play = [Play::looping(), Play::once(), Play::ping_pong()][repeat];
        play = self.fade.into_iter().copied().fold(play, Play::fade);
        play = self.inertial.into_iter().copied().fold(play, Play::inertial);
        play = self.speed.into_iter().copied().fold(play, Play::speed);
        play = self.start.into_iter().copied().fold(play, Play::start_at);
        if let Some(&[x1, y1, x2, y2]) = self.ease {
            play = play.ease(Ease::cubic_bezier(x1, y1, x2, y2)?);
        }
        Ok(if self.is_mirrored == 0 { play } else { play.mirrored() })
    }
}

#[unsafe(no_mangle)]
extern "C" fn layer_play(character: &mut Character, layer: usize, clip: Name, how: &How) -> Status {
    answer(|| character.layer_mut(layer).play(&*clip.text(), how.to_play()?))
}

#[unsafe(no_mangle)]
extern "C" fn layer_change(
    character: &mut Character,
    layer: usize,
    clip: Name,
    how: &How,
) -> Status {
    answer(|| character.layer_mut(layer).change(&*clip.text(), how.to_play()?))
}

#[unsafe(no_mangle)]
extern "C" fn layer_queue(
    character: &mut Character,
    layer: usize,
    clip: Name,
    how: &How,
) -> Status {
    answer(|| character.layer_mut(layer).queue(&*clip.text(), how.to_play()?))
}

#[unsafe(no_mangle)]
extern "C" fn layer_play_matching(
    character: &mut Character,
    layer: usize,
    database: Name,
) -> Status {
    answer(|| character.layer_mut(layer).play_matching(&database.text()))
}

#[unsafe(no_mangle)]
extern "C" fn layer_stop(character: &mut Character, layer: usize, seconds: f32) -> Status {
    answer(|| character.layer_mut(layer).stop(seconds))
}

#[unsafe(no_mangle)]
extern "C" fn layer_seek(character: &mut Character, layer: usize, seconds: f64) -> Status {
    answer(|| character.layer_mut(layer).seek(seconds))
}

#[unsafe(no_mangle)]
extern "C" fn layer_set_clip_speed(character: &mut Character, layer: usize, speed: f32) -> Status {
    answer(|| character.layer_mut(layer).set_clip_speed(speed))
}

#[unsafe(no_mangle)]
extern "C" fn layer_fade_weight(
    character: &mut Character,
    layer: usize,
    weight: f32,
    seconds: f32,
) -> Status {
    answer(|| character.layer_mut(layer).fade_weight(weight, seconds))
}

#[unsafe(no_mangle)]
extern "C" fn layer_clip(character: &Character, layer: usize) -> Option<Name> {
    character.layer(layer).clip().map(|clip| Name::of(clip.name()))
}

#[unsafe(no_mangle)]
extern "C" fn layer_time(character: &Character, layer: usize) -> f32 {
    character.layer(layer).time()
}

#[unsafe(no_mangle)]
extern "C" fn layer_weight(character: &Character, layer: usize) -> f32 {
    character.layer(layer).weight()
}

#[unsafe(no_mangle)]
extern "C" fn layer_is_finished(character: &Character, layer: usize) -> Status {
    character.layer(layer).is_finished().into()
}

#[unsafe(no_mangle)]
extern "C" fn layer_is_fading(character: &Character, layer: usize) -> Status {
    character.layer(layer).is_fading().into()
}
