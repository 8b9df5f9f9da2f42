//! How to load a map: flags on the command line, and keys of the same names in a scenario's `[map]` table.

use std::path::PathBuf;

use serde::{Deserialize, Deserializer};
use wayfolk::import::{GridFileSettings, ImportSettings};
use wayfolk::markup::Survey;
use wayfolk::surface::{SurfaceSettings, Upward};
use wayfolk::{BakeSettings, Body, LinkLimits, PlanSettings, Point, ReadyMadeSettings, Treatment, Up};

#[cfg(feature = "clap")]
use super::flags::{GRID_FILES, TERRAIN, named_area, not_negative, point, positive, whole};

#[derive(Clone, Copy, Debug, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
pub enum Axis {
    Y,
    Z,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
pub enum Endian {
    Little,
    Big,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::Args), command(next_help_heading = "Map"))]
#[serde(default, deny_unknown_fields)]
pub struct MapOptions {
    /// The characters' radius; `bake` takes several [default: 0.4, or the map's own; on a grid, what fits in a cell]
    #[cfg_attr(feature = "clap", arg(long, value_parser = not_negative, allow_negative_numbers = true))]
    #[serde(deserialize_with = "one_or_many")]
    pub radius: Vec<f32>,
    /// The headroom that they need [default: 1.8, or the map's own; 4.5 radii for a radius under 0.1 or over 3]
    #[cfg_attr(feature = "clap", arg(long, value_parser = positive, allow_negative_numbers = true))]
    pub height: Option<f32>,
    /// The highest step that they climb [default: 0.4, in the units of the body]
    #[cfg_attr(feature = "clap", arg(long, value_parser = not_negative, allow_negative_numbers = true))]
    pub climb: Option<f32>,
    /// The steepest slope that they walk [default: 45, or on a surface 180]
    #[cfg_attr(feature = "clap", arg(long, value_name = "DEGREES", value_parser = not_negative, allow_negative_numbers = true))]
    pub slope: Option<f32>,
    /// The size of the bake's cells [default: from the radius]
    #[cfg_attr(feature = "clap", arg(long, value_parser = positive, allow_negative_numbers = true))]
    pub cell: Option<f32>,
    /// The file's upward axis [default: y]
    #[cfg_attr(feature = "clap", arg(long, ignore_case = true))]
    pub up: Option<Axis>,
    /// Multiply the file's coordinates by this: 0.01 for centimetres, or the side of a grid's cell
    #[cfg_attr(feature = "clap", arg(long, value_parser = positive, allow_negative_numbers = true))]
    pub scale: Option<f32>,
    /// Threads to work on [default: one for each core]
    #[cfg_attr(feature = "clap", arg(long))]
    pub threads: Option<usize>,
    /// Take the geometry as a ready-made navmesh
    #[cfg_attr(feature = "clap", arg(long, conflicts_with = "bake"))]
    pub navmesh: bool,
    /// Bake the geometry, even if it looks like a ready-made navmesh; or make a navmesh of a tile map
    #[cfg_attr(feature = "clap", arg(long))]
    pub bake: bool,
    /// Take every face of the geometry as a surface: floors, walls and ceilings
    #[cfg_attr(feature = "clap", arg(long, conflicts_with_all = ["bake", "navmesh"]))]
    pub surface: bool,
    /// Join a surface's pieces that are this close [default: from the level's size]
    #[cfg_attr(feature = "clap", arg(long, value_name = "DISTANCE", value_parser = not_negative, allow_negative_numbers = true))]
    pub tolerance: Option<f32>,
    /// On a surface, take up as away from this centre
    #[cfg_attr(feature = "clap", arg(long, value_name = "X,Y,Z", value_parser = point, allow_hyphen_values = true))]
    pub planet: Option<[f32; 3]>,
    /// Mark cover and ledges
    #[cfg_attr(feature = "clap", arg(long))]
    pub survey: bool,
    /// Read only this glTF node, or OBJ object or group
    #[cfg_attr(feature = "clap", arg(long, value_name = "NAME"))]
    pub node: Option<String>,
    /// How far a ready-made navmesh is from the true walls
    #[cfg_attr(feature = "clap", arg(long, value_parser = not_negative, allow_negative_numbers = true))]
    pub inset: Option<f32>,
    /// Join a ready-made navmesh's vertices that are this close [default: 0.001]
    #[cfg_attr(feature = "clap", arg(long, value_name = "DISTANCE", value_parser = not_negative, allow_negative_numbers = true))]
    pub weld: Option<f32>,
    /// Join a ready-made navmesh's edges whose heights differ by this much [default: 0.05]
    #[cfg_attr(feature = "clap", arg(long, value_name = "HEIGHT", value_parser = not_negative, allow_negative_numbers = true))]
    pub weld_height: Option<f32>,
    /// The width of the tiles of a ready-made navmesh, or one made of a tile map [default: from the map]
    #[cfg_attr(feature = "clap", arg(long, value_name = "WIDTH", value_parser = positive, allow_negative_numbers = true))]
    pub tile_size: Option<f32>,
    /// Put no navmesh on the object of this name (may be repeated)
    #[cfg_attr(feature = "clap", arg(long, value_name = "NAME"))]
    pub unwalkable: Vec<String>,
    /// Give the object of this name an area number (may be repeated)
    #[cfg_attr(feature = "clap", arg(long, value_name = "NAME=NUMBER", value_parser = named_area))]
    pub area: Vec<(String, u8)>,
    /// Remove islands of less than this area
    #[cfg_attr(feature = "clap", arg(long, value_name = "AREA", value_parser = not_negative, allow_negative_numbers = true))]
    pub min_island_area: Option<f32>,
    /// Keep only the islands at these points (may be repeated)
    #[cfg_attr(feature = "clap", arg(long, value_name = "X,Y,Z", value_parser = point, allow_hyphen_values = true))]
    pub keep: Vec<[f32; 3]>,
    /// Let ground inside closed solids be walked on
    #[cfg_attr(feature = "clap", arg(long))]
    pub no_solids: bool,
    /// The least height that the bake is to serve [default: half the height]
    #[cfg_attr(feature = "clap", arg(long, value_name = "HEIGHT", value_parser = positive, allow_negative_numbers = true))]
    pub min_height: Option<f32>,
    /// The greatest height that the bake is to serve [default: twice the height]
    #[cfg_attr(feature = "clap", arg(long, value_name = "HEIGHT", value_parser = positive, allow_negative_numbers = true))]
    pub max_height: Option<f32>,
    /// The greatest radius that the mesh is to serve [default: 4, in the units of the body]
    #[cfg_attr(feature = "clap", arg(long, value_name = "RADIUS", value_parser = not_negative, allow_negative_numbers = true))]
    pub max_radius: Option<f32>,
    /// Add links for drops as deep as this
    #[cfg_attr(feature = "clap", arg(long, value_name = "HEIGHT", value_parser = not_negative, allow_negative_numbers = true))]
    pub drop: Option<f32>,
    /// Add links for jumps across gaps as wide as this
    #[cfg_attr(feature = "clap", arg(long, value_name = "DISTANCE", value_parser = not_negative, allow_negative_numbers = true))]
    pub jump: Option<f32>,
    /// Let those jumps rise by as much as this
    #[cfg_attr(feature = "clap", arg(long, value_name = "HEIGHT", value_parser = not_negative, allow_negative_numbers = true))]
    pub rise: Option<f32>,
    /// The size of an airspace's finest cells [default: 1.25 radii]
    #[cfg_attr(feature = "clap", arg(long, value_name = "SIZE", value_parser = positive, allow_negative_numbers = true))]
    pub air_cell: Option<f32>,
    /// Two opposite corners of an airspace [default: the level's, with room above it]
    #[cfg_attr(feature = "clap", arg(long, value_name = "X,Y,Z", num_args = 2, value_parser = point, allow_hyphen_values = true))]
    pub air_bounds: Vec<[f32; 3]>,
    /// The most triangles to read [default: 50000000], and for a surface to have [default: 20000000]
    #[cfg_attr(feature = "clap", arg(long, value_name = "COUNT"))]
    pub max_triangles: Option<u64>,
    /// The most voxel columns to bake [default: 4294967296]
    #[cfg_attr(feature = "clap", arg(long, value_name = "COUNT"))]
    pub max_columns: Option<u64>,
    /// The Tiled or LDtk layer that holds the walls (may be repeated) [default: all that are marked]
    #[cfg_attr(feature = "clap", arg(long, value_name = "NAME", help_heading = GRID_FILES))]
    #[serde(deserialize_with = "one_or_many")]
    pub layer: Vec<String>,
    /// The Tiled property that marks walls
    #[cfg_attr(feature = "clap", arg(long, value_name = "NAME", help_heading = GRID_FILES))]
    pub property: Option<String>,
    /// The ids of the only Tiled tiles that can be walked on
    #[cfg_attr(feature = "clap", arg(long, value_name = "IDS", value_delimiter = ',', value_parser = whole, help_heading = GRID_FILES))]
    #[serde(deserialize_with = "one_or_many")]
    pub walkable: Vec<u32>,
    /// The LDtk IntGrid values that are walls [default: by their names]
    #[cfg_attr(feature = "clap", arg(long, value_name = "VALUES", value_delimiter = ',', value_parser = whole, help_heading = GRID_FILES))]
    #[serde(deserialize_with = "one_or_many")]
    pub blocking: Vec<u32>,
    /// The Tiled tile property that gives a cell's cost [default: cost]
    #[cfg_attr(feature = "clap", arg(long, value_name = "NAME", help_heading = GRID_FILES))]
    pub cost_property: Option<String>,
    /// The Tiled project that defines the map's classes, from the map's folder [default: the nearest]
    #[cfg_attr(feature = "clap", arg(long, value_name = "FILE", help_heading = GRID_FILES))]
    pub project: Option<String>,
    /// Make one cell of each Tiled tile, even if the tiles are oblong
    #[cfg_attr(feature = "clap", arg(long, help_heading = GRID_FILES))]
    pub square_tiles: bool,
    /// The LDtk level or world to read [default: the first world]
    #[cfg_attr(feature = "clap", arg(long, value_name = "NAME", help_heading = GRID_FILES))]
    pub part: Option<String>,
    /// The most cells to read [default: 268435456]
    #[cfg_attr(feature = "clap", arg(long, value_name = "COUNT", help_heading = GRID_FILES))]
    pub max_cells: Option<u64>,
    /// A heightmap (.png, .raw, .r16, .r32) to add to the level
    #[cfg_attr(feature = "clap", arg(long, value_name = "FILE", help_heading = TERRAIN))]
    pub terrain: Option<PathBuf>,
    /// The terrain's size along x, the height of white, and its size along z
    #[cfg_attr(feature = "clap", arg(long, value_name = "WIDTH,HEIGHT,DEPTH", value_parser = point, allow_hyphen_values = true, help_heading = TERRAIN))]
    pub terrain_size: Option<[f32; 3]>,
    /// Where the heightmap's top left corner is, if it is black [default: 0,0,0]
    #[cfg_attr(feature = "clap", arg(long, value_name = "X,Y,Z", value_parser = point, allow_hyphen_values = true, help_heading = TERRAIN))]
    pub terrain_origin: Option<[f32; 3]>,
    /// An image that is black where the terrain has holes
    #[cfg_attr(feature = "clap", arg(long, value_name = "FILE.png", help_heading = TERRAIN))]
    pub terrain_holes: Option<PathBuf>,
    /// An image whose grey levels or palette indices are the terrain's areas
    #[cfg_attr(feature = "clap", arg(long, value_name = "FILE.png", help_heading = TERRAIN))]
    pub terrain_areas: Option<PathBuf>,
    /// The samples in a row of a RAW heightmap [default: it is square]
    #[cfg_attr(feature = "clap", arg(long, value_name = "COUNT", help_heading = TERRAIN))]
    pub terrain_columns: Option<usize>,
    /// The byte order of a RAW heightmap [default: little]
    #[cfg_attr(feature = "clap", arg(long, value_name = "ORDER", ignore_case = true, help_heading = TERRAIN))]
    pub terrain_byte_order: Option<Endian>,
}

