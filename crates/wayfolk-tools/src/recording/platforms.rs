//! Records each moving platform: its triangles, once, and its poses.

use std::collections::BTreeMap;

use serde_json::{Value, json};
use wayfolk::draw::Part;
use wayfolk::{Names, PlatformId, PlatformPose, World};

use super::packing::{color_text, floats, thin};
use crate::KnownMap;

/// With more poses than this, about 5 MB, every other is dropped.
const MOST_POSES: usize = 100_000;

struct Track {
    id: PlatformId,
    drawing: Part,
    poses: Vec<(f64, PlatformPose)>,
    until: Option<f64>,
}

#[derive(Default)]
pub struct Platforms {
    all: Vec<Track>,
    /// The index of each that is in the world.
    present: BTreeMap<PlatformId, usize>,
}

impl Platforms {
    pub fn record<M: KnownMap>(&mut self, world: &World<M>, time: f64) {
        for (_, index) in self.present.extract_if(.., |&id, _| world.platforms().all(|(other, _)| other != id)) {
            self.all[index].until = Some(time);
        }
        for (id, pose) in world.platforms() {
            let index = *self.present.entry(id).or_insert(self.all.len());
            let drawing = (index == self.all.len()).then(|| world.platform_drawing(id)).flatten();
            self.all.extend(drawing.map(|drawing| Track { id, drawing, poses: Vec::new(), until: None }));
            // A rest needs only its two ends.
            match &mut self.all[index].poses[..] {
                [.., (_, before), (since, last)] if *before == pose && *last == pose => *since = time,
                _ => self.all[index].poses.push((time, pose)),
            }
        }
        if self.all.iter().map(|track| track.poses.len()).sum::<usize>() > MOST_POSES + self.all.len() {
            self.all.iter_mut().for_each(|track| thin(&mut track.poses));
        }
    }

    pub fn to_json(&self, names: &Names) -> Value {
        let describe = |Track { id, drawing, poses, until }: &Track| {
            let name = names.platforms.get(id);
            let parts = |(_, pose): &(f64, PlatformPose)| [pose.position(), pose.axes()[1], pose.axes()[2]];
            json!({
                "color": color_text(name.and_then(|name| names.colors.get(name)).copied().unwrap_or(drawing.color)),
                "triangles": floats(drawing.triangles.iter().flatten().flat_map(|corner| corner.to_array())),
                "times": poses.iter().map(|&(time, _)| time).collect::<Value>(),
                "poses": floats(poses.iter().flat_map(parts).flat_map(|part| part.as_vec3().to_array())),
                "until": until,
            })
        };
        self.all.iter().map(describe).collect()
    }
}
