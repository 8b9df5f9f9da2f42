//! The turn-based helpers, on a grid or on a level that JavaScript describes.

use std::cell::RefCell;

use wayfolk::grid::turns::{self, Mover, Planner, Position, Terrain, Turn};

use super::shared::{Kinds, Shelf};
use crate::boundary::{Answer, Argument, Arguments, Data, Result, ask, handles, list, no_such_operation};

/// A level of the host's may have no edge, and each position costs a few callbacks.
const MAX_POSITIONS: u32 = 1 << 17;

pub fn serve(verb: &str, mut arguments: Arguments) -> Answer {
    let a = &mut arguments;
    let (first, second) = (["x", "y", "z"], ["x2", "y2", "z2"]);
    Ok(match verb {
        "trackTarget" => turns::step_toward(wholes(a, first)?, wholes(a, second)?).into(),
        "withinRange" => {
            turns::within_range(wholes(a, first)?, wholes(a, second)?, ranges(a, ["rangeX", "rangeY", "rangeZ"])?)
                .into()
        }
        "withinRangeCardinal" => {
            let (from, to) = (wholes(a, ["x", "y"])?, wholes(a, ["x2", "y2"])?);
            turns::within_cardinal_range(from, to, ranges(a, ["rangeX", "rangeY"])?).into()
        }
        "newMover" => handles::keep(RefCell::new(Mover::default())),
        "move" | "fieldOfView" => match arguments.next("level").maybe(Argument::handle::<Shelf>)? {
            Some(shelf) => on_terrain(shelf.share()?.grid()?, Planner::new(), verb, arguments)?,
            None => {
                let mut planner = Planner::new();
                planner.max_positions = MAX_POSITIONS;
                on_terrain(&HostLevel, planner, verb, arguments)?
            }
        },
        _ => return no_such_operation(verb),
    })
}

fn wholes<'a, const N: usize>(arguments: &mut Arguments<'a>, names: [&'a str; N]) -> Result<[i32; N]> {
    let mut numbers = [0; N];
    numbers
        .iter_mut()
        .zip(names)
        .try_for_each(|(number, name)| arguments.next(name).whole().map(|value| *number = value))?;
    Ok(numbers)
}

fn ranges<'a, const N: usize>(arguments: &mut Arguments<'a>, names: [&'a str; N]) -> Result<[u32; N]> {
    let mut numbers = [0; N];
    numbers
        .iter_mut()
        .zip(names)
        .try_for_each(|(number, name)| arguments.next(name).limit().map(|value| *number = value as u32))?;
    Ok(numbers)
}

fn on_terrain(terrain: &dyn Terrain, mut planner: Planner, verb: &str, mut arguments: Arguments) -> Answer {
    let target = wholes(&mut arguments, ["x", "y", "z"])?;
    if verb == "fieldOfView" {
        return Ok(Data::list_of(turns::field_of_view(terrain, target, arguments.next("range").whole::<u8>()?.into())));
    }
    let position = wholes(&mut arguments, ["mover.x", "mover.y", "mover.z"])?;
    let mover = arguments.next("mover").handle::<RefCell<Mover>>()?;
    let (mut mover, mut fault) = (handles::write(&mover)?, None);
    mover.position = position;
    let mut host_planner = |from: Position, to: Position, path: &mut Vec<Position>| {
        let answer = ask("getPath", [from.into(), to.into()]);
        match Argument::new("getPath()", &answer).maybe(|steps| steps.each(|step| step.exactly(Argument::whole))) {
            Ok(steps) => path.extend(steps.unwrap_or_default()),
            Err(unfit) => fault = Some(unfit),
        }
    };
    let turn = match arguments.next("hasPlanner").truth()? {
        true => mover.move_toward(terrain, target, &mut host_planner),
        false => mover.move_toward(terrain, target, &mut planner),
    };
    fault.map_or(Ok((turn == Turn::Moved).then(|| list![mover.position, mover.facing]).into()), Err)
}

struct HostLevel;

impl HostLevel {
    /// A callback that threw counts as yes, which ends any search.
    fn says(method: &'static str, at: Position) -> bool {
        !matches!(ask(method, at.map(Data::from)), Data::Bool(false))
    }
}

impl Terrain for HostLevel {
    fn is_solid(&self, at: Position) -> bool {
        Self::says("isSolid", at)
    }

    fn is_occupied(&self, at: Position) -> bool {
        Self::says("isOccupied", at)
    }
}
