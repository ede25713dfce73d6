//! The disk, with a watch on every file that is read or looked for.

use std::collections::{HashMap, HashSet};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::mpsc::Sender;
use std::sync::{Arc, Mutex};

use notify::event::{EventKind, ModifyKind};
use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher};
use shadelab::{Disk, FileSystem, identity};

use crate::worker::Message;

/// For the path that events come under, the paths that lead there through links.
type Wanted = Arc<Mutex<HashMap<PathBuf, HashSet<PathBuf>>>>;

pub struct WatchedDisk {
    wanted: Wanted,
    /// It watches folders, since editors save by putting a new file in the old one's place.
    watcher: Mutex<(RecommendedWatcher, HashSet<PathBuf>)>,
}

impl WatchedDisk {
    pub fn new(messages: Sender<Message>) -> notify::Result<Self> {
        let wanted = Wanted::default();
        let known = wanted.clone();
        let watcher = notify::recommended_watcher(move |event: notify::Result<Event>| {
            let is_change = |event: &Event| {
                !matches!(event.kind, EventKind::Access(_) | EventKind::Modify(ModifyKind::Metadata(_)))
            };
            let known = known.lock().expect("no thread panics while it holds the paths");
            for path in event.iter().filter(|event| is_change(event)).flat_map(|event| &event.paths) {
                known
                    .get(path)
                    .into_iter()
                    .flatten()
                    .for_each(|path| drop(messages.send(Message::Changed(path.clone()))));
            }
        })?;
        Ok(Self { wanted, watcher: Mutex::new((watcher, HashSet::new())) })
    }

    fn watch(&self, path: &Path) {
        let whole = identity(path);
        let Some((folder, name)) = whole.parent().and_then(|folder| folder.canonicalize().ok()).zip(whole.file_name())
        else {
            return;
        };
        for real in [folder.join(name)].into_iter().chain(whole.canonicalize()) {
            let (watcher, folders) = &mut *self.watcher.lock().expect("watching does not panic");
            if let Some(folder) = real.parent().filter(|&folder| folders.insert(folder.to_owned()))
                && let Err(error) = watcher.watch(folder, RecursiveMode::NonRecursive)
            {
                eprintln!("warning: changes in {folder:?} will not be noticed: {error}");
            }
            self.wanted
                .lock()
                .expect("no thread panics while it holds the paths")
                .entry(real)
                .or_default()
                .insert(whole.clone());
        }
    }
}

impl FileSystem for WatchedDisk {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.watch(path);
        Disk.read(path)
    }

    /// This is how a whole project is looked through, which is too much to watch.
    fn read_start(&self, path: &Path, length: usize) -> io::Result<Vec<u8>> {
        Disk.read_start(path, length)
    }

    fn is_file(&self, path: &Path) -> bool {
        self.watch(path);
        Disk.is_file(path)
    }

    fn list(&self, folder: &Path) -> Vec<String> {
        Disk.list(folder)
    }
}
