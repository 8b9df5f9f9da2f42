//! `wayfolk export`: writes a map, or a level's own triangles, for other programs.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, bail, ensure};
use serde_json::json;
use wayfolk::Level;
use wayfolk::export::{self, Picture};

use crate::map::{self, LoadedMap, MapArguments};
use crate::output;
use crate::usage::WrongUsage;

#[derive(clap::Args)]
pub struct Arguments {
    /// The file to write: .obj, .glb, .json or .svg
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// Write the level's own triangles instead of the navmesh; for a grid, its ground and its walls as blocks
    #[arg(long)]
    level: bool,
    /// Round the coordinates in .obj and .json to this many places [default: exact]
    #[arg(long, value_name = "COUNT", value_parser = clap::value_parser!(u8).range(..=17))]
    decimals: Option<u8>,
    #[command(flatten)]
    map: MapArguments,
}

#[derive(Clone, Copy)]
enum Target {
    Obj,
    Glb,
    Json,
    Svg,
}

impl Target {
    fn of(path: &Path) -> Result<Self> {
        match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("obj") => Ok(Self::Obj),
            Some("glb") => Ok(Self::Glb),
            Some("json") => Ok(Self::Json),
            Some("svg") => Ok(Self::Svg),
            _ => bail!(WrongUsage(format!("{}: `export` writes .obj, .glb, .json or .svg", path.display()))),
        }
    }
}

pub fn run(arguments: &Arguments, json: bool) -> Result<ExitCode> {
    let target = Target::of(&arguments.output)?;
    output::check_folder(&arguments.output)?;
    output::check_distinct(&arguments.map.file, &arguments.output)?;
    let contents = if arguments.level { level(arguments, target)? } else { map(arguments, target)? };
    output::write_file(&arguments.output, &contents)?;

    let name = arguments.output.display().to_string();
    let bytes = contents.len();
    if json {
        output::print_json(&json!({ "output": name, "bytes": bytes }))?;
    } else {
        output::print(&format!("Wrote {name} ({bytes} bytes)"))?;
    }
    Ok(ExitCode::SUCCESS)
}

fn level(Arguments { map, decimals, .. }: &Arguments, target: Target) -> Result<Vec<u8>> {
    ensure!(matches!(target, Target::Obj | Target::Glb), WrongUsage("--level writes .obj or .glb".to_owned()));
    triangles(&map::load_level(&crate::loading::loader(), &map.file, &map.options)?, target, *decimals)
}

fn map(Arguments { map, decimals, .. }: &Arguments, target: Target) -> Result<Vec<u8>> {
    let mut picture = Picture::default();
    picture.title = map.name();
    match (map.load()?, target) {
        (LoadedMap::Mesh(mesh), Target::Json) => Ok(export::json(mesh.view()?, *decimals).into()),
        (LoadedMap::Mesh(mesh), Target::Svg) => Ok(export::svg(mesh.view()?, &picture).into()),
        (LoadedMap::Mesh(mesh), _) => {
            if let Some(lost) = export::lost_in_triangles(mesh.view()?) {
                output::tell("warning", &lost);
            }
            triangles(&mesh.view()?.to_triangles(), target, *decimals)
        }
        (LoadedMap::Grid(grid), Target::Json) => Ok(export::grid_json(grid.view()?).into()),
        (LoadedMap::Grid(grid), Target::Svg) => Ok(export::grid_svg(grid.view()?, &picture).into()),
        (LoadedMap::Grid(grid), _) => triangles(&export::grid_floor(grid.view()?)?, target, *decimals),
        (LoadedMap::Surface(_), Target::Json | Target::Svg) => {
            bail!(WrongUsage("a surface has no top-down view; export it as .obj or .glb".to_owned()))
        }
        (LoadedMap::Surface(loaded), _) => triangles(&loaded.surface.to_level(), target, *decimals),
        (LoadedMap::Voxels(_), Target::Json | Target::Svg) => {
            bail!(WrongUsage("a voxel grid has no top-down view; export it as .obj or .glb".to_owned()))
        }
        (LoadedMap::Voxels(voxels), _) => triangles(&export::voxel_level(&voxels)?, target, *decimals),
    }
}

fn triangles(level: &Level, target: Target, decimals: Option<u8>) -> Result<Vec<u8>> {
    match target {
        Target::Glb => {
            export::glb(level).context("the mesh is past the 4 GiB that a GLB file can hold; write .obj instead")
        }
        _ => Ok(export::obj(level, decimals).into()),
    }
}
