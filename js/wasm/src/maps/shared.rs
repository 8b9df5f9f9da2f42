//! One map of any kind, shared by its JavaScript object and by the agents and worlds on it.
//!
//! A query takes a share of the map, and a change needs the only one. A world borrows the map for each call.

use std::cell::{Cell, RefCell};
use std::sync::Arc;

use wayfolk::{AnyMap, Body, DVec3, Grid, Map, NavMesh, Reach, SharedMap, Surface};

use crate::boundary::{Argument, Data, Fault, Result, handles};

/// What a map's handle holds. It is empty while a world has the map.
pub struct Shelf {
    pub map: RefCell<Option<Arc<AnyMap>>>,
    /// How many changes there have been, for worlds to notice.
    pub edits: Cell<u64>,
}

impl Shelf {
    pub fn new(map: AnyMap) -> Self {
        Self { map: Some(Arc::new(map)).into(), edits: 0.into() }
    }

    pub fn share(&self) -> Result<SharedMap> {
        self.map.borrow().clone().map(|map| SharedMap(Some(map))).ok_or(Fault::Busy)
    }

    pub fn edit<T>(&self, edit: impl FnOnce(&mut AnyMap) -> Result<T>) -> Result<T> {
        self.edit_unnoticed(edit).inspect(|_| self.edits.update(|edits| edits + 1))
    }

    /// Makes the map ready for an agent of this size.
    pub fn prepare(&self, body: Body) -> Result<()> {
        if self.share()?.check(body).is_ok() {
            return Ok(());
        }
        self.add_size(|map| match map {
            AnyMap::Mesh(mesh) => Ok(Map::prepare(mesh, body)?),
            AnyMap::Grid(grid) => Ok(Map::prepare(grid, body)?),
            _ => Ok(()),
        })
    }

    /// Runs what prepares a size, which is no change to anyone on the map.
    pub fn add_size(&self, prepare: impl FnOnce(&mut AnyMap) -> Result<()>) -> Result<()> {
        self.edit_unnoticed(prepare).map_err(|fault| match fault {
            Fault::Busy => {
                Fault::Other("a callback cannot add a size to a map that is in use; call `prepare` first".into())
            }
            other => other,
        })
    }

    fn edit_unnoticed<T>(&self, edit: impl FnOnce(&mut AnyMap) -> Result<T>) -> Result<T> {
        let mut map = self.map.take();
        let result = map.as_mut().and_then(Arc::get_mut).ok_or(Fault::Busy).and_then(edit);
        self.map.replace(map);
        result
    }
}

macro_rules! kinds {
    ($($variant:ident($type:ty): $get:ident, $get_mut:ident, $noun:literal;)*) => {
        /// A map as the one kind that a call needs.
        pub trait Kinds {$(
            fn $get(&self) -> Result<&$type>;
            fn $get_mut(&mut self) -> Result<&mut $type>;
        )*}

        impl Kinds for AnyMap {$(
            fn $get(&self) -> Result<&$type> {
                if let Self::$variant(map) = self { Ok(map) } else { Err(Fault::Type(concat!("the map must be ", $noun).into())) }
            }

            fn $get_mut(&mut self) -> Result<&mut $type> {
                if let Self::$variant(map) = self { Ok(map) } else { Err(Fault::Type(concat!("the map must be ", $noun).into())) }
            }
        )*}
    };
}

kinds! {
    Grid(Grid): grid, grid_mut, "a grid";
    Mesh(NavMesh): mesh, mesh_mut, "a navmesh";
    Surface(Surface): surface, surface_mut, "a surface";
}

/// What the boundary does with a map of any kind.
pub trait Handled {
    fn keep(self) -> Data;

    /// A point with no height stands on whichever floor of a navmesh is nearest to the height `near`.
    fn stand(&self, argument: Argument, near: f64) -> Result<DVec3>;
}

impl Handled for AnyMap {
    fn keep(self) -> Data {
        handles::keep(Shelf::new(self))
    }

    fn stand(&self, argument: Argument, near: f64) -> Result<DVec3> {
        let (plan, y) = argument.loose_point()?;
        let point = DVec3::new(plan.x, y.unwrap_or(near), plan.y);
        let (Self::Mesh(mesh), None) = (self, y) else { return Ok(point) };
        let view = mesh.view();
        let within = |sideways| view.locate_within(point, Reach { sideways, up: f32::MAX, down: f32::MAX });
        let ground = within(0.0).or_else(|| within(view.reach().sideways));
        Ok(ground.map_or(point, |ground| point.with_y(ground.point().y)))
    }
}

type Scratch = <SharedMap as Map>::Scratch;

/// Lends search memory. A callback that searches meanwhile gets its own.
pub fn with_scratch<T>(search: impl FnOnce(&mut Scratch) -> T) -> T {
    thread_local!(static SPARE: Cell<Option<Box<Scratch>>> = const { Cell::new(None) });
    let mut scratch = SPARE.take().unwrap_or_default();
    let result = search(&mut scratch);
    SPARE.set(Some(scratch));
    result
}
