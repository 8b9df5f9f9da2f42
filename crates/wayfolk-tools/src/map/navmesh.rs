//! Loads a navmesh: a `.way` file, a level to bake, or a ready-made one.

use std::ops::ControlFlow;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use wayfolk::import::{self, GridFormat, HeightmapFormat, Model};
use wayfolk::markup::Markable;
use wayfolk::sight::Scenery;
use wayfolk::{Body, Level, LinkLimits, MapKind, NavMesh, Repairs, TileRange, Tiles, View};

use super::{MapOptions, given, grid, is_way_file, terrain};
use crate::Loader;

/// Where a mesh came from.
pub enum Origin {
    WayFile,
    TileMap,
    Baked(Model),
    ReadyMade(Model, Repairs),
}

pub struct LoadedMesh {
    /// Prepared for every size that the options name.
    pub mesh: NavMesh,
    /// The first of those sizes, or else the mesh's own.
    pub body: Body,
    pub origin: Origin,
}

impl LoadedMesh {
    pub fn view(&self) -> Result<View<'_>> {
        Ok(self.mesh.view_for(self.body)?)
    }
}

pub fn load(loader: &Loader, file: &Path, options: &MapOptions) -> Result<LoadedMesh> {
    let name = || file.display().to_string();
    let is_tile_map = is_tile_map(loader, file)?;
    if !is_tile_map {
        loader.warn_of_unused(&options.given_for_grid_files(), "a navmesh");
    }
    let (mut mesh, origin) = if is_tile_map {
        (grid::to_navmesh(loader, file, options)?, Origin::TileMap)
    } else if is_way_file(file) {
        let unused = [options.given_for_baking(), options.given_for_ready_made(), options.given_for_geometry()];
        loader.warn_of_unused(&unused.concat(), "a .way file");
        (from_way_file(&loader.bytes(file)?).with_context(name)?, Origin::WayFile)
    } else {
        let model = read(loader, file, options)?;
        let make = if is_ready_made(loader, file, &model, options) { take_ready_made } else { bake };
        make(loader, model, options).with_context(name)?
    };

    let own = mesh.body();
    let sized = |radius| Body::new(radius, options.height.unwrap_or(own.height));
    let body = sized(options.radius.first().copied().unwrap_or(own.radius));
    for body in [body].into_iter().chain(options.radius.iter().copied().map(sized)) {
        mesh.prepare(body).with_context(name)?;
    }
    let mut loaded = LoadedMesh { mesh, body, origin };
    if let Some(limits) = options.link_limits() {
        add_links(loader, &mut loaded, &limits, options).with_context(name)?;
        if loaded.mesh.generated_links().next().is_none() {
            let units = if options.scale.is_some() { "the level's units after `scale`" } else { "the level's units" };
            let advice = format!("`drop`, `jump` and `rise` are in {units}, in which the body is {} high", body.height);
            loader.warn(&format!("no links were found; {advice}"));
        }
    }
    if options.survey {
        let Origin::Baked(model) = &loaded.origin else {
            bail!("{}: cover and ledges are found in the level's triangles, so ask for them when it is baked", name())
        };
        let walls = Scenery::new(&converted(model, options)?.level);
        loaded.mesh.mark_cover_and_ledges(&options.survey_settings(), &walls).with_context(name)?;
    }
    Ok(loaded)
}

/// A range of tiles is taken as a streamed mesh with only those tiles loaded.
fn from_way_file(bytes: &[u8]) -> Result<NavMesh> {
    let is_range = MapKind::of(bytes)? == MapKind::Tiles;
    Ok(if is_range { NavMesh::streamed(&Tiles::from_bytes(bytes)?) } else { NavMesh::from_bytes(bytes)? })
}

fn add_links(loader: &Loader, map: &mut LoadedMesh, limits: &LinkLimits, options: &MapOptions) -> Result<()> {
    if options.rise.is_some() && options.jump.is_none() {
        loader.warn("`rise` is for jumps, and `jump` does not say how far they may go");
    }
    if let Origin::Baked(model) = &map.origin {
        return Ok(map.mesh.generate_links(map.body, limits, &Scenery::new(&converted(model, options)?.level))?);
    }
    ensure!(
        map.mesh.cell().is_none(),
        "links are found in the level's triangles, so ask for them when the whole level is baked"
    );
    loader.warn("a ready-made navmesh does not say where its walls are, so a link may go through one");
    Ok(map.mesh.generate_links(map.body, limits, &())?)
}

