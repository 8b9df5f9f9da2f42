//! Reads terrain from a heightmap, in PNG or RAW, and its holes and areas from further images.

mod image;
mod raw;

use std::path::Path;

use wayfolk_core::Heightfield;

use self::image::Image;
use super::{Disk, Files, ImportError, check_present, linked};

/// A family of heightmaps that share an extension.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum HeightmapFormat {
    /// A grey PNG, best of 16 bits.
    Png,
    /// Unsigned 16-bit integers with no header, as Unity and Unreal export them: `.raw` or `.r16`.
    Raw16,
    /// 32-bit floats with no header: `.r32`.
    Raw32,
}

impl HeightmapFormat {
    /// The format that a file's extension stands for, in any letter case.
    pub fn of(path: impl AsRef<Path>) -> Option<Self> {
        match path.as_ref().extension()?.to_ascii_lowercase().to_str()? {
            "png" => Some(Self::Png),
            "raw" | "r16" => Some(Self::Raw16),
            "r32" => Some(Self::Raw32),
            _ => None,
        }
    }
}

/// Which byte of a RAW file's samples comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ByteOrder {
    /// The least, which Unity calls Windows.
    Little,
    /// The greatest, which Unity calls Mac.
    Big,
}

/// What a heightmap does not say of itself.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct HeightmapSettings {
    /// The terrain's width along x, the height of white or of a float of 1, and its depth along z.
    pub size: [f32; 3],
    /// The number of samples in a row of a RAW file. By default it must be square.
    pub columns: Option<usize>,
    /// That of a RAW file. By default it is little, and a file that only makes sense as big is refused.
    pub byte_order: Option<ByteOrder>,
    /// The most triangles that the terrain may have. The default is 50 million.
    pub max_triangles: u64,
}

impl HeightmapSettings {
    /// For a terrain of this [`size`](Self::size).
    pub fn new(size: [f32; 3]) -> Self {
        Self { size, columns: None, byte_order: None, max_triangles: super::ImportSettings::default().max_triangles }
    }

    /// Whether so many samples make a terrain that is within the limit.
    fn check_samples(&self, [columns, rows]: [usize; 2]) -> Result<(), ImportError> {
        if columns < 2 || rows < 2 {
            return Err(ImportError::empty(format_args!(
                "it has {columns} × {rows} samples, and needs at least 2 × 2"
            )));
        }
        let triangles = 2 * (columns as u128 - 1) * (rows as u128 - 1);
        if triangles > self.max_triangles.into() {
            let what = format_args!("{columns} × {rows} samples make {triangles} triangles");
            return Err(ImportError::too_large(what, self.max_triangles));
        }
        Ok(())
    }
}

/// A terrain, and how it was read.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Heightmap {
    /// The file's first sample, which is an image's top left, is at the origin. Its rows follow toward +z.
    pub heightfield: Heightfield,
    /// For people: what may be amiss.
    pub notes: Vec<String>,
    max_pixels: u64,
}

/// Reads a heightmap, in the format that the file's extension stands for.
pub fn heightmap_file(path: impl AsRef<Path>, settings: &HeightmapSettings) -> Result<Heightmap, ImportError> {
    heightmap_file_in(&Disk, path.as_ref(), settings)
}

/// The same, from any files.
#[doc(hidden)]
pub fn heightmap_file_in(
    files: &dyn Files,
    path: &Path,
    settings: &HeightmapSettings,
) -> Result<Heightmap, ImportError> {
    linked::open(files, path, |contents, _| {
        let unknown = "unknown extension; a heightmap is read from .png, .raw, .r16 and .r32";
        heightmap_bytes(contents, HeightmapFormat::of(path).ok_or_else(|| ImportError::unsupported(unknown))?, settings)
    })
}

/// Reads the contents of a heightmap.
pub fn heightmap_bytes(
    contents: &[u8],
    format: HeightmapFormat,
    settings: &HeightmapSettings,
) -> Result<Heightmap, ImportError> {
    let [width, height, depth] = settings.size;
    if !(width > 0.0 && depth > 0.0 && height >= 0.0 && settings.size.iter().all(|side| side.is_finite())) {
        return Err(ImportError::malformed(format_args!(
            "the terrain's size is {:?}, but must be finite, with a width and a depth above 0 and no negative height",
            settings.size
        )));
    }
    // Any bytes are samples, even those that would be blank in text.
    if contents.is_empty() || !contents.trim_ascii().is_empty() {
        check_present(contents)?;
    }
    let mut notes = Vec::new();
    let (columns, mut heights) = if format == HeightmapFormat::Png || contents.starts_with(image::SIGNATURE) {
        let image = Image::decode(contents, |size| settings.check_samples(size))?;
        if image.bits < 16 {
            let step = height / ((1 << image.bits) - 1) as f32;
            notes.push(format!("the heightmap has only {} bits, so its ground rises in steps of {step}", image.bits));
        }
        (image.size[0], image.brightness()?)
    } else {
        raw::read(contents, format, settings)?
    };
    heights.iter_mut().for_each(|sample| *sample *= height);
    let mut heightfield = Heightfield::new(columns, heights, 1.0);
    let squares = heightfield.squares();
    heightfield.spacing = [width / squares[0] as f32, depth / squares[1] as f32];
    Ok(Heightmap { heightfield, notes, max_pixels: settings.max_triangles })
}

impl Heightmap {
    /// Takes the holes from the contents of a grey PNG: there is one wherever it is darker than half white.
    ///
    /// The image has a pixel for each square, or for each sample, where a square takes that of its first. One of any
    /// other size is stretched over the terrain.
    pub fn read_holes(&mut self, png: &[u8]) -> Result<(), ImportError> {
        let image = self.decode(png)?;
        let brightness = image.brightness()?;
        let holes: Vec<_> = self.pixels_of_squares(image.size).map(|pixel| brightness[pixel] < 0.5).collect();
        if !holes.contains(&false) {
            return Err(ImportError::empty("it is dark everywhere, so all is a hole; ground must be white"));
        }
        self.heightfield.holes = holes;
        Ok(())
    }

    /// Takes the areas from the contents of a PNG of at most 8 bits: its grey levels, or its palette's indices. It is
    /// laid over the terrain as [that of the holes](Self::read_holes) is.
    pub fn read_areas(&mut self, png: &[u8]) -> Result<(), ImportError> {
        let image = self.decode(png)?;
        let numbers = image.numbers()?;
        self.heightfield.areas = self.pixels_of_squares(image.size).map(|pixel| numbers[pixel]).collect();
        Ok(())
    }

    fn decode(&self, png: &[u8]) -> Result<Image, ImportError> {
        check_present(png)?;
        Image::decode(png, |[width, depth]| {
            if width as u64 * depth as u64 > self.max_pixels {
                return Err(ImportError::too_large(format_args!("it has {width} × {depth} pixels"), self.max_pixels));
            }
            Ok(())
        })
    }

    /// For each square, the index of its pixel in an image of some size.
    fn pixels_of_squares(&self, size: [usize; 2]) -> impl Iterator<Item = usize> + use<> {
        let squares = self.heightfield.squares();
        let is_by_sample = size == squares.map(|count| count + 1);
        let pixel = move |square: usize, axis: usize| {
            let under_middle = (2 * square as u64 + 1) * size[axis] as u64 / (2 * squares[axis] as u64);
            if is_by_sample { square } else { under_middle as usize }
        };
        (0..squares[1]).flat_map(move |z| (0..squares[0]).map(move |x| pixel(z, 1) * size[0] + pixel(x, 0)))
    }
}
