//! What GameMaker's runner does with an extension.

use std::ffi::{CStr, CString, c_char};
use std::io::{Cursor, Read};
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

use libloading::{Library, library_filename};
use serde_json::Value;
use zip::ZipArchive;

#[derive(Debug)]
pub enum Argument {
    Double(f64),
    Text(CString),
    Address(*mut u8),
}

impl From<f64> for Argument {
    fn from(value: f64) -> Self {
        Self::Double(value)
    }
}

impl From<&str> for Argument {
    fn from(text: &str) -> Self {
        Self::Text(CString::new(text).unwrap())
    }
}

impl From<&mut Vec<u8>> for Argument {
    fn from(buffer: &mut Vec<u8>) -> Self {
        Self::Address(buffer.as_mut_ptr())
    }
}

pub struct Extension {
    library: Library,
    pub package: Vec<u8>,
    pub functions: Vec<Value>,
}

/// GML has one thread, so tests take turns.
pub fn extension() -> MutexGuard<'static, Extension> {
    static EXTENSION: LazyLock<Mutex<Extension>> = LazyLock::new(|| {
        let path =
            std::env::current_exe().unwrap().with_file_name(library_filename("sinew_gamemaker"));
        // Only the manifest is read from it, and a package cannot hold macOS's library.
        let stand_in = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&stand_in, library_for(&crate::project::WINDOWS)).unwrap();
        let package = crate::archive::pack(&[stand_in.path().into()]).unwrap();
        let manifest: Value =
            serde_json::from_slice(&unpack(&package, crate::project::EXTENSION)).unwrap();
        let functions = manifest["files"][0]["functions"].as_array().unwrap().clone();
        Mutex::new(Extension {
            library: unsafe { Library::new(path) }.unwrap(),
            package,
            functions,
        })
    });
    EXTENSION.lock().unwrap_or_else(PoisonError::into_inner)
}

/// As much of a library as packing looks at.
pub fn library_for(target: &crate::project::Target) -> Vec<u8> {
    [target.signature, sinew_gamemaker::FUNCTIONS[0].name.as_bytes()].concat()
}

pub fn unpack(package: &[u8], name: &str) -> Vec<u8> {
    let mut bytes = Vec::new();
    ZipArchive::new(Cursor::new(package))
        .unwrap()
        .by_name(name)
        .unwrap()
        .read_to_end(&mut bytes)
        .unwrap();
    bytes
}

impl Extension {
    /// Gives a number as its text.
    pub fn call(&self, name: &str, arguments: &[Argument]) -> Result<String, String> {
        let answer = self.invoke(name, arguments);
        let error =
            if ["", "-1"].contains(&&*answer) { self.invoke("error", &[]) } else { String::new() };
        if error.is_empty() { Ok(answer) } else { Err(error) }
    }

    fn invoke(&self, name: &str, arguments: &[Argument]) -> String {
        let name = format!("sinew_native_{name}");
        let declared =
            self.functions.iter().find(|function| function["name"] == *name).expect(&name);
        let kinds = arguments
            .iter()
            .map(|argument| if matches!(argument, Argument::Double(_)) { 2 } else { 1 });
        assert_eq!(declared["args"], Value::from_iter(kinds), "{name}");
        let symbol = declared["externalName"].as_str().unwrap();
        if declared["returnType"] == 2 {
            unsafe { self.pass::<f64>(symbol, arguments) }.to_string()
        } else {
            unsafe { CStr::from_ptr(self.pass::<*const c_char>(symbol, arguments)) }
                .to_str()
                .unwrap()
                .into()
        }
    }

    unsafe fn pass<R>(&self, symbol: &str, arguments: &[Argument]) -> R {
        type D = f64;
        type S = *const u8;
        let value = |argument: &Argument| match argument {
            Argument::Double(value) => Ok(*value),
            Argument::Text(text) => Err(text.as_ptr().cast::<u8>()),
            Argument::Address(address) => Err(address.cast_const()),
        };
        macro_rules! signatures {
            ($([$($variant:ident $name:ident $type:ident)*])+) => {
                match Vec::from_iter(arguments.iter().map(value))[..] {
                    $([$($variant($name)),*] => unsafe {
                        self.library.get::<extern "C" fn($($type),*) -> R>(symbol.as_bytes()).unwrap()($($name),*)
                    },)+
                    _ => panic!("{symbol} has a signature that GameMaker may not take"),
                }
            };
        }
        signatures! {
            [] [Ok a D] [Ok a D Ok b D] [Ok a D Ok b D Ok c D] [Ok a D Ok b D Ok c D Ok d D Ok e D]
            [Ok a D Ok b D Ok c D Ok d D Ok e D Ok f D] [Ok a D Ok b D Ok c D Ok d D Ok e D Ok f D Ok g D]
            [Ok a D Ok b D Ok c D Ok d D Ok e D Ok f D Ok g D Ok h D Ok i D Ok j D]
            [Err a S Ok b D] [Ok a D Err b S] [Ok a D Err b S Ok c D] [Ok a D Ok b D Err c S]
        }
    }
}

macro_rules! try_call {
    ($extension:expr, $name:ident $(, $argument:expr)*) => {
        $extension.call(stringify!($name), &[$($argument.into()),*])
    };
}
pub(crate) use try_call;

/// For a function that gives a number.
macro_rules! call {
    ($($all:tt)+) => {
        $crate::runner::try_call!($($all)+).unwrap().parse::<f64>().unwrap()
    };
}
pub(crate) use call;
