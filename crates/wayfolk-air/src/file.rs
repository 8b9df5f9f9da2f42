//! An airspace in a `.way` file. `docs/way-file.md` gives the layout.

use std::sync::Arc;

use wayfolk_core::DVec3;
use wayfolk_core::space::Extent;
use wayfolk_core::stored::{Stored, write_list};
use wayfolk_core::way::{self, LoadError, MapKind, Writer, section};
use wayfolk_sight::Scenery;

use crate::airspace::Airspace;
use crate::obstacles::Obstacles;
use crate::roadmap::{Edge, Node, Roadmap};

impl Airspace {
    /// A `.way` file that holds it alone.
    pub fn to_bytes(&self) -> Vec<u8> {
        way::seal_as(way::WITH_AIRSPACE, self.section())
    }

    /// Another map's `.way` file with this airspace added. Both then load from it.
    pub fn added_to(&self, file: &[u8]) -> Result<Vec<u8>, LoadError> {
        way::with_airspace(file, &self.section())
    }

    fn section(&self) -> Writer {
        // The order that an index keeps its triangles in depends on the order that it was given them in.
        let mut triangles: Vec<_> = self.scenery.triangles().collect();
        triangles.sort_unstable_by_key(|corners| corners.map(|corner| corner.map(f32::to_bits)));
        let mut file = Writer::default();
        file.section(section::AIRSPACE, |out| {
            (self.bounds(), (self.cell, self.radius)).write(out);
            write_list(&triangles, out);
            write_list(&self.roadmap.nodes, out);
            write_list(&self.roadmap.edges().collect::<Vec<_>>(), out);
            self.obstacles.write(out);
        });
        file
    }

    /// Whether a `.way` file holds one.
    pub fn is_in(file: &[u8]) -> bool {
        way::open(file, MapKind::Airspace).is_ok()
    }

    /// Reads the airspace of a `.way` file, which may hold another map too.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, LoadError> {
        let mut file = way::open(bytes, MapKind::Airspace)?;
        let (bounds, cell, radius, triangles, nodes, edges, obstacles) = file.section(section::AIRSPACE, |input| {
            let ([low, high], (cell, radius)): ([DVec3; 2], (f64, f32)) = Stored::read(input);
            let triangles: Vec<[[f32; 3]; 3]> = Stored::read(input);
            let (nodes, edges): (Vec<Node>, Vec<Edge>) = Stored::read(input);
            input.require(low.cmple(high).all() && cell > 0.0 && radius > 0.0, "the airspace has no size");
            let is_sound = |edge: &Edge| {
                edge.ends[0] < edge.ends[1] && (edge.ends[1] as usize) < nodes.len() && edge.clearance >= 0.0
            };
            input.require(edges.iter().all(is_sound), "an edge of the airspace is not valid");
            (Extent { low, high }, cell, radius, triangles, nodes, edges, Obstacles::read(input))
        })?;
        file.require(file.is_at_end(), "a section is missing or unknown");
        file.check()?;
        let (scenery, roadmap) = (Scenery::of_triangles(triangles.into_iter()), Roadmap::of_arranged(nodes, edges));
        Ok(Self { scenery, roadmap: Arc::new(roadmap), bounds, cell, radius, obstacles })
    }
}
