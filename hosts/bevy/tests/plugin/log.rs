//! What all apps of this process have logged. A test finds its own lines by a name that only it uses.

use std::io::Write;
use std::sync::{Mutex, Once};

use bevy::log::Level;

static TEXT: Mutex<Vec<u8>> = Mutex::new(Vec::new());

struct Log;

impl Write for Log {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        eprint!("{}", String::from_utf8_lossy(bytes));
        TEXT.lock().unwrap().write(bytes)
    }

    fn flush(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}

pub fn start() {
    static ONCE: Once = Once::new();
    ONCE.call_once(|| {
        bevy::log::tracing_subscriber::fmt()
            .with_max_level(Level::WARN)
            .with_ansi(false)
            .with_writer(|| Log)
            .init()
    });
}

pub fn lines_about(name: &str) -> Vec<String> {
    let text = String::from_utf8_lossy(&TEXT.lock().unwrap()).into_owned();
    text.lines().filter(|line| line.contains(name)).map(Into::into).collect()
}

#[track_caller]
pub fn assert_one_error(name: &str, words: &str) {
    let lines = lines_about(name);
    assert!(
        lines.len() == 1 && lines[0].contains("ERROR") && lines[0].contains(words),
        "{lines:#?}"
    );
}
