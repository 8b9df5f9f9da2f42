//! A map's closed doors as scenery, since a level's own triangles do not hold them.

use wayfolk_core::{DVec3, Level, Map};
use wayfolk_sight::Scenery;

#[derive(Default)]
pub(crate) struct Doors {
    level: Level,
    /// None while all are open.
    pub scenery: Option<Scenery>,
}

impl Doors {
    pub fn follow(&mut self, map: &impl Map) {
        let mut level = Level::new();
        if let Some(doors) = map.features().doors {
            doors.outlines(&mut |_, outline, height| add_prism(&mut level, outline, height));
        }
        if level != self.level {
            self.scenery = (!level.triangles().is_empty()).then(|| Scenery::new(&level));
            self.level = level;
        }
    }
}

fn add_prism(level: &mut Level, outline: &[DVec3], height: f64) {
    let posts = outline.iter().flat_map(|&foot| [foot, foot + DVec3::Y * height]);
    let (corners, count): (Vec<_>, _) = (posts.map(|end| end.as_vec3().to_array()).collect(), outline.len() as u32);
    let faces = (0..count).flat_map(|post| {
        let (a, b) = (2 * post, 2 * ((post + 1) % count));
        [[a, b, b + 1], [a, b + 1, a + 1], [0, a, b], [1, a + 1, b + 1]]
    });
    // A door is finite, so it is not refused.
    _ = level.add_object("", &corners, &faces.collect::<Vec<_>>());
}
