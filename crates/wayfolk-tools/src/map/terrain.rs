//! Adds a heightmap to a level, as terrain.

use std::path::Path;

use anyhow::{Context, Result, anyhow};
use wayfolk::import::{self, ByteOrder, HeightmapSettings, ImportError, ImportErrorKind};
use wayfolk::{Level, Up};

use super::MapOptions;
use super::options::Endian;
use crate::Loader;

/// What `--area`, `--unwalkable` and a scenario's colours know it by.
const NAME: &str = "terrain";

/// The level is still in its file's axes and units, while the terrain's flags are in the world's.
pub fn add(loader: &Loader, level: &mut Level, file: &Path, options: &MapOptions) -> Result<()> {
    let name = |file: &Path| file.display().to_string();
    let size = options.terrain_size.with_context(|| {
        format!("{}: a heightmap does not say how large it is; give --terrain-size WIDTH,HEIGHT,DEPTH", name(file))
    })?;
    let scale = options.scale.unwrap_or(1.0);
    let mut settings = HeightmapSettings::new(size.map(|side| side / scale));
    settings.columns = options.terrain_columns;
    settings.byte_order = options.terrain_byte_order.map(|order| match order {
        Endian::Little => ByteOrder::Little,
        Endian::Big => ByteOrder::Big,
    });
    settings.max_triangles = options.import_settings().max_triangles;
    let mut map = import::heightmap_file_in(loader.files, file, &settings).map_err(with_flags)?;
    if let Some(holes) = &options.terrain_holes {
        map.read_holes(&loader.bytes(holes)?).with_context(|| name(holes))?;
    }
    if let Some(areas) = &options.terrain_areas {
        map.read_areas(&loader.bytes(areas)?).with_context(|| name(areas))?;
    }
    map.notes.iter().for_each(|note| loader.note(note));

    let [x, y, z] = options.terrain_origin.unwrap_or_default().map(|coordinate| coordinate / scale);
    map.heightfield.up = options.up();
    map.heightfield.origin = if options.up() == Up::Z { [x, -z, y] } else { [x, y, z] };
    level.add_terrain(NAME, &map.heightfield).with_context(|| name(file))
}

/// Names the flags in an ambiguous file's refusal, in place of the library's settings.
fn with_flags(error: ImportError) -> anyhow::Error {
    if error.kind() != ImportErrorKind::Undecided {
        return error.into();
    }
    let message = error.to_string().replace("its `columns`", "--terrain-columns");
    anyhow!(message.replace("its `byte_order`", "--terrain-byte-order big, or little"))
}
