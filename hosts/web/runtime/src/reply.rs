//! Building a JavaScript value, on a stack that JavaScript keeps. It is for set-up, since it makes garbage.

use sinew::glam::Vec3;

#[link(wasm_import_module = "host")]
unsafe extern "C" {
    safe fn push_null();
    safe fn push_boolean(value: bool);
    safe fn push_number(value: f64);
    safe fn push_text(text: *const u8, length: usize);
    /// A copy, as a typed array. `kind` is 0 for bytes, 1 and 2 for integers of 16 and 32 bits, and 3 for floats.
    safe fn push_array(kind: u32, bytes: *const u8, length: usize);
    /// Replaces the topmost values by a list of them.
    safe fn gather_list(count: usize);
    /// The same for an object, whose keys are parted by spaces.
    safe fn gather_object(keys: *const u8, length: usize);
}

pub trait Reply {
    fn push(self);
}

/// Pushes an object. A field that is `()` has pushed its own value.
macro_rules! object {
    ($($key:ident: $value:expr),+ $(,)?) => {{
        $($crate::reply::Reply::push($value);)+
        $crate::reply::end_object(concat!($(stringify!($key), " "),+));
    }};
}
pub(crate) use object;

pub fn end_object(keys: &str) {
    gather_object(keys.as_ptr(), keys.len() - 1);
}

pub fn list<T: Reply>(items: impl IntoIterator<Item = T>) {
    gather_list(items.into_iter().map(Reply::push).count());
}

/// Pushes a copy of the items as a typed array of `T`.
pub fn array<T: Element>(items: &[impl bytemuck::Pod]) {
    let bytes: &[u8] = bytemuck::cast_slice(items);
    push_array(T::KIND, bytes.as_ptr(), bytes.len());
}

pub trait Element {
    const KIND: u32;
}

impl Element for u8 {
    const KIND: u32 = 0;
}

impl Element for u16 {
    const KIND: u32 = 1;
}

impl Element for u32 {
    const KIND: u32 = 2;
}

impl Element for f32 {
    const KIND: u32 = 3;
}

impl Reply for () {
    fn push(self) {}
}

impl Reply for bool {
    fn push(self) {
        push_boolean(self);
    }
}

impl Reply for f32 {
    fn push(self) {
        push_number(self.into());
    }
}

impl Reply for usize {
    fn push(self) {
        push_number(self as f64);
    }
}

impl Reply for &str {
    fn push(self) {
        push_text(self.as_ptr(), self.len());
    }
}

impl Reply for Vec3 {
    fn push(self) {
        object! { x: self.x, y: self.y, z: self.z }
    }
}

impl<T: Reply> Reply for Option<T> {
    fn push(self) {
        self.map_or_else(|| push_null(), Reply::push);
    }
}
