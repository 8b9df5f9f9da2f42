//! Grids, their paths and their hierarchies.

use std::cell::RefCell;

use wayfolk::grid::{Cell, GridSettings, Hierarchy, HierarchySettings, Method, Moves, PathOptions, Searcher};
use wayfolk::{AnyMap, Body, DVec2, Grid, Map, Point, export};

use super::files::objects;
use super::options::{circles, geometry, index_settings};
use super::shared::{Handled, Kinds, Shelf};
use crate::boundary::{Answer, Argument, Arguments, Data, Result, handles, list, no_such_operation, record};

/// Less than in Rust, so that a grid and a search on it fit WebAssembly's memory.
pub const MAX_CELLS: u64 = 1 << 26;

thread_local!(static SEARCHER: RefCell<Searcher> = RefCell::default());

pub fn serve(verb: &str, mut arguments: Arguments) -> Answer {
    if verb == "new" {
        return Ok(AnyMap::Grid(new(arguments.next("options"))?).keep());
    }
    let shelf = arguments.next("grid").handle::<Shelf>()?;
    if let Some(verb) = verb.strip_prefix("sized.") {
        let radius = { arguments }.next("options").object()?.field("radius").maybe(Argument::amount)?.unwrap_or(0.0);
        let height = shelf.share()?.default_body().height;
        shelf.prepare(Body::new(radius as f32, height))?;
        return sized_query(shelf.share()?.grid()?, radius as f32, verb, arguments);
    }
    match verb.strip_prefix("edit.") {
        Some(verb) => shelf.edit(|map| edit(map.grid_mut()?, verb, arguments)),
        None => query(shelf.share()?.grid()?, verb, arguments),
    }
}

fn new(options: Argument) -> Result<Grid> {
    let bound = |name| options.field("bounds").field(name).number();
    let mut settings = GridSettings::between([bound("minX")?, bound("minZ")?], [bound("maxX")?, bound("maxZ")?]);
    settings = settings.max_cells(options.field("maxCells").maybe(Argument::whole)?.unwrap_or(MAX_CELLS));
    settings = options.field("cellSize").apply(settings, Argument::number, GridSettings::cell_size)?;
    settings = options.field("agentRadius").apply(settings, Argument::amount, GridSettings::agent_radius)?;
    Ok(Grid::from_circles(&settings, &options.field("obstacles").maybe(circles)?.unwrap_or_default())?)
}

fn cell(arguments: &mut Arguments) -> Result<Cell> {
    let mut next =
        |name| arguments.next(name).whole::<i64>().map(|index| index.clamp(i32::MIN.into(), i32::MAX.into()) as i32);
    Ok([next("cx")?, next("cz")?])
}

fn edit(grid: &mut Grid, verb: &str, mut arguments: Arguments) -> Answer {
    match verb {
        "blockCell" => grid.block_cell(cell(&mut arguments)?),
        "unblockCell" => grid.unblock_cell(cell(&mut arguments)?),
        "buildIndex" => grid.build_index(&index_settings(arguments.next("options"))?)?,
        "unblockAll" => grid.unblock_all(),
        "setCost" => grid.set_cost(cell(&mut arguments)?, arguments.next("cost").float()?)?,
        "blockCircle" => {
            let center = [arguments.next("x").number()?, arguments.next("z").number()?];
            grid.block_circle(wayfolk::Circle::new(center, arguments.next("radius").amount()?))?;
        }
        "rebuild" => {
            let walls = arguments.next("cells").maybe(Argument::bytes)?;
            let circles = arguments.next("obstacles").maybe(circles)?;
            if let Some(walls) = walls {
                grid.set_rows(&walls.chunks(grid.size()[0] as usize).collect::<Vec<_>>());
            }
            match circles {
                Some(circles) => grid.rebuild_with(&circles)?,
                None if walls.is_none() => grid.rebuild(),
                None => {}
            }
        }
        _ => return no_such_operation(verb),
    }
    Ok(Data::Null)
}

