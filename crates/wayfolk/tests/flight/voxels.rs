//! The same free space as triangles and as voxels, so that flights can be set beside 26-connected paths.

use std::path::Path;

use wayfolk::air::{AirSettings, Airspace};
use wayfolk::grid::turns::{Planned, Planner, Position, Voxels};
use wayfolk::{DVec3, Level, Rng};

pub struct Course {
    pub level: Level,
    pub air: Airspace,
    pub voxels: Voxels,
    /// Two cells, and the length of the shortest 26-connected path between them, in cells.
    pub trips: Vec<([Position; 2], f64)>,
}

impl Course {
    pub fn center(&self, cell: Position) -> DVec3 {
        self.air.bounds()[0] + (DVec3::from_array(cell.map(f64::from)) + 0.5) * self.air.cell()
    }

    /// A published map, with every `stride`th of its trips. The body is nearly as wide as a voxel.
    pub fn of_voxel_map(file: &Path, stride: usize) -> Self {
        let voxels = wayfolk::import::voxels(file).unwrap();
        let (level, mut settings) = (wayfolk::export::voxel_level(&voxels).unwrap(), AirSettings::default());
        (settings.cell, settings.bounds) = (Some(1.0), Some([DVec3::ZERO, voxels.size().map(f64::from).into()]));
        let rows = std::fs::read_to_string(file.with_extension("3dmap.3dscen")).unwrap();
        let trips = rows.lines().skip(2).step_by(stride).map(|row| {
            let row: Vec<f64> = row.split(' ').map(|number| number.parse().unwrap()).collect();
            ([0, 3].map(|first| [0, 1, 2].map(|axis| row[first + axis] as i32)), row[6])
        });
        Self { air: Airspace::new(&level, &settings).unwrap(), level, voxels, trips: trips.collect() }
    }

    /// A voxel is solid if the body does not fit at its centre. Trips join cells within three metres of the level, where
    /// a game's fliers are. There is none if it would have over about `most` voxels.
    pub fn of_level(level: Level, count: usize, most: u64) -> Option<Self> {
        let [low, high] = level.bounds()?;
        let (size, sky) = ((high - low).as_dvec3(), 10.0 * DVec3::Y);
        (((size + sky) / 0.5).element_product() <= most as f64).then_some(())?;
        let air = Airspace::new(&level, &AirSettings::default()).unwrap();
        let ([low, high], radius) = (air.bounds(), f64::from(air.body().radius));
        let size = ((high - low) / air.cell()).floor().as_uvec3().to_array();
        let mut course = Self { voxels: Voxels::new(size).unwrap(), level, air, trips: Vec::new() };
        let ([width, height, depth], mut near) = (course.voxels.size(), Vec::new());
        for cell in (0..depth).flat_map(|z| (0..height).flat_map(move |y| (0..width).map(move |x| [x, y, z]))) {
            match course.air.clearance(course.center(cell), 3.0) {
                room if room < 1.01 * radius => course.voxels.set_solid(cell, true),
                room if room < 3.0 => near.push(cell),
                _ => {}
            }
        }
        let (mut rng, mut planner, mut path) = (Rng::new(1), Planner::new(), Vec::new());
        while course.trips.len() < count {
            let ends = [0; 2].map(|_| near[rng.between(0.0, near.len() as f64) as usize]);
            if let Planned::Found(length) = planner.find_path(&course.voxels, ends[0], ends[1], &mut path) {
                course.trips.push((ends, length));
            }
        }
        Some(course)
    }
}
