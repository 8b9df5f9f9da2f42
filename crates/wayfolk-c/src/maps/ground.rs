//! A shared map of any kind, as agents and worlds walk on it.

use std::any::Any;
use std::sync::Arc;

use wayfolk::map::{Explorer, Features, Marks};
use wayfolk::markup::{Element, Mark, MarkError, MarkId};
use wayfolk::{Blackboard, Body, BodyError, DVec2, DVec3, Grid, LoadError, Map, OpenGround, Outcome, Place, Traveler};

use super::markup::Marked;
use super::shared::{AnyMap, AsWalkable, Kind, MapId, Scratch, SharedMap};
use crate::boundary::objects::ObjectId;
use crate::boundary::{Optional, Point, Result};

/// Declares `Walkable`, which is `Map` with one type of scratch for all kinds, and forwards `Ground` to it.
macro_rules! forward {
    (
        queries { $($query:ident($($a:ident: $a_type:ty),*) -> $a_result:ty;)* }
        searches { $($search:ident($($b:ident: $b_type:ty),*) -> $b_result:ty;)* }
        restores { $($restore:ident;)* }
    ) => {
        pub(crate) trait Walkable: Any + Send + Sync {
            $(fn $query(&self, $($a: $a_type),*) -> $a_result;)*
            $(fn $search(&self, scratch: &mut Scratch, $($b: $b_type),*) -> $b_result;)*
            $(fn $restore(&mut self, changes: &[u8]) -> std::result::Result<(), LoadError>;)*
            fn work(&self, scratch: &Scratch) -> u64;
            fn planned_cost(&self, scratch: &Scratch) -> Option<f64>;
            fn prepare(&mut self, body: Body) -> std::result::Result<(), BodyError>;
            fn marks_mut(&mut self) -> Option<&mut dyn Marks>;
            fn duplicate(&self) -> Arc<dyn Walkable>;
            fn is_planar(&self) -> bool;
            fn stand_at(&self, point: Point, near: f64) -> DVec3;
            fn as_marked(&self) -> Option<&dyn Marked>;
            fn as_marked_mut(&mut self) -> Option<&mut dyn Marked>;
        }

        impl<M: Kind + Map<Scratch: Any + Send>> Walkable for M {
            $(fn $query(&self, $($a: $a_type),*) -> $a_result { Map::$query(self, $($a),*) })*
            $(fn $search(&self, scratch: &mut Scratch, $($b: $b_type),*) -> $b_result {
                Map::$search(self, scratch.part(), $($b),*)
            })*
            $(fn $restore(&mut self, changes: &[u8]) -> std::result::Result<(), LoadError> { Map::$restore(self, changes) })*
            fn work(&self, scratch: &Scratch) -> u64 { scratch.get().map_or(0, |scratch| Map::work(self, scratch)) }
            fn planned_cost(&self, scratch: &Scratch) -> Option<f64> { Map::planned_cost(self, scratch.get()?) }
            fn prepare(&mut self, body: Body) -> std::result::Result<(), BodyError> { Map::prepare(self, body) }
            fn marks_mut(&mut self) -> Option<&mut dyn Marks> { Map::marks_mut(self) }
            fn duplicate(&self) -> Arc<dyn Walkable> { Arc::new(self.clone()) }
            fn is_planar(&self) -> bool { M::IS_PLANAR }
            fn stand_at(&self, point: Point, near: f64) -> DVec3 { self.stand(point, near) }
            fn as_marked(&self) -> Option<&dyn Marked> { self.marked() }
            fn as_marked_mut(&mut self) -> Option<&mut dyn Marked> { self.marked_mut() }
        }

        #[deny(clippy::missing_trait_methods)]
        impl Map for Ground {
            type Scratch = Scratch;

            $(#[inline] fn $query(&self, $($a: $a_type),*) -> $a_result { self.map().$query($($a),*) })*
            $(fn $search(&self, scratch: &mut Scratch, $($b: $b_type),*) -> $b_result { self.map().$search(scratch, $($b),*) })*
            $(fn $restore(&mut self, changes: &[u8]) -> std::result::Result<(), LoadError> {
                self.edit(1, &mut |map| map.$restore(changes))
            })*
            fn work(&self, scratch: &Scratch) -> u64 { self.map().work(scratch) }
            fn planned_cost(&self, scratch: &Scratch) -> Option<f64> { self.map().planned_cost(scratch) }
            fn prepare(&mut self, body: Body) -> std::result::Result<(), BodyError> {
                self.map().check(body).or_else(|_| self.edit(0, &mut |map| map.prepare(body)))
            }
            fn marks_mut(&mut self) -> Option<&mut dyn Marks> {
                self.map().features().marks.is_some().then_some(self)
            }
        }
    };
}

forward! {
    queries {
        default_body() -> Body;
        check(body: Body) -> std::result::Result<(), BodyError>;
        locate(traveler: Traveler<'_>, point: DVec3) -> Option<Place>;
        nearest(traveler: Traveler<'_>, point: DVec3) -> Option<Place>;
        slide(traveler: Traveler<'_>, from: Place, displacement: DVec3) -> Place;
        is_clear(traveler: Traveler<'_>, from: Place, to: DVec3) -> bool;
        cast(traveler: Traveler<'_>, from: Place, to: DVec3) -> DVec3;
        revision() -> u64;
        distance(from: DVec3, to: DVec3) -> f64;
        normal(place: Place) -> Option<DVec3>;
        features() -> Features<'_>;
        base_hash() -> u64;
        save_changes() -> Vec<u8>;
    }
    searches {
        plan(traveler: Traveler<'_>, from: Place, to: DVec3, route: &mut Vec<Place>) -> Outcome;
        walls_near(traveler: Traveler<'_>, place: Place, range: f64, walls: &mut Vec<[DVec2; 2]>) -> ();
        explore(traveler: Traveler<'_>, ends: (Place, DVec3), explorer: &mut dyn Explorer, route: &mut Vec<Place>) -> Outcome;
    }
    restores { restore_changes; carry_over_changes; }
}

impl Kind for OpenGround {
    const NOUN: &str = "open ground";
    const IS_PLANAR: bool = true;
}

fn as_walkable<M: Kind + Walkable>(map: AnyMap) -> Arc<dyn Walkable> {
    map.downcast::<M>().expect("a map keeps its kind")
}

/// Gives a navmesh or a surface its id.
pub(crate) fn keep<M: Kind + Walkable>(map: M) -> MapId {
    let mut shared = SharedMap::new(map);
    shared.as_walkable = Some(as_walkable::<M>);
    MapId::keep(shared)
}

/// It holds a share of its map only between `enter` and `leave`, or every change to the map would copy it.
pub(crate) struct Ground {
    source: Option<(AsWalkable, Arc<SharedMap>)>,
    share: Option<Arc<dyn Walkable>>,
    edits_seen: u64,
}

impl Ground {
    /// It has entered.
    pub fn of(map: Optional<MapId>) -> Result<Self> {
        let shared = map.get().map(MapId::get).transpose()?;
        Ok(Self::new(shared.map(|shared| (shared.as_walkable.unwrap_or(as_walkable::<Grid>), shared))))
    }

    pub fn new(source: Option<(AsWalkable, Arc<SharedMap>)>) -> Self {
        let mut ground = Self { source, share: None, edits_seen: 0 };
        ground.enter();
        ground
    }

    /// On a map that has no id yet.
    pub fn owning<M: Kind + Walkable>(map: M) -> Self {
        let mut shared = SharedMap::new(map);
        shared.as_walkable = Some(as_walkable::<M>);
        Self::new(Some((as_walkable::<M>, shared.into())))
    }

    /// Gives its map a new id.
    pub fn new_id(&self) -> Option<MapId> {
        self.source.as_ref().map(|(_, shared)| MapId::share(shared.clone()))
    }

    /// Gives whether someone else has changed the map since it last left.
    #[inline]
    pub fn enter(&mut self) -> bool {
        let Some((convert, shared)) = &self.source else { return false };
        let current = shared.lock();
        self.share = Some(convert(current.map.clone()));
        std::mem::replace(&mut self.edits_seen, current.edits) != current.edits
    }

    #[inline]
    pub fn leave(&mut self) {
        self.share = None;
    }

    #[inline]
    pub fn map(&self) -> &dyn Walkable {
        self.share.as_deref().unwrap_or(&OpenGround)
    }

    /// `edits` is how many changes others are to count it as.
    pub fn edit<R>(&mut self, edits: u64, edit: &mut dyn FnMut(&mut dyn Walkable) -> R) -> R {
        let Some((convert, shared)) = &self.source else { return edit(&mut OpenGround) };
        let mut current = shared.lock();
        self.share = None;
        let mut map = convert(std::mem::replace(&mut current.map, Arc::new(())));
        if Arc::strong_count(&map) > 1 {
            map = map.duplicate();
        }
        let result = edit(Arc::get_mut(&mut map).expect("nobody else has it"));
        current.map = map.clone();
        current.edits += edits;
        self.edits_seen += edits;
        self.share = Some(map);
        result
    }
}

/// `marks_mut` cannot lend the map's own marks, which are behind a lock.
impl Marks for Ground {
    fn all(&self) -> &[Mark] {
        self.map().features().all_marks()
    }

    fn revision(&self) -> u64 {
        self.map().features().marks.map_or(0, Marks::revision)
    }

    fn at(&self, place: Place, element: Element, visit: &mut dyn FnMut(&Mark)) {
        if let Some(marks) = self.map().features().marks {
            marks.at(place, element, visit);
        }
    }

    fn write(&mut self, place: Place, values: &Blackboard) -> std::result::Result<MarkId, MarkError> {
        self.edit(1, &mut |map| map.marks_mut().expect("`marks_mut` saw that it has marks").write(place, values))
    }
}
