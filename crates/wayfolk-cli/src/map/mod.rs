//! The arguments that name a map, and points and areas on it.

mod filter;
mod flight;
mod heights;

use std::path::PathBuf;

use anyhow::{Result, ensure};
pub use wayfolk_tools::map::*;

pub use self::filter::FilterArguments;
pub use self::flight::{Flier, FlightArguments};
pub use self::heights::Heights;
use crate::loading::{loader, with_loader};
use crate::usage::WrongUsage;

/// The MAP argument of a command, with its flags.
#[derive(clap::Args)]
pub struct MapArguments {
    /// A .way file, a level (.obj, .gltf, .glb), a heightmap (.png, .raw, .r16, .r32), a ready-made navmesh (those if named so or with --navmesh, .json, .mesh, or Detour's .navmesh and .bin), a surface
    /// (any of those with --surface), or a grid (.map, .3dmap, .txt, .tmx, .tmj, .ldtk, .json)
    #[arg(value_name = "MAP")]
    pub file: PathBuf,
    #[command(flatten)]
    pub options: MapOptions,
}

impl MapArguments {
    /// Loads the map for a command that works with one size of character.
    pub fn load(&self) -> Result<LoadedMap> {
        ensure!(self.options.radius.len() <= 1, WrongUsage("only `bake` takes more than one --radius".to_owned()));
        with_loader(|loader| load(loader, &self.file, &self.options))
    }

    /// The file's name without its folder.
    pub fn name(&self) -> String {
        self.file.file_name().unwrap_or_default().display().to_string()
    }
}

pub fn warn_of_unused(options: &[&str], map: &str) {
    loader().warn_of_unused(options, map);
}
