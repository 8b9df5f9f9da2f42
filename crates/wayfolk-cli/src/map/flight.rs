//! The flags that ask about a flight.

use anyhow::{Context, Result};
use wayfolk::{Airspace, Body, DVec3, Filter, Traveler};

use super::{MapArguments, load_airspace, warn_of_unused};
use crate::loading::with_loader;
use crate::queries::{GivenPoint, Source};

#[derive(clap::Args)]
#[command(next_help_heading = "Flight")]
pub struct FlightArguments {
    /// Fly through the level's free space, as a ball of --radius
    #[arg(long, conflicts_with_all = ["svg", "forbid", "cost", "surface"])]
    fly: bool,
    /// Keep between these heights above the ground
    #[arg(long, value_name = "LEAST,MOST", requires = "fly", value_parser = band)]
    altitude: Option<[f64; 2]>,
}

pub struct Flier {
    pub air: Airspace,
    body: Body,
    filter: Filter,
}

impl FlightArguments {
    /// There is none without `--fly`.
    pub fn load(&self, map: &MapArguments) -> Result<Option<Flier>> {
        if !self.fly {
            warn_of_unused(&map.options.given_for_air(), "a path with no --fly");
            return Ok(None);
        }
        let air = with_loader(|loader| load_airspace(loader, &map.file, &map.options))?;
        let body = map.options.radius.first().copied().map_or(air.body(), Body::flying);
        let filter =
            self.altitude.into_iter().fold(Filter::new(), |filter, [least, most]| filter.altitude(least, most));
        Ok(Some(Flier { air, body, filter }))
    }
}

impl Flier {
    pub fn traveler(&self) -> Traveler<'_> {
        Traveler::new(self.body, &self.filter)
    }

    pub fn point(GivenPoint { x, y, z, source }: GivenPoint) -> Result<DVec3> {
        let point = DVec3::new(x, y.context("in the air a point needs its height: x,y,z")?, z);
        Ok(if source == Source::VoxelScen { point + 0.5 } else { point })
    }
}

fn band(text: &str) -> Result<[f64; 2], &'static str> {
    let ends =
        text.split_once(',').and_then(|(least, most)| Some([least.trim().parse().ok()?, most.trim().parse().ok()?]));
    ends.filter(|&[least, most]: &[f64; 2]| 0.0 <= least && least <= most && most.is_finite())
        .ok_or("expected the least height and the most, as in 2,6")
}
