//! The `[[platform]]` tables. Where each platform is follows from the time alone.

use std::f64::consts::{PI, TAU};

use anyhow::{Context, bail};
use wayfolk::sight::Scenery;
use wayfolk::{AgentError, DVec3, Map, Platform, PlatformId, PlatformPose, World};
use wayfolk_core::math::{clamp, min};

use super::fields::{Fault, Field, Result, Span};
use super::source::Source;
use crate::Loader;
use crate::map::{self, LoadedMap, MapOptions, Origin};

const KEYS: &[&str] = &["name", "file", "route", "speed", "pause", "heading", "sway", "capacity"];
/// Its doors are closed from this many seconds before it leaves until as long after.
const CLOSING: f64 = 1.0;
/// It goes straight for this share of a leg at each end, so that it turns clear of its stops.
const STRAIGHT: f64 = 0.2;
/// The seconds of a pitch, and of a roll.
const SWAY: [f64; 2] = [5.3, 3.7];

struct Stop {
    at: DVec3,
    heading: f64,
    pause: f64,
}

pub(super) struct PlatformDef {
    pub name: Option<String>,
    file: String,
    span: Span,
    stops: Vec<Stop>,
    speed: f64,
    sway: f64,
    capacity: Option<u32>,
}

impl PlatformDef {
    pub fn read(field: Field) -> Result<Self> {
        let table = field.table(KEYS)?;
        let route = table.required("route")?;
        let points = route.points().unwrap_or_else(|| Err(route.must_be("a list of points")))?;
        // One number for all stops, or one for each.
        let by_stop = |key, read: fn(Field) -> Result<f64>, usual| match table.get(key).map(|it| (it, it.items())) {
            None => Ok(vec![usual; points.len()]),
            Some((field, None)) => Ok(vec![read(field)?; points.len()]),
            Some((_, Some(items))) if items.len() == points.len() => items.into_iter().map(read).collect(),
            Some((field, _)) => Err(field.must_be("a number, or one for each point of the `route`")),
        };
        let (headings, pauses) = (by_stop("heading", |it| it.number(), 0.0)?, by_stop("pause", |it| it.amount(), 5.0)?);
        let stop = |nth: usize| Stop { at: points[nth], heading: headings[nth].to_radians(), pause: pauses[nth] };
        let sway = table.optional("sway", |field| {
            Some(field.amount()?).filter(|&degrees| degrees <= 20.0).ok_or_else(|| field.must_be("up to 20 degrees"))
        })?;
        Ok(Self {
            name: table.optional("name", Field::text)?.map(str::to_owned),
            file: table.required("file")?.file()?.to_owned(),
            span: field.span(),
            stops: (0..points.len()).map(stop).collect(),
            speed: table.optional("speed", Field::positive)?.unwrap_or(2.0),
            sway: sway.unwrap_or(0.0).to_radians(),
            capacity: table.optional("capacity", |it| it.whole_number(1, u32::MAX.into()))?.map(|most| most as u32),
        })
    }

    pub fn add_to(
        &self,
        world: &mut World<impl Map>,
        loader: &Loader,
        source: &Source,
        options: &MapOptions,
    ) -> anyhow::Result<PlatformId> {
        let (file, options) = (source.sibling(&self.file), options.for_platform());
        let LoadedMap::Mesh(loaded) = map::load(loader, &file, &options)? else {
            bail!("{}: a platform is a level or a navmesh", file.display())
        };
        let mut platform = Platform::new(loaded.mesh).stops(self.stops.iter().map(Stop::pose));
        if let Origin::Baked(model) = &loaded.origin {
            let model = map::converted(model, &options).with_context(|| file.display().to_string())?;
            platform = platform.scenery(Scenery::new(&model.level));
        }
        platform = self.capacity.into_iter().fold(platform, Platform::capacity);
        world.add_platform(platform).map_err(|error| source.error(Fault::new(&self.span, error)))
    }

    /// Sets where it is at the end of the step that ends at `time`.
    pub fn drive(&self, world: &mut World<impl Map>, id: PlatformId, time: f64) -> std::result::Result<(), AgentError> {
        let (pose, is_closed) = self.at(time);
        world.move_platform(id, pose)?;
        world.close_platform(id, is_closed)
    }

    fn at(&self, time: f64) -> (PlatformPose, bool) {
        let legs = self.stops.iter().zip(self.stops.iter().cycle().skip(1)).map(|(from, to)| {
            let turn = (to.heading - from.heading + PI).rem_euclid(TAU) - PI;
            // On the spot it turns by `speed` radians in four seconds.
            let length = if from.at == to.at { 4.0 * turn.abs() } else { from.at.distance(to.at) };
            (from, to, turn, length / self.speed)
        });
        let mut left = time % legs.clone().map(|(from, .., seconds)| from.pause + seconds).sum::<f64>();
        for (from, to, turn, seconds) in legs {
            let under_way = left - from.pause;
            left = under_way - seconds;
            if left >= 0.0 || left.is_nan() {
                continue;
            }
            let is_closed = seconds > 0.0 && under_way.abs() < min(CLOSING, from.pause / 3.0);
            if under_way <= 0.0 {
                return (from.pose(), is_closed);
            }
            let (share, straight) = (under_way / seconds, if from.at == to.at { 0.0 } else { STRAIGHT });
            let turned = clamp((share - straight) / (1.0 - 2.0 * straight), 0.0, 1.0);
            let [pitch, roll] = SWAY.map(|period| self.sway * libm::sin(PI * share) * libm::sin(TAU * time / period));
            let heading = from.heading + turn * turned * turned * (3.0 - 2.0 * turned);
            return (PlatformPose::at(from.at.lerp(to.at, share)).heading(heading).tilt(pitch, roll), is_closed);
        }
        (self.stops[0].pose(), false)
    }
}

impl Stop {
    fn pose(&self) -> PlatformPose {
        PlatformPose::at(self.at).heading(self.heading)
    }
}