impl MapOptions {
    pub(super) fn up(&self) -> Up {
        match self.up {
            Some(Axis::Z) => Up::Z,
            Some(Axis::Y) | None => Up::Y,
        }
    }

    pub(super) fn import_settings(&self) -> ImportSettings {
        let mut settings = ImportSettings::default();
        settings.node = self.node.clone();
        settings.max_triangles = self.max_triangles.unwrap_or(settings.max_triangles);
        settings
    }

    /// The size that a new map is made for.
    fn body(&self) -> Body {
        let mut body = self.radius.first().copied().map_or_else(Body::default, Body::for_radius);
        body.height = self.height.unwrap_or(body.height);
        body
    }

    pub fn bake_settings(&self) -> BakeSettings {
        let mut settings = BakeSettings::for_body(self.body());
        settings.climb = self.climb.unwrap_or(settings.climb);
        settings.slope = self.slope.map_or(settings.slope, f32::to_radians);
        settings.cell = self.cell;
        settings.up = self.up();
        settings.scale = self.scale.unwrap_or(settings.scale);
        settings.threads = self.threads.unwrap_or(settings.threads);
        settings.solids = !self.no_solids;
        settings.treatments.extend(self.area.iter().map(|(name, area)| (name.clone(), Treatment::Area(*area))));
        settings.treatments.extend(self.unwalkable.iter().map(|name| (name.clone(), Treatment::Unwalkable)));
        settings.min_island_area = self.min_island_area.unwrap_or(settings.min_island_area);
        settings.seeds = self.keep.clone();
        settings.min_height = self.min_height;
        settings.max_height = self.max_height;
        settings.max_radius = self.max_radius.unwrap_or(settings.max_radius);
        settings.max_columns = self.max_columns.unwrap_or(settings.max_columns);
        settings
    }

