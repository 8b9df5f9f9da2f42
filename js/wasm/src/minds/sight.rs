//! Shapes that block sight.

use std::cell::RefCell;

use wayfolk::sight::{ObstacleId, Obstacles};

use crate::boundary::{Answer, Argument, Arguments, handles, no_such_operation};

pub fn serve(verb: &str, mut arguments: Arguments) -> Answer {
    if verb == "new" {
        return Ok(handles::keep(RefCell::new(Obstacles::new())));
    }
    let obstacles = arguments.next("obstacles").handle::<RefCell<Obstacles>>()?;
    edit(&mut *handles::write(&obstacles)?, verb, arguments)
}

pub fn edit(obstacles: &mut Obstacles, verb: &str, mut arguments: Arguments) -> Answer {
    let mut next = |name| arguments.next(name);
    let id = match verb {
        "addSegment" => obstacles.add_segment(next("from").plan()?, next("to").plan()?)?,
        "addRectangle" => obstacles.add_rectangle(next("corner").plan()?, next("opposite").plan()?)?,
        "addPolygon" => obstacles.add_polygon(next("corners").each(Argument::plan)?)?,
        "addCircle" => obstacles.add_circle(next("center").plan()?, next("radius").amount()?)?,
        "remove" => return Ok(obstacles.remove(ObstacleId::from_number(next("id").whole()?)).into()),
        "clear" => return Ok(obstacles.clear().into()),
        "size" => return Ok(obstacles.len().into()),
        _ => return no_such_operation(verb),
    };
    Ok(id.number().into())
}