fn query(grid: &Grid, verb: &str, mut arguments: Arguments) -> Answer {
    let [low, high] = grid.bounds();
    Ok(match verb {
        "describe" => record! {
            bounds: record! { minX: low.x, maxX: high.x, minZ: low.y, maxZ: high.y }, cols: grid.size()[0],
            rows: grid.size()[1], cellSize: grid.cell_size(), agentRadius: grid.agent_radius(),
        },
        "cost" => grid.cost(cell(&mut arguments)?).into(),
        "indexSize" => grid.index_size().map(|bytes| bytes as f64).into(),
        "cellToWorld" => grid.center(cell(&mut arguments)?).into(),
        "worldToCell" => {
            let point = DVec2::new(arguments.next("x").number()?, arguments.next("z").number()?);
            grid.cell_at(point).map_or_else(|| ((point - low) / grid.cell_size()).floor().into(), Data::from)
        }
        "nearestWalkable" => {
            let point = arguments.next("point").plan()?;
            let radius = arguments.next("radius").maybe(cell_radius)?;
            grid.nearest_walkable(point, radius.unwrap_or(PathOptions::default().fallback_radius)).into()
        }
        "lineOfSight" => grid.has_line_of_sight(arguments.next("from").plan()?, arguments.next("to").plan()?).into(),
        "smooth" => {
            let points = arguments.next("path").each(Argument::plan)?;
            Data::list_of(grid.smooth(&points))
        }
        "level" => objects(&export::grid_level(grid)?),
        "json" => export::grid_json(grid).into(),
        "islands" => Data::Indices(grid.cells().map(|cell| grid.island(cell).map_or(0, |island| island + 1)).collect()),
        "hierarchy" => {
            let mut settings = HierarchySettings::default();
            let size = arguments.next("options").object()?.field("clusterSize");
            size.set(&mut settings.cluster_size, Argument::whole)?;
            if settings.cluster_size == 0 {
                return Err(size.out_of_range("1 or more"));
            }
            list![handles::keep(RefCell::new(Hierarchy::new(grid, &settings))), settings.cluster_size]
        }
        _ => on_hierarchy(grid, verb, arguments)?,
    })
}

/// What depends on the radius of a body. The options come first.
fn sized_query(grid: &Grid, radius: f32, verb: &str, mut arguments: Arguments) -> Answer {
    let options = arguments.next("options");
    let mut point = |name| arguments.next(name).plan().map(Point::coordinates);
    Ok(match verb {
        "path" => path(grid.for_radius(radius)?, options, arguments)?,
        "triangles" => geometry(&export::grid_floor(grid.for_radius(radius)?)?),
        "whyAt" => grid.why_at(point("point")?, radius)?.into(),
        "whyBetween" => grid.why_between(point("from")?, point("to")?, radius)?.into(),
        _ => return no_such_operation(verb),
    })
}

fn cell_radius(radius: Argument) -> Result<u32> {
    Ok(radius.limit()? as u32)
}

/// The points, if there are any, and the number of nodes expanded.
fn path(grid: &Grid, given: Argument, mut arguments: Arguments) -> Answer {
    let (from, to) = (arguments.next("from").plan()?, arguments.next("to").plan()?);
    let mut options = PathOptions::default();
    given.object()?.field("smooth").set(&mut options.smooth, Argument::truth)?;
    given.field("fallbackRadius").set(&mut options.fallback_radius, cell_radius)?;
    given
        .field("method")
        .set(&mut options.method, |name| name.choice(&[("astar", Method::AStar), ("jps", Method::JumpPoints)]))?;
    given.field("diagonal").set(&mut options.moves, |may| Ok(if may.truth()? { Moves::Eight } else { Moves::Four }))?;
    options.or_nearest = given.field("orNearest").flag()?;
    let hierarchy = arguments.next("hierarchy").maybe(Argument::handle::<RefCell<Hierarchy>>)?;
    SEARCHER.with_borrow_mut(|searcher| {
        let path = match hierarchy {
            Some(hierarchy) => searcher.path_through(&hierarchy.borrow(), grid, from, to, &options),
            None => searcher.path(grid, from, to, &options),
        };
        let points = (!path.points().is_empty()).then(|| Data::list_of(path.points().iter().copied()));
        Ok(list![points, path.expanded()])
    })
}

fn on_hierarchy(grid: &Grid, verb: &str, mut arguments: Arguments) -> Answer {
    let hierarchy = arguments.next("hierarchy").handle::<RefCell<Hierarchy>>()?;
    let mut hierarchy = hierarchy.borrow_mut();
    Ok(match verb {
        "updateHierarchy" => hierarchy.update(grid).into(),
        "nodes" => Data::list_of(hierarchy.nodes().enumerate().map(|(id, cell)| {
            let cluster = hierarchy.cluster_of(cell).map(|[column, row]| row * hierarchy.size()[0] + column);
            record! { id: id, cx: cell[0], cz: cell[1], cluster: cluster }
        })),
        "edges" => Data::list_of(hierarchy.edges_of(cell(&mut arguments)?).map(|([cx, cz], cost)| list![cx, cz, cost])),
        _ => return no_such_operation(verb),
    })
}

/// Games ask this of every cell, so it is no request. It gives 2 if the grid is busy.
#[unsafe(no_mangle)]
extern "C" fn grid_is_walkable(handle: u32, cx: i32, cz: i32) -> u32 {
    let map = handles::get::<Shelf>(handle).and_then(|shelf| shelf.share().ok());
    map.and_then(|map| Some(map.grid().ok()?.is_walkable([cx, cz]).into())).unwrap_or(2)
}
