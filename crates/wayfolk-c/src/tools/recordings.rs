//! Recording a world, for the replay or the studio.

use wayfolk_tools::Recording;

use crate::boundary::{Error, Out, Result, Slice, Text};
use crate::maps::level::{LevelObject, read_level};
use crate::world::access::WorldId;

/// Records the world now and after each step, in place of any earlier recording. With no `level`, the replay shows the
/// world's scenery, or else its map.
pub fn world_record(world: WorldId, title: Text, level: Slice<LevelObject>) -> Result<()> {
    let level = (!level.is_empty()).then(|| read_level(&level)).transpose()?;
    world.enter_at_rest("record", |access| {
        let scenario = access.with_tools(|tools| tools.scenario.as_ref().map(|(scenario, _)| scenario.clone()));
        let names = access.names();
        let recording = Recording::start_named(access.world, (*names).clone());
        title.get().into_iter().for_each(|title| recording.set_title(title));
        scenario.iter().for_each(|scenario| recording.follow(scenario));
        level.into_iter().for_each(|level| recording.set_level(level));
        access.with_tools(|tools| tools.recording = Some(recording));
        Ok(())
    })
}

/// Records no more. What has been recorded can still be asked for.
pub fn world_stop_recording(world: WorldId) -> Result<()> {
    world.enter(|access| {
        access.with_tools(|tools| tools.recording.iter().for_each(Recording::stop));
        Ok(())
    })
}

/// The recording so far, as one HTML file that any browser and the studio open.
pub fn world_recording(world: WorldId, out: &mut Out) -> Result<Text> {
    let recording = world.enter(|access| Ok(access.with_tools(|tools| tools.recording.clone())))?;
    Ok(out.text(&recording.ok_or_else(|| Error::invalid("this world has not been recorded"))?.to_html()))
}

/// A new page for the JSON in a replay's element `#recording`. It runs none of that replay's own code.
pub fn replay_page(recording: Text, out: &mut Out) -> Result<Text> {
    Ok(out.text(&wayfolk_tools::replay_page(recording.str())))
}
