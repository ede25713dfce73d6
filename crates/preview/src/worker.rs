//! The thread that has the workbench.

use std::collections::VecDeque;
use std::io;
use std::path::PathBuf;
use std::sync::mpsc::{Receiver, Sender};
use std::sync::{Condvar, Mutex};
use std::time::{Duration, Instant};

use shadelab::Diagnostics;
use shadelab::workbench::{Adjustments, Input, Sessions, Workbench};

use crate::answers::Question;
use crate::http::Reply;

/// Saving a file takes several steps. It is over when there has been none for this long.
const QUIET: Duration = Duration::from_millis(8);
/// A file that is written to without a pause is still shown this often.
const LONGEST_SAVE: Duration = Duration::from_millis(250);

pub struct Shared {
    pub input: Input,
    pub version: Version,
    pub messages: Sender<Message>,
}

pub enum Message {
    Changed(PathBuf),
    Asked(Box<(Question, Adjustments, Sender<Reply>)>),
}

/// How often the files have changed.
#[derive(Default)]
pub struct Version {
    count: Mutex<u64>,
    changed: Condvar,
}

impl Version {
    /// The count, once it is not the one that is known or the time is up.
    pub fn wait(&self, known: u64, patience: Duration) -> u64 {
        let count = self.count.lock().expect("counting does not panic");
        *self.changed.wait_timeout_while(count, patience, |count| *count == known).expect("counting does not panic").0
    }

    fn advance(&self) {
        *self.count.lock().expect("counting does not panic") += 1;
        self.changed.notify_all();
    }
}

pub fn run(shared: &Shared, inbox: &Receiver<Message>) -> io::Result<()> {
    let (mut waiting, mut latest) = (VecDeque::new(), None);
    loop {
        let sessions = Sessions::default();
        let mut bench = Workbench::new(&shared.input, &sessions);
        // A new workbench gets ready while nobody is asking.
        waiting.extend(inbox.try_iter());
        if let Some(adjustments) = latest.as_ref().filter(|_| waiting.is_empty()) {
            Question::Frame.answer(&mut bench, adjustments, &mut Diagnostics::default());
        }
        while !bench.is_worn() {
            match waiting.pop_front().map_or_else(|| inbox.recv(), Ok).map_err(io::Error::other)? {
                Message::Changed(first) => {
                    let (mut changed, start) = (vec![first], Instant::now());
                    while start.elapsed() < LONGEST_SAVE
                        && let Ok(message) = inbox.recv_timeout(QUIET)
                    {
                        match message {
                            Message::Changed(path) => changed.push(path),
                            asked => waiting.push_back(asked),
                        }
                    }
                    bench.reload(&changed);
                    shared.version.advance();
                }
                Message::Asked(asked) => {
                    let ((question, adjustments, replies), mut diagnostics) = (&*asked, Diagnostics::default());
                    let reply = question.answer(&mut bench, adjustments, &mut diagnostics);
                    if bench.may_be_behind(&diagnostics) {
                        waiting.push_front(Message::Asked(asked));
                        break;
                    }
                    // A page that has gone needs no answer.
                    replies.send(reply).ok();
                    latest = Some(asked.1);
                }
            }
        }
    }
}
