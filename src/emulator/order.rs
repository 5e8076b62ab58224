//! Which of two accesses is sure to have come first, on any run of the real hardware.
//!
//! Each wave has a vector clock: the latest time, of every agent, whose work it is sure to see.
//! The agents are the waves, and the engines that work beside them: a wave's multiplies, a wave's
//! stores, and the copies into each barrier's phases.

use super::trace::Site;

/// A lane of a cluster, whose waves are numbered block by block.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct At {
    pub wave: usize,
    pub lane: usize,
}

/// A position in a [`Clock`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Engine(usize);

/// One access. Times start at 1, so the default is before everything.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C, align(8))]
pub(super) struct Stamp {
    pub time: u32,
    /// An engine's position after `ENGINE`, or a wave and six bits of lane, perhaps after `ATOMIC`.
    agent: u16,
    pub site: Site,
}

const ENGINE: u16 = 1 << 15;
const ATOMIC: u16 = 1 << 14;

impl Stamp {
    pub(super) fn of_engine(engine: Engine, time: u32, site: Site) -> Self {
        Self { time, agent: ENGINE | engine.0 as u16, site }
    }

    pub(super) fn of_lane(at: At, time: u32, site: Site) -> Self {
        Self { time, agent: (at.wave << 6 | at.lane) as u16, site }
    }

    pub(super) fn atomic(self) -> Self {
        Self { agent: self.agent | ATOMIC, ..self }
    }

    pub(super) fn is_atomic(self) -> bool {
        self.agent & (ENGINE | ATOMIC) == ATOMIC
    }

    /// `None` for an engine's.
    pub(super) fn lane(self) -> Option<At> {
        (self.agent & ENGINE == 0)
            .then(|| At { wave: self.position(), lane: usize::from(self.agent & 63) })
    }

    /// Its wave or its engine.
    pub(super) fn position(self) -> usize {
        usize::from(if self.agent & ENGINE == 0 {
            (self.agent & !ATOMIC) >> 6
        } else {
            self.agent & !ENGINE
        })
    }
}

#[derive(Clone, Default)]
pub(super) struct Clock(Vec<u32>);

impl Clock {
    fn time(&self, position: usize) -> u32 {
        self.0.get(position).copied().unwrap_or(0)
    }

    fn raise(&mut self, position: usize, time: u32) {
        if self.0.len() <= position {
            self.0.resize(position + 1, 0);
        }
        self.0[position] = self.0[position].max(time);
    }

    pub(super) fn include(&mut self, access: Stamp) {
        self.raise(access.position(), access.time);
    }

    fn join(&mut self, other: &Self) {
        other.0.iter().enumerate().rev().for_each(|(position, time)| self.raise(position, *time));
    }
}

#[derive(Clone, Default)]
struct WaveTime {
    now: u32,
    seen: Clock,
    /// Since all its lanes last met: each set of them that did, and when.
    meetings: Vec<(u64, u32)>,
}

pub(super) struct Order {
    waves: Vec<WaveTime>,
    agents: usize,
}

impl Order {
    pub(super) fn new(waves: usize) -> Self {
        Self { waves: vec![WaveTime { now: 1, ..WaveTime::default() }; waves], agents: waves }
    }

    /// A cluster's shared memory has room for fewer barriers than a stamp has for engines, unless it
    /// holds little else; past that they share the last.
    pub(super) fn new_engine(&mut self) -> Engine {
        self.agents += 1;
        Engine((self.agents - 1).min(usize::from(!ENGINE)))
    }

    pub(super) fn stamp(&self, at: At, site: Site) -> Stamp {
        Stamp::of_lane(at, self.waves[at.wave].now, site)
    }

    /// Whether `at` is sure to come after `earlier`.
    #[inline]
    pub(super) fn follows(&self, at: At, earlier: Stamp) -> bool {
        let wave = &self.waves[at.wave];
        earlier.time <= wave.seen.time(earlier.position())
            || earlier.lane().is_some_and(|other| {
                let both = 1 << at.lane | 1 << other.lane;
                let met =
                    |&(lanes, time): &(u64, u32)| lanes & both == both && earlier.time <= time;
                other == at || (other.wave == at.wave && wave.meetings.iter().any(met))
            })
    }

    /// Whether all of `wave` is sure to come after `earlier`.
    pub(super) fn wave_follows(&self, wave: usize, earlier: Stamp) -> bool {
        earlier.time <= self.waves[wave].seen.time(earlier.position())
    }

    /// Whether nothing but their barriers orders the waves, and no engine works beside them.
    pub(super) fn has_only_waves(&self) -> bool {
        self.agents == self.waves.len()
    }

    /// Some `lanes` of a wave have met, or all if it is `None`.
    pub(super) fn meet(&mut self, wave: usize, lanes: Option<u64>) {
        let own = &mut self.waves[wave];
        own.meetings.retain(|(earlier, _)| lanes.is_some_and(|lanes| earlier & !lanes != 0));
        match lanes {
            Some(lanes) => own.meetings.push((lanes, own.now)),
            None => own.seen.raise(wave, own.now),
        }
        own.now = own.now.saturating_add(1);
    }

    /// Adds all that `wave` has done or seen to `clock`.
    pub(super) fn release(&mut self, wave: usize, clock: &mut Clock) {
        let own = &mut self.waves[wave];
        clock.join(&own.seen);
        clock.raise(wave, own.now);
        own.now = own.now.saturating_add(1);
    }

    pub(super) fn acquire(&mut self, wave: usize, clock: &Clock) {
        self.waves[wave].seen.join(clock);
    }

    /// `wave` has waited for `engine`'s work up to `time`. Gives whether that is news to it.
    pub(super) fn finish(&mut self, wave: usize, engine: Engine, time: u32) -> bool {
        let seen = &mut self.waves[wave].seen;
        let is_news = seen.time(engine.0) < time;
        seen.raise(engine.0, time);
        is_news
    }
}
