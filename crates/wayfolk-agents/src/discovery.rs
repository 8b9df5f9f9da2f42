//! What an agent does about the marks that its searches show it, and its memory of them.

use wayfolk_core::markup::{Explorer, Mark, MarkId, as_seen};
use wayfolk_core::stored::Stored;
use wayfolk_core::way::{Reader, Writer};
use wayfolk_core::{Blackboard, DVec3, Map, Place, stored};

use crate::error::{AgentError, check_amount};
use crate::event::EventKind;

/// Which marks an agent looks out for on the way to a goal, and what it does about them. It ignores all others.
///
/// ```
/// # use wayfolk_agents::{AgentDef, Discovery};
/// let scout = AgentDef::at([0.0, 0.0, 0.0]).discover(Discovery::new().take("ambush").learn("danger").forget_after(90));
/// ```
#[derive(Clone, Debug, PartialEq)]
#[must_use = "a discovery does nothing until an agent is given it"]
pub struct Discovery {
    taken: Vec<String>,
    learned: Vec<String>,
    range: f64,
    seconds: f64,
    capacity: u32,
}

stored!(struct Discovery { taken, learned, range, seconds, capacity });

impl Default for Discovery {
    fn default() -> Self {
        Self::new()
    }
}

impl Discovery {
    /// One that ignores every mark.
    pub fn new() -> Self {
        Self { taken: Vec::new(), learned: Vec::new(), range: 3.0, seconds: 60.0, capacity: 32 }
    }

    /// A mark that has this value becomes the goal. The agent learns its values when it gets there.
    pub fn take(mut self, name: &str) -> Self {
        self.taken.push(name.into());
        self
    }

    /// The values of a mark that has this one are copied to the blackboard, and the agent goes on.
    pub fn learn(mut self, name: &str) -> Self {
        self.learned.push(name.into());
        self
    }

    /// On a navmesh, how far from its route it notices marks. The default is 3.
    pub fn within(self, range: impl Into<f64>) -> Self {
        Self { range: range.into(), ..self }
    }

    /// How long it leaves a mark alone after seeing or visiting it. The default is 60 seconds. However long the walk to a
    /// goal is, it takes no mark twice on the way.
    pub fn forget_after(self, seconds: impl Into<f64>) -> Self {
        Self { seconds: seconds.into(), ..self }
    }

    /// How many marks it remembers at once, which is also the most that it takes on the way to one goal. It forgets first
    /// those that it only learned. The default is 32.
    pub fn remember(self, capacity: u32) -> Self {
        Self { capacity, ..self }
    }

    pub(crate) fn check(&self) -> Result<(), AgentError> {
        check_amount("discovery's range", self.range)?;
        if self.capacity == 0 {
            return Err(AgentError::NoMemory);
        }
        check_amount("time to forget", self.seconds).map(drop)
    }
}

#[derive(Clone, Copy, Debug)]
struct Memory {
    mark: MarkId,
    kind: Kind,
    seconds_left: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Kind {
    Learned,
    Taken,
    /// Taken on this journey, which lasts until an order ends that did not turn aside. If these expired on the way, two
    /// marks with a long walk between them would hold an agent for ever.
    Underway,
}

/// An agent's [`Discovery`], and what has come of it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Discoverer {
    pub discovery: Discovery,
    /// Oldest first.
    memories: Vec<Memory>,
    /// The mark that its order has turned aside to, and where that is reached.
    pub errand: Option<(MarkId, DVec3)>,
    /// What the searches of this update have found: events to report, and values to learn.
    pub news: Vec<EventKind>,
    pub lessons: Vec<Blackboard>,
    /// That of the map's markup, when it last looked.
    pub revision: Option<u64>,
}

stored!(struct Memory { mark, kind, seconds_left });
stored!(enum Kind { 0 => Learned {}, 1 => Taken {}, 2 => Underway {} } else Self::Learned);
stored!(in Discoverer, write_state, read_state { discovery, memories, errand });

