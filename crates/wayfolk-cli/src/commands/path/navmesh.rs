//! Paths on a navmesh.

use anyhow::{Result, ensure};
use wayfolk::export::{self, Picture};
use wayfolk::{DVec3, Method, Path, PathOptions, Reach, Searcher, View};

use super::report::{Corner, Report};
use super::{Arguments, Finder, Search};
use crate::map::{LoadedMesh, warn_of_unused};
use crate::queries::GivenPoint;

pub struct OnMesh<'a> {
    view: View<'a>,
    options: PathOptions,
    /// Just below and just above all the ground.
    heights: [f32; 2],
    is_flat: bool,
}

impl<'a> OnMesh<'a> {
    pub fn new(mesh: &'a LoadedMesh, arguments: &Arguments) -> Result<Self> {
        let (view, mut options) = (mesh.view()?, PathOptions::default());
        if arguments.method("a navmesh", &[Search::Shortest, Search::Corridor])? == Search::Corridor {
            options.method = Method::Corridor;
        }
        (options.follow_ground, options.list_polygons) = (arguments.follow_ground, arguments.polygons);
        warn_of_unused(&arguments.grid.given(), "a navmesh");
        let [low, high] = view.bounds().unwrap_or_default().map(|corner| corner.y);
        let margin = view.body().height + high - low;
        Ok(Self { view, options, heights: [low - margin, high + margin], is_flat: low == high })
    }
}

fn report(path: &Path) -> Report {
    let mut report =
        Report::new(path.outcome(), path.length(), path.points().iter().map(|&point| Corner::Single(point.into())));
    report.polygons = path.polygons().to_vec();
    report
}

impl Finder for OnMesh<'_> {
    type End = DVec3;
    type Memory = Searcher;

    /// Supplies a height that was left out.
    fn place(&self, GivenPoint { x, y, z, .. }: GivenPoint) -> Result<DVec3> {
        let middle = f64::from(self.heights[0] + self.heights[1]) / 2.0;
        if y.is_some() || self.is_flat {
            return Ok(DVec3::new(x, y.unwrap_or(middle), z));
        }
        let (reach, span) = (self.view.reach(), self.heights[1] - self.heights[0]);
        let ground = |from: f32, sideways| {
            let place = self.view.locate_within([x, from.into(), z], Reach { sideways, up: span, down: span });
            place.map(|place| place.point().y)
        };
        let [lowest, highest] = self.heights.map(|from| ground(from, reach.sideways / 1000.0));
        if let (Some(lowest), Some(highest)) = (lowest, highest) {
            ensure!(
                highest - lowest < reach.up.into(),
                "there are floors at heights {lowest:.2} and {highest:.2} over {x},{z}; give the point as x,y,z"
            );
        }
        Ok(DVec3::new(x, lowest.or_else(|| ground(self.heights[0], reach.sideways)).unwrap_or(middle), z))
    }

    fn find(&self, searcher: &mut Searcher, [from, to]: [DVec3; 2]) -> Report {
        report(searcher.path(self.view, from, to, &self.options))
    }

    fn draw(&self, [from, to]: [DVec3; 2], name: &str) -> Result<String> {
        let (mut searcher, mut on_the_ground, mut picture) = (Searcher::new(), self.options, Picture::default());
        on_the_ground.follow_ground = true;
        let path = searcher.path(self.view, from, to, &on_the_ground);
        (picture.title, picture.path) = (format!("{name}: {}", report(path).headline()), path.points().to_vec());
        Ok(export::svg(self.view, &picture))
    }
}
