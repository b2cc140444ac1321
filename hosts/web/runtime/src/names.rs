//! Texts that both sides know by number, so that a frame copies none and makes no garbage.

use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;
use std::num::NonZeroUsize;
use std::rc::Rc;

use sinew::rig::{Role, Side};
use sinew::{Asset, Error, JointId, Result};

use crate::memory::receive;
use crate::status::{Status, answer};

#[link(wasm_import_module = "host")]
unsafe extern "C" {
    /// Tells of the next name.
    safe fn learn_name(text: *const u8, length: usize);
}

#[derive(Default)]
struct Names {
    /// Each with the role that it names, which is slow to find.
    texts: Vec<(Rc<str>, OnceCell<Option<Role>>)>,
    numbers: HashMap<Rc<str>, Name>,
}

thread_local! {
    static NAMES: RefCell<Names> = RefCell::default();
}

/// Counted from 1, so that 0 is none.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Name(NonZeroUsize);

/// As long as `nameList` in `src/wasm/scratch.ts` makes it.
pub type NameList = [Option<Name>; 16];

impl Name {
    pub fn of(text: &str) -> Self {
        NAMES.with_borrow_mut(|names| {
            if let Some(&name) = names.numbers.get(text) {
                return name;
            }
            let name = Self(NonZeroUsize::MIN.saturating_add(names.texts.len()));
            let shared = Rc::<str>::from(text);
            names.texts.push((shared.clone(), OnceCell::new()));
            names.numbers.insert(shared, name);
            learn_name(text.as_ptr(), text.len());
            name
        })
    }

    pub fn number(self) -> usize {
        self.0.get()
    }

    pub fn text(self) -> Rc<str> {
        NAMES.with_borrow(|names| names.texts[self.number() - 1].0.clone())
    }

    /// The joint with this name, or else the one with this role.
    pub fn joint(self, asset: &Asset) -> Result<JointId> {
        let (text, skeleton) = (self.text(), asset.skeleton());
        let named = skeleton.joints().find(|&joint| *skeleton.name(joint) == *text);
        named.or_else(|| asset.rig().joint(self.role()?)).map_or_else(|| skeleton.joint(&text), Ok)
    }

    fn role(self) -> Option<Role> {
        NAMES.with_borrow(|names| {
            let (text, role) = &names.texts[self.number() - 1];
            *role.get_or_init(|| text.parse().ok())
        })
    }

    /// The index of the word that it is.
    pub fn choose(self, what: &str, words: &[&str]) -> Result<usize> {
        let text = self.text();
        let unknown =
            || Error::Invalid(format!("{what} is {text:?}, but must be one of {words:?}"));
        words.iter().position(|word| **word == *text).ok_or_else(unknown)
    }

    pub fn side(self) -> Result<Side> {
        Ok([Side::Left, Side::Right][self.choose("the side", &["left", "right"])?])
    }
}

#[unsafe(no_mangle)]
extern "C" fn name_new(length: usize) -> Status {
    answer(|| Ok(Name::of(&String::from_utf8_lossy(&receive(length)?)).number()))
}

#[unsafe(no_mangle)]
extern "C" fn names_forget() {
    NAMES.take();
}