impl Stored for Discoverer {
    fn write(&self, out: &mut Writer) {
        self.write_state(out);
    }

    fn read(input: &mut Reader<'_>) -> Self {
        let mut discoverer = Self::default();
        discoverer.read_state(input);
        discoverer
    }
}

impl Discoverer {
    pub fn new(discovery: Discovery) -> Self {
        Self { discovery, ..Self::default() }
    }

    pub fn let_pass(&mut self, seconds: f64, is_going: bool) {
        self.memories.retain_mut(|memory| {
            memory.seconds_left -= seconds;
            memory.seconds_left > 0.0 || (is_going && memory.kind == Kind::Underway)
        });
    }

    /// An order has ended: an errand, from whose end the journey's memories count, or the journey itself.
    pub fn end_order(&mut self) {
        let was_errand = self.errand.take().is_some();
        for memory in self.memories.iter_mut().filter(|memory| memory.kind == Kind::Underway) {
            if was_errand {
                memory.seconds_left = self.discovery.seconds;
            } else {
                memory.kind = Kind::Taken;
            }
        }
    }

    /// Forgets the marks that are gone, whose ids may be used again, and tells whether its errand has lost its point.
    pub fn look_again(&mut self, map: &impl Map) -> bool {
        self.revision = Some(markup_revision(map));
        self.memories.retain(|memory| find(map, memory.mark).is_some());
        self.errand.is_some_and(|(id, spot)| {
            find(map, id).is_none_or(|mark| !has_any(&as_seen(map, mark, mark.point_near(spot)), &self.discovery.taken))
        })
    }

    pub fn remembers(&self, mark: MarkId) -> bool {
        self.memories.iter().any(|memory| memory.mark == mark)
    }

    pub fn forget(&mut self) {
        self.memories.clear();
    }

    fn remember(&mut self, mark: MarkId, kind: Kind) {
        self.memories.push(Memory { mark, kind, seconds_left: self.discovery.seconds });
        while self.memories.len() > self.discovery.capacity as usize {
            let oldest = |kind| self.memories.iter().position(|memory| memory.kind == kind);
            self.memories.remove(oldest(Kind::Learned).or(oldest(Kind::Taken)).unwrap_or(0));
        }
    }

    /// On the way to one mark it takes no other, or it might never get to any.
    fn would_take(&self, mark: &Mark) -> bool {
        let underway = || self.memories.iter().filter(|memory| memory.kind == Kind::Underway).count();
        self.errand.is_none() && has_any(mark, &self.discovery.taken) && underway() < self.discovery.capacity as usize
    }

    fn would_learn(&self, mark: &Mark) -> bool {
        has_any(mark, &self.discovery.learned) && !has_any(mark, &self.discovery.taken)
    }
}

fn has_any(mark: &Mark, names: &[String]) -> bool {
    names.iter().any(|name| mark.has(name))
}

pub(crate) fn find(map: &impl Map, id: MarkId) -> Option<&Mark> {
    let marks = map.features().marks?.all();
    marks.binary_search_by_key(&id, Mark::id).ok().map(|position| &marks[position])
}

pub(crate) fn markup_revision(map: &impl Map) -> u64 {
    map.features().marks.map_or(0, |marks| marks.revision())
}

impl Explorer for Discoverer {
    fn range(&self) -> f64 {
        self.discovery.range
    }

    fn cares_for(&self, mark: &Mark) -> bool {
        (self.would_take(mark) || self.would_learn(mark)) && !self.remembers(mark.id())
    }

    fn show(&mut self, mark: &Mark) -> bool {
        if self.would_learn(mark) {
            self.remember(mark.id(), Kind::Learned);
            self.news.push(EventKind::Discovered { mark: mark.id(), taken: false });
            self.lessons.push(mark.values().clone());
        }
        self.would_take(mark)
    }

    fn divert(&mut self, mark: MarkId, spot: Place) {
        self.remember(mark, Kind::Underway);
        self.news.push(EventKind::Discovered { mark, taken: true });
        self.errand = Some((mark, spot.point()));
    }
}