/// Bakes a range of a level's tiles, or cuts it from a navmesh. It also gives the range of the whole map.
pub fn load_tiles(
    loader: &Loader,
    file: &Path,
    options: &MapOptions,
    range: TileRange,
) -> Result<(Tiles, Option<TileRange>)> {
    let name = || file.display().to_string();
    let settings = options.bake_settings();
    let model = if is_way_file(file) || is_tile_map(loader, file)? { None } else { Some(read(loader, file, options)?) };
    if let Some(model) = model
        && !is_ready_made(loader, file, &model, options)
    {
        check_for_baking(loader, &model, options)?;
        let tiles = wayfolk::bake_tiles(&model.level, &settings, range).with_context(name)?;
        let bounds = converted(&model, options)?.level.bounds();
        let whole = bounds.map(|[low, high]| TileRange::covering(low, high, tiles.tile_size()));
        return Ok((tiles, whole));
    }
    let mesh = load(loader, file, options)?.mesh;
    Ok((mesh.tiles(range), mesh.tile_range()))
}

/// The file's own triangles, with Y up and in world units.
pub fn load_level(loader: &Loader, file: &Path, options: &MapOptions) -> Result<Level> {
    ensure!(!is_way_file(file), "{}: a .way file does not hold the level's triangles", file.display());
    Ok(converted(&read(loader, file, options)?, options).with_context(|| file.display().to_string())?.level)
}

fn is_tile_map(loader: &Loader, file: &Path) -> Result<bool> {
    Ok(GridFormat::of(file).is_some() && import::kind_of_in(loader.files, file)? == MapKind::Grid)
}

fn read(loader: &Loader, file: &Path, options: &MapOptions) -> Result<Model> {
    let is_heightmap = HeightmapFormat::of(file).is_some();
    ensure!(!is_heightmap || options.terrain.is_none(), "{}: this is a heightmap, and so is `terrain`", file.display());
    let mut model =
        if is_heightmap { Model::default() } else { import::file_in(loader.files, file, &options.import_settings())? };
    model.notes.iter().for_each(|note| loader.note(note));
    match options.terrain.as_deref().or(is_heightmap.then_some(file)) {
        Some(heightmap) => terrain::add(loader, &mut model.level, heightmap, options)?,
        None => loader.warn_of_unused(&options.given_for_terrain(), "a level with no --terrain"),
    }
    Ok(model)
}

fn is_ready_made(loader: &Loader, file: &Path, model: &Model, options: &MapOptions) -> bool {
    if options.navmesh || options.bake || options.terrain.is_some() || HeightmapFormat::of(file).is_some() {
        return options.navmesh;
    }
    if let Some(note) = model.navmesh_note(options.up(), file.to_str()) {
        loader.note(&format!("{note}; --navmesh or --bake settles it"));
    }
    model.is_navmesh(options.up(), file.to_str())
}

fn check_for_baking(loader: &Loader, model: &Model, options: &MapOptions) -> Result<()> {
    loader.warn_of_unused(&options.given_for_ready_made(), "a level that is baked");
    if let Some(slope) = options.slope {
        ensure!((0.0..=89.9).contains(&slope), "the setting `slope` is {slope}, but must be from 0 to 89.9 degrees");
    }
    // The library cannot tell `--up y` or `--scale 1` from its defaults. Whoever gave them needs no advice on them.
    let settled = given([("`up`", options.up.is_some()), ("`scale`", options.scale.is_some())]);
    for warning in options.bake_settings().warnings(&model.level) {
        if !settled.iter().any(|setting| warning.contains(setting)) {
            loader.warn(&warning);
        }
    }
    Ok(())
}

fn bake(loader: &Loader, model: Model, options: &MapOptions) -> Result<(NavMesh, Origin)> {
    check_for_baking(loader, &model, options)?;
    let report = loader.progress;
    let mesh = wayfolk::bake_with_progress(&model.level, &options.bake_settings(), &|progress| {
        report(progress.done, progress.total);
        ControlFlow::Continue(())
    })?;
    Ok((mesh, Origin::Baked(model)))
}

fn take_ready_made(loader: &Loader, model: Model, options: &MapOptions) -> Result<(NavMesh, Origin)> {
    loader.warn_of_unused(&options.given_for_baking(), "a ready-made navmesh");
    let (mesh, repairs) = converted(&model, options)?.to_navmesh(&options.ready_made_settings())?;
    Ok((mesh, Origin::ReadyMade(model, repairs)))
}

pub fn converted(model: &Model, options: &MapOptions) -> Result<Model> {
    let scale = options.scale.unwrap_or(1.0);
    ensure!(scale > 0.0 && scale.is_finite(), "`scale` must be a finite number above 0");
    Ok(model.converted(options.up(), scale)?)
}
