//! Many characters in one call.

use sinew::crowd::{Destination, SocketId};
use sinew::{Asset, Result};

use crate::character::Character;
use crate::frame::{Format, socket, spans};
use crate::ground;
use crate::memory::{Matrix, Span, to_matrix};
use crate::names::Name;
use crate::status::{Status, answer, invalid};

/// The floats in a row of an RGBA texture that is 1,024 wide.
const ROW: usize = 4096;

pub struct Crowd {
    crowd: sinew::crowd::Crowd,
    format: Format,
    sockets: Vec<SocketId>,
    /// JavaScript fills it before each call, with handles that are alive and all differ.
    handles: Vec<*mut Character>,
    /// For 4×4 matrices: the palettes in whole rows, where each starts, and where the last ends.
    floats: Vec<f32>,
    offsets: Vec<usize>,
    end: usize,
}

impl Crowd {
    fn run(&mut self, seconds: Option<f64>) -> Result<()> {
        // SAFETY: such handles are as good as exclusive references.
        let characters: &mut [&mut Character] = unsafe {
            std::slice::from_raw_parts_mut(self.handles.as_mut_ptr().cast(), self.handles.len())
        };
        let part = if self.format == Format::Columns4x4 {
            self.offsets.clear();
            self.end = 0;
            for character in &*characters {
                self.offsets.push(self.end);
                self.end += character.asset().skin().len() * size_of::<Matrix>() / size_of::<f32>();
            }
            self.floats.resize(self.end.max(1).next_multiple_of(ROW), 0.0);
            let destination = Destination::columns_4x4(&mut self.floats, &self.offsets).kept();
            self.crowd.parts_into(characters, 1, destination)?.next()
        } else {
            self.crowd.parts(characters, 1).next()
        };
        part.map_or(Ok(()), |part| match seconds {
            Some(seconds) => part.update_on(seconds, ground::below),
            None => part.evaluate_on(ground::below),
        })
    }

    fn check(&self, character: usize) -> Result<usize> {
        let absent = || invalid("the crowd's last update had no character of that index");
        (character < self.crowd.len()).then_some(character).ok_or_else(absent)
    }
}

#[unsafe(no_mangle)]
extern "C" fn crowd_new(asset: &Asset, format: Name) -> Status {
    answer(|| {
        let format = Format::named(format)?;
        Ok(Box::new(Crowd {
            crowd: sinew::crowd::Crowd::new(asset, format.skinning()),
            format,
            sockets: Vec::new(),
            handles: Vec::new(),
            floats: vec![0.0; ROW],
            offsets: Vec::new(),
            end: 0,
        }))
    })
}

#[unsafe(no_mangle)]
extern "C" fn crowd_free(_crowd: Box<Crowd>) {}

#[unsafe(no_mangle)]
extern "C" fn crowd_add_socket(crowd: &mut Crowd, asset: &Asset, name: Name) -> Status {
    answer(|| {
        crowd.sockets.push(crowd.crowd.add_socket_for(asset, socket(asset, name)?)?);
        Ok(crowd.sockets.len() - 1)
    })
}

#[unsafe(no_mangle)]
extern "C" fn crowd_handles(crowd: &mut Crowd, count: usize) -> *mut *mut Character {
    crowd.handles.resize(count, std::ptr::null_mut());
    crowd.handles.as_mut_ptr()
}

#[unsafe(no_mangle)]
extern "C" fn crowd_run(crowd: &mut Crowd, does_time_pass: bool, seconds: f64) -> Status {
    answer(|| crowd.run(does_time_pass.then_some(seconds)))
}

/// Gives the palettes, the stretch, and the palettes in whole rows.
#[unsafe(no_mangle)]
extern "C" fn crowd_palettes(crowd: &Crowd, out: &mut [Span; 3]) {
    let none = || Span::of::<f32>(&[]);
    *out = if crowd.format == Format::Columns4x4 {
        [Span::of(&crowd.floats[..crowd.end]), none(), Span::of(&crowd.floats)]
    } else {
        let [palettes, stretch] = spans(crowd.crowd.palettes());
        [palettes, stretch, none()]
    };
}

#[unsafe(no_mangle)]
extern "C" fn crowd_first_bone(crowd: &Crowd, character: usize) -> Status {
    answer(|| Ok(crowd.crowd.first_bone(crowd.check(character)?)))
}

/// Gives the morph weights and the visibility.
#[unsafe(no_mangle)]
extern "C" fn crowd_looks(crowd: &Crowd, character: usize, out: &mut [Span; 2]) -> Status {
    answer(|| {
        let character = crowd.check(character)?;
        *out = [
            Span::of(crowd.crowd.morph_weights(character)),
            Span::of(crowd.crowd.visibility(character)),
        ];
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn crowd_socket(
    crowd: &Crowd,
    character: usize,
    socket: usize,
    out: &mut Matrix,
) -> Status {
    answer(|| {
        let socket =
            crowd.sockets.get(socket).ok_or_else(|| invalid("the crowd has no such socket"))?;
        let found = crowd.crowd.find_socket(crowd.check(character)?, *socket);
        *out = to_matrix(found.ok_or_else(|| invalid("the socket is for another asset"))?);
        Ok(())
    })
}
