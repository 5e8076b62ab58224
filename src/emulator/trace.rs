//! Where in the source a lane is.

use std::collections::HashMap;
use std::fmt;
use std::hash::{BuildHasherDefault, Hasher};
use std::ops::Range;
use std::path::{Component, Path, PathBuf};
use std::rc::Rc;

use super::abi::Request;
use super::lane::Lane;
use super::module::Module;
use crate::toolchain::our_header;

const MOST_FRAMES: usize = 32;

/// The addresses of a lane's calls, innermost first.
#[derive(Clone, Copy, Default)]
pub(super) struct Trace {
    calls: [usize; MOST_FRAMES],
    count: usize,
}

/// # Safety
/// `stack` is readable while the iterator lives.
unsafe fn calls_from(mut frame: usize, stack: Range<usize>) -> impl Iterator<Item = usize> {
    let call = move || {
        if !(stack.start..stack.end - 16).contains(&frame) || !frame.is_multiple_of(8) {
            return None;
        }
        // SAFETY: the two words lie in the stack.
        let [caller, resume] = unsafe { *(frame as *const [usize; 2]) };
        frame = if caller > frame { caller } else { 0 };
        Some(resume.wrapping_sub(1))
    };
    std::iter::from_fn(call).take(MOST_FRAMES - 1)
}

impl Trace {
    /// Follows frame pointers from `frame` on, after the `innermost` places, which have no frame.
    ///
    /// # Safety
    /// `stack` is readable.
    pub(super) unsafe fn walk(
        innermost: impl IntoIterator<Item = usize>,
        frame: usize,
        stack: Range<usize>,
    ) -> Self {
        let mut trace = Self::default();
        // SAFETY: passed on from the caller.
        let framed = unsafe { calls_from(frame, stack) };
        for call in innermost.into_iter().chain(framed).take(MOST_FRAMES) {
            trace.calls[trace.count] = call;
            trace.count += 1;
        }
        trace
    }
}

/// A trace, by number.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Site(pub u16);

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Line {
    pub file: String,
    pub number: u32,
}

impl fmt::Display for Line {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.number {
            0 if self.file.is_empty() => f.write_str("an unknown line"),
            0 => f.write_str(&self.file),
            number => write!(f, "{}:{number}", self.file),
        }
    }
}

impl Line {
    /// `file` is kept as one would name it from the current folder.
    pub(super) fn new(file: &str, number: u32) -> Self {
        let path =
            PathBuf::from_iter(Path::new(file).components().filter(|it| *it != Component::CurDir));
        let here = std::env::current_dir().unwrap_or_default();
        Self { file: path.strip_prefix(here).unwrap_or(&path).display().to_string(), number }
    }
}

/// What a site is in the source.
#[derive(Default)]
pub(crate) struct Place {
    /// The innermost line of the user's own.
    pub line: Line,
    /// The line and column of each of the user's calls, outermost first. Compilers copy code, so
    /// two sites may have one path.
    pub path: Vec<(u32, u32)>,
    /// It is inside a call of the library.
    pub in_library: bool,
}

fn mix(hash: u64, call: usize) -> u64 {
    (hash ^ call as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15).rotate_left(29)
}

/// For keys that are hashes already.
#[derive(Default)]
struct Unhashed(u64);

impl Hasher for Unhashed {
    fn finish(&self) -> u64 {
        self.0
    }

    fn write(&mut self, bytes: &[u8]) {
        self.0 = bytemuck::pod_read_unaligned(bytes);
    }
}

/// The sites that one host thread has seen.
pub(super) struct Sites<'a> {
    module: &'a Module,
    by_hash: HashMap<u64, Site, BuildHasherDefault<Unhashed>>,
    traces: Vec<(Trace, Option<Rc<Place>>)>,
}

impl<'a> Sites<'a> {
    pub(super) fn new(module: &'a Module) -> Self {
        Self { module, by_hash: HashMap::default(), traces: vec![Default::default()] }
    }

    /// Where `lane` is stopped. The lane keeps it until it runs on.
    pub(super) fn of(&mut self, lane: &mut Lane) -> Site {
        let Some(&Request { frame, .. }) = lane.request() else { return Site::default() };
        // SAFETY: the lane's stack is mapped while the lane is borrowed.
        let hash = unsafe { calls_from(frame, lane.stack.clone()) }.fold(0, mix);
        let known = self.by_hash.get(&hash).copied();
        *lane.site.insert(known.unwrap_or_else(|| self.add(frame, lane)))
    }

    #[cold]
    fn add(&mut self, frame: usize, lane: &Lane) -> Site {
        // SAFETY: as in `of`.
        self.number(unsafe { Trace::walk(None, frame, lane.stack.clone()) })
    }

    pub(super) fn trace(&self, site: Site) -> Trace {
        self.traces[usize::from(site.0)].0
    }

    /// Past 65,535 sites, the new ones are all the unknown one.
    pub(super) fn number(&mut self, trace: Trace) -> Site {
        let hash = trace.calls[..trace.count].iter().copied().fold(0, mix);
        *self.by_hash.entry(hash).or_insert_with(|| {
            let Ok(number) = u16::try_from(self.traces.len()) else { return Site::default() };
            self.traces.push((trace, None));
            Site(number)
        })
    }

    pub(super) fn place(&mut self, site: Site) -> Rc<Place> {
        let index = usize::from(site.0);
        if self.traces[index].1.is_none() {
            self.traces[index].1 = Some(Rc::new(self.look_up(self.traces[index].0)));
        }
        self.traces[index].1.clone().unwrap_or_default()
    }

    pub(super) fn are_one_place(&mut self, one: Site, other: Site) -> bool {
        one == other || self.place(one).path == self.place(other).path
    }

    fn look_up(&mut self, trace: Trace) -> Place {
        let Module { image, .. } = self.module;
        let mut place = Place::default();
        let offsets = trace.calls[..trace.count].iter().map(|call| call.wrapping_sub(image.start));
        if let Some(tables) = &*self.module.line_tables() {
            offsets
                .filter(|it| *it < image.bytes)
                .for_each(|offset| place.add_caller(tables, offset));
        }
        place
    }
}

impl Place {
    /// Adds the call at `offset` in a library, which is outside those that it has.
    pub(crate) fn add_caller(&mut self, tables: &addr2line::Loader, offset: usize) {
        let Ok(mut frames) = tables.find_frames(offset as u64) else { return };
        while let Ok(Some(frame)) = frames.next() {
            let Some(addr2line::Location { file: Some(file), line, column }) = frame.location
            else {
                continue;
            };
            let ours = our_header(file);
            let is_systems = file.contains("/include/c++/")
                || file.starts_with("/usr/include")
                || file.starts_with("/usr/lib");
            if ours.is_some() || is_systems {
                self.in_library |=
                    self.path.is_empty() && ours.is_some_and(|name| !name.contains("wavemma-"));
                continue;
            }
            let number = line.unwrap_or(0);
            if self.line.number == 0 {
                self.line = Line::new(file, number);
            }
            self.path.insert(0, (number, column.unwrap_or(0)));
        }
    }
}
