//! What blocks sight.
//!
//! A world with no scenery goes by its map instead: a grid's walls, or whatever stops a straight walk.

use std::f64::consts::TAU;

use wayfolk_core::math::{max, min, xz};
use wayfolk_core::{Body, DVec2, DVec3, DoorRule, Level, Map, Occluder, Place, Point, Traveler};
use wayfolk_sight::{Obstacles, Scenery};

use crate::geometry::facing;
use crate::open_doors::OpenDoors;

/// How many straight walks outline the floor round an agent, and the most that one covers.
const RAYS: u32 = 256;
const LONGEST_RAY: f64 = 1e4;

#[derive(Default)]
pub(crate) struct Occlusion {
    pub obstacles: Obstacles,
    pub scenery: Option<Scenery>,
    /// The closed doors, since a level's own triangles do not hold them, and some open for whoever would walk there.
    door_level: Level,
    doors: Option<Scenery>,
}

impl Occlusion {
    /// To be called when the map's doors, or those that agents have opened, may have changed.
    pub fn follow_doors(&mut self, map: &impl Map, open_doors: &OpenDoors) {
        let mut level = Level::new();
        if let Some(doors) = map.features().doors.filter(|doors| self.scenery.is_some() || doors.has_openable()) {
            doors.outlines(&mut |door, outline, height| {
                if !open_doors.is_open(door) {
                    add_prism(&mut level, outline, height);
                }
            });
        }
        if level != self.door_level {
            self.doors = (!level.triangles().is_empty()).then(|| Scenery::new(&level));
            self.door_level = level;
        }
    }

    /// The scenery, or else the map's own walls if it has them.
    fn walls<'a>(&'a self, map: &'a impl Map) -> Option<&'a dyn Occluder> {
        self.scenery.as_ref().map(|scenery| scenery as &dyn Occluder).or(map.features().occluder)
    }

    pub fn has_walls(&self, map: &impl Map) -> bool {
        self.walls(map).is_some()
    }

    pub fn blocks(&self, map: &impl Map, from: DVec3, to: DVec3) -> bool {
        self.obstacles.blocks(from, to)
            || self.doors.as_ref().is_some_and(|doors| doors.blocks(from, to))
            || self.walls(map).is_some_and(|walls| walls.blocks(from, to))
            || map.features().moving_scenery.is_some_and(|platforms| platforms.blocks(from, to))
    }

    pub fn outlines(&self, map: &impl Map, eye: DVec3, range: f64, add: &mut dyn FnMut([DVec2; 2])) {
        self.obstacles.outlines(eye, range, add);
        for occluder in self
            .doors
            .iter()
            .map(|doors| doors as &dyn Occluder)
            .chain(self.walls(map))
            .chain(map.features().moving_scenery)
        {
            occluder.outlines(eye, range, add);
        }
    }
}

fn add_prism(level: &mut Level, outline: &[DVec3], height: f64) {
    let posts = outline.iter().flat_map(|&foot| [foot, foot + DVec3::Y * height]);
    let corners: Vec<_> = posts.map(|end| end.as_vec3().to_array()).collect();
    let count = outline.len() as u32;
    let faces = (0..count).flat_map(|post| {
        let (a, b) = (2 * post, 2 * ((post + 1) % count));
        [[a, b, b + 1], [a, b + 1, a + 1], [0, a, b], [1, a + 1, b + 1]]
    });
    // A door is finite, so it is not refused.
    _ = level.add_object("", &corners, &faces.collect::<Vec<_>>());
}

/// All that blocks the sight of one agent.
pub(crate) struct View<'a, M> {
    pub map: &'a M,
    pub occlusion: &'a Occlusion,
    pub body: Body,
    /// Where it stands, or only the point if that is off the map.
    pub place: Result<Place, DVec3>,
    /// How far the end of a line of sight is above the feet of what is looked at.
    pub raised: f64,
}

impl<M: Map> View<'_, M> {
    fn traveler(&self) -> Traveler<'static> {
        // One that flies sees along any straight line.
        Traveler::from(if self.body.flies { Body::flying(0.0) } else { self.body }).passing(DoorRule::Openable)
    }
}

impl<M: Map> Occluder for View<'_, M> {
    fn blocks(&self, from: DVec3, to: DVec3) -> bool {
        let can_walk = |place| {
            self.map.is_clear(self.traveler(), place, if self.body.flies { to } else { to - DVec3::Y * self.raised })
        };
        self.occlusion.blocks(self.map, from, to)
            || (self.occlusion.walls(self.map).is_none() && !self.place.is_ok_and(can_walk))
    }

    fn outlines(&self, eye: DVec3, range: f64, add: &mut dyn FnMut([DVec2; 2])) {
        self.occlusion.outlines(self.map, eye, range, add);
        if self.occlusion.walls(self.map).is_some() {
            return;
        }
        let feet = self.place.map_or_else(|point| point, Place::point);
        let reach = min(2.0 * range, LONGEST_RAY);
        let end_of_ray = |ray: u32| {
            let way = facing(f64::from(ray % RAYS) * TAU / f64::from(RAYS));
            let cast = |place| self.map.cast(self.traveler(), place, feet + way.coordinates() * reach);
            let length = xz(self.place.map_or(feet, cast) - feet).length();
            // An outline through the eye itself would hide nothing.
            (xz(feet) + way * max(length, 1e-4), length < reach * 0.999)
        };
        let ends: Vec<_> = (0..=RAYS).map(end_of_ray).collect();
        ends.windows(2).filter(|pair| pair[0].1 || pair[1].1).for_each(|pair| add([pair[0].0, pair[1].0]));
    }
}
