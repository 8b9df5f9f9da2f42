//! One map of any kind, shared by its id and by the agents and worlds on it.
//!
//! A query takes a share of the map for as long as it runs. A change that finds a share out works on a copy, so it never
//! waits for a query, even the one whose callback it is in.

use std::any::Any;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use wayfolk::DVec3;

use super::{ground::Walkable, markup::Marked};
use crate::boundary::objects::{ObjectId, id_of};
use crate::boundary::{Error, Point, Result, Status, per_thread};

/// A grid, a navmesh, a surface or an airspace.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct MapId {
    pub index: u32,
    pub generation: u32,
}

id_of!(MapId => SharedMap, "map");

/// Agents and worlds that are on it keep their share of it.
pub fn map_destroy(map: MapId) -> Result<()> {
    map.destroy()
}

pub(crate) type AnyMap = Arc<dyn Any + Send + Sync>;
pub(crate) type AsWalkable = fn(AnyMap) -> Arc<dyn Walkable>;

pub(crate) trait Kind: Any + Clone + Send + Sync {
    const NOUN: &str;
    /// Whether all of it is at height 0.
    const IS_PLANAR: bool = false;

    /// The height of the floor that is nearest to a point's own, if there are floors to choose from.
    fn floor_near(&self, _point: DVec3) -> Option<f64> {
        None
    }

    #[inline]
    fn stand(&self, point: Point, near: f64) -> DVec3 {
        let level = DVec3::new(point.x, near, point.z);
        if point.y.is_nan() { level.with_y(self.floor_near(level).unwrap_or(near)) } else { point.into() }
    }

    fn marked(&self) -> Option<&dyn Marked> {
        None
    }

    fn marked_mut(&mut self) -> Option<&mut dyn Marked> {
        None
    }
}

pub(crate) struct Current {
    pub map: AnyMap,
    /// How many changes there have been, for worlds to notice.
    pub edits: u64,
}

pub(crate) struct SharedMap {
    current: Mutex<Current>,
    /// Only a map's maker names this, so a program links no code for a kind of map that it never makes. A grid has none,
    /// so that one with no agents links none for walking on it.
    pub as_walkable: Option<AsWalkable>,
}

impl SharedMap {
    pub fn new(map: impl Kind) -> Self {
        Self { current: Mutex::new(Current { map: Arc::new(map), edits: 0 }), as_walkable: None }
    }

    /// Nothing calls the host while it holds this.
    #[inline]
    pub fn lock(&self) -> MutexGuard<'_, Current> {
        self.current.lock().unwrap_or_else(PoisonError::into_inner)
    }

    #[inline]
    pub fn read<M: Kind>(&self) -> Result<Arc<M>> {
        let map = self.lock().map.clone();
        map.downcast().map_err(|_| wrong_kind(M::NOUN))
    }
}

impl MapId {
    #[inline]
    pub(crate) fn read<M: Kind>(self) -> Result<Arc<M>> {
        self.get()?.read()
    }

    pub(crate) fn edit<M: Kind, R>(self, edit: impl FnOnce(&mut M) -> Result<R>) -> Result<R> {
        let shared = self.get()?;
        let mut current = shared.lock();
        let result = edit(current.unshared()?)?;
        current.edits += 1;
        Ok(result)
    }

    /// Prepares a size, which is no change to anyone on the map.
    pub(crate) fn add_size<M: Kind>(self, prepare: impl FnOnce(&mut M) -> Result<()>) -> Result<Arc<M>> {
        prepare(self.get()?.lock().unshared()?)?;
        self.read()
    }
}

impl Current {
    fn unshared<M: Kind>(&mut self) -> Result<&mut M> {
        if let Some(shared) = self.map.downcast_ref::<M>().filter(|_| Arc::strong_count(&self.map) > 1) {
            self.map = Arc::new(shared.clone());
        }
        Arc::get_mut(&mut self.map).and_then(|map| map.downcast_mut()).ok_or_else(|| wrong_kind(M::NOUN))
    }
}

#[cold]
pub(crate) fn wrong_kind(noun: &str) -> Error {
    Error::new(Status::WrongKind, ["the map must be ", noun].concat())
}

/// Search memory, for each kind of map that has been searched.
#[derive(Default)]
pub(crate) struct Scratch(Vec<Box<dyn Any + Send>>);

impl Scratch {
    pub fn get<T: Any>(&self) -> Option<&T> {
        self.0.iter().find_map(|part| part.downcast_ref())
    }

    #[inline]
    pub fn part<T: Any + Default + Send>(&mut self) -> &mut T {
        let at = self.0.iter().position(|part| part.is::<T>()).unwrap_or_else(|| {
            self.0.push(Box::<T>::default());
            self.0.len() - 1
        });
        self.0[at].downcast_mut().expect("it is of that type")
    }

    /// Lends this thread's. A callback that searches meanwhile gets its own.
    #[inline]
    pub fn lend<R>(search: impl FnOnce(&mut Self) -> R) -> R {
        per_thread!(Spare: Scratch);
        let mut scratch = Spare::replace(None).unwrap_or_default();
        let result = search(&mut scratch);
        Spare::replace(Some(scratch));
        result
    }
}
