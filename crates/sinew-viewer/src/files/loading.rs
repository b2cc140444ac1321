//! Reading a document on a thread of its own.

use std::sync::mpsc::{Receiver, TryRecvError, channel};

use super::{Document, Request};
use crate::Failure;

/// A conversion under way. Dropping it discards the result.
pub struct Loading {
    reports: Receiver<Report>,
    name: String,
    /// What is being done.
    pub step: String,
    /// How much of the stage is done, from 0 to 1.
    pub share: f32,
}

enum Report {
    Step(String, f32),
    Done(Result<Document, Failure>),
}

impl Loading {
    pub fn start(request: Request) -> Self {
        let (sender, reports) = channel();
        let name = request.name();
        std::thread::spawn(move || {
            let result = Document::read(request, |now| {
                let share = now.done as f32 / now.total.max(1) as f32;
                _ = sender.send(Report::Step(format!("{} {}", now.stage, now.item), share));
            });
            _ = sender.send(Report::Done(result));
        });
        Self { reports, step: format!("reading {name}"), name, share: 0.0 }
    }

    /// The result, once there is one.
    pub fn poll(&mut self) -> Option<Result<Document, Failure>> {
        loop {
            match self.reports.try_recv() {
                Ok(Report::Step(step, share)) => (self.step, self.share) = (step, share),
                Ok(Report::Done(result)) => return Some(result),
                Err(TryRecvError::Empty) => return None,
                Err(TryRecvError::Disconnected) => {
                    let message = "the converter crashed; please report this file";
                    return Some(Err(format!("{}: {message}", self.name).into()));
                }
            }
        }
    }
}