    pub(super) fn surface_settings(&self) -> SurfaceSettings {
        let mut settings = SurfaceSettings::default();
        settings.tolerance = self.tolerance.map(f64::from);
        settings.up = self.planet.map_or(settings.up, |center| Upward::AwayFrom(center.coordinates()));
        settings.max_triangles =
            self.max_triangles.map_or(settings.max_triangles, |most| most.try_into().unwrap_or(u32::MAX));
        settings
    }

    pub(super) fn given_for_surfaces(&self) -> Vec<&'static str> {
        given([("tolerance", self.tolerance.is_some()), ("planet", self.planet.is_some())])
    }

    pub fn given_for_air(&self) -> Vec<&'static str> {
        given([("air-cell", self.air_cell.is_some()), ("air-bounds", !self.air_bounds.is_empty())])
    }

    /// A platform's file is in the same units as the map's, and serves the same characters.
    pub(crate) fn for_platform(&self) -> Self {
        let Self { height, climb, slope, up, scale, threads, max_radius, .. } = *self;
        Self { radius: self.radius.clone(), height, climb, slope, up, scale, threads, max_radius, ..Self::default() }
    }

    pub(super) fn survey_settings(&self) -> Survey {
        let mut survey = Survey::new(self.body());
        survey.slope =
            self.slope.filter(|&slope| slope < 90.0).map_or(survey.slope, |slope| f64::from(slope).to_radians());
        survey
    }

    pub(super) fn link_limits(&self) -> Option<LinkLimits> {
        let mut limits = LinkLimits::new(self.drop.unwrap_or(0.0), self.jump.unwrap_or(0.0));
        limits.rise = self.rise.unwrap_or(0.0);
        self.drop.or(self.jump).or(self.rise).map(|_| limits)
    }

    pub fn given_for_links(&self) -> Vec<&'static str> {
        given([("drop", self.drop.is_some()), ("jump", self.jump.is_some()), ("rise", self.rise.is_some())])
    }

    pub(super) fn ready_made_settings(&self) -> ReadyMadeSettings {
        let mut settings = ReadyMadeSettings::default();
        settings.inset = self.inset;
        settings.tile_size = self.tile_size;
        settings.weld = self.weld.unwrap_or(settings.weld);
        settings.weld_height = self.weld_height.unwrap_or(settings.weld_height);
        settings.height = self.body().height;
        settings.max_radius = self.bake_settings().max_radius;
        settings
    }

    pub(super) fn grid_file_settings(&self) -> GridFileSettings {
        let mut settings = GridFileSettings::default();
        settings.layers = self.layer.clone();
        settings.property = self.property.clone();
        settings.walkable_tiles = self.walkable.clone();
        settings.blocking_values = self.blocking.clone();
        settings.cost_property = self.cost_property.clone();
        settings.project = self.project.clone();
        settings.square_tiles = self.square_tiles;
        settings.part = self.part.clone();
        // Converted through its decimal text, so that 0.1 is the 0.1 of the points that follow.
        settings.scale = self.scale.and_then(|scale| scale.to_string().parse().ok()).unwrap_or(settings.scale);
        settings.max_cells = self.max_cells.unwrap_or(settings.max_cells);
        settings
    }

    /// The files of the terrain. In a scenario they are named from its folder.
    pub fn terrain_files(&mut self) -> impl Iterator<Item = &mut PathBuf> {
        [&mut self.terrain, &mut self.terrain_holes, &mut self.terrain_areas].into_iter().flatten()
    }

    pub(super) fn given_for_terrain(&self) -> Vec<&'static str> {
        given([
            ("terrain", self.terrain.is_some()),
            ("terrain-size", self.terrain_size.is_some()),
            ("terrain-origin", self.terrain_origin.is_some()),
            ("terrain-holes", self.terrain_holes.is_some()),
            ("terrain-areas", self.terrain_areas.is_some()),
            ("terrain-columns", self.terrain_columns.is_some()),
            ("terrain-byte-order", self.terrain_byte_order.is_some()),
        ])
    }

    /// For a navmesh of a tile map. By default a body is as wide, in tiles, as the usual one is in metres.
    pub(super) fn plan_settings(&self) -> PlanSettings {
        let usual = PlanSettings::default().radius * self.scale.unwrap_or(1.0);
        let mut settings = PlanSettings::for_radius(self.radius.first().copied().unwrap_or(usual));
        settings.height = self.height;
        settings.max_radius = self.max_radius;
        settings.tile_size = self.tile_size;
        settings.threads = self.threads.unwrap_or(settings.threads);
        settings
    }

    pub(super) fn given_for_grid_files(&self) -> Vec<&'static str> {
        given([
            ("layer", !self.layer.is_empty()),
            ("property", self.property.is_some()),
            ("walkable", !self.walkable.is_empty()),
            ("blocking", !self.blocking.is_empty()),
            ("cost-property", self.cost_property.is_some()),
            ("project", self.project.is_some()),
            ("square-tiles", self.square_tiles),
            ("part", self.part.is_some()),
            ("max-cells", self.max_cells.is_some()),
        ])
    }

    pub(super) fn given_for_navmeshes(&self) -> Vec<&'static str> {
        let kinds = given([("navmesh", self.navmesh), ("bake", self.bake), ("survey", self.survey)]);
        let mut options = [
            kinds,
            self.given_for_baking(),
            self.given_for_ready_made(),
            self.given_for_geometry(),
            self.given_for_links(),
        ]
        .concat();
        options.retain(|&option| option != "scale");
        options
    }

    /// The options given that mean something only to a bake.
    pub(super) fn given_for_baking(&self) -> Vec<&'static str> {
        given([
            ("climb", self.climb.is_some()),
            ("slope", self.slope.is_some()),
            ("cell", self.cell.is_some()),
            ("unwalkable", !self.unwalkable.is_empty()),
            ("area", !self.area.is_empty()),
            ("min-island-area", self.min_island_area.is_some()),
            ("keep", !self.keep.is_empty()),
            ("no-solids", self.no_solids),
            ("min-height", self.min_height.is_some()),
            ("max-height", self.max_height.is_some()),
            ("max-columns", self.max_columns.is_some()),
        ])
    }

    pub(super) fn given_for_ready_made(&self) -> Vec<&'static str> {
        given([
            ("inset", self.inset.is_some()),
            ("tile-size", self.tile_size.is_some()),
            ("weld", self.weld.is_some()),
            ("weld-height", self.weld_height.is_some()),
        ])
    }

    pub(super) fn given_for_geometry(&self) -> Vec<&'static str> {
        given([
            ("up", self.up.is_some()),
            ("scale", self.scale.is_some()),
            ("node", self.node.is_some()),
            ("max-radius", self.max_radius.is_some()),
            ("max-triangles", self.max_triangles.is_some()),
        ])
    }
}

pub fn given<const N: usize>(options: [(&'static str, bool); N]) -> Vec<&'static str> {
    options.into_iter().filter(|&(_, is_given)| is_given).map(|(name, _)| name).collect()
}

fn one_or_many<'de, D: Deserializer<'de>, T: Deserialize<'de>>(deserializer: D) -> Result<Vec<T>, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "expected one value of this key's kind, or a list of them")]
    enum Values<T> {
        One(T),
        Many(Vec<T>),
    }
    Ok(match Values::deserialize(deserializer)? {
        Values::One(value) => vec![value],
        Values::Many(values) => values,
    })
}
