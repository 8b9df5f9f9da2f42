//! Draws a grid.

use glam::DVec2;
use wayfolk_core::math::{max, min, xz};
use wayfolk_grid::rectangles::rectangles;
use wayfolk_grid::{Cell, Grid};

use super::Picture;
use super::page::{self, FOOTER, HEADER, MARGIN, MIN_WIDTH, counted, path, swatch};
use super::style::{INK, label};
use crate::write::cell_kinds::Ground;

const FLOOR: &str = "#e6eedd";
const CUT_OFF: &str = "#c4c9d2";
const FILLS: [(Ground, &str, &str); 3] =
    [(Ground::Cheap, "#f3dfa2", "cheap"), (Ground::Costly, "#8fbf9f", "costly"), (Ground::Wall, "#46535f", "wall")];
/// The most pixels for the grid's longer side, and for one cell.
const MAX_SIDE: f64 = 1100.0;
const MAX_CELL: f64 = 40.0;
/// Cells of fewer pixels than this get no lines between them.
const MIN_RULED_CELL: f64 = 8.0;

/// A grid as an SVG picture: walls, ground that is cheap or costly, and islands other than the largest.
pub fn grid_svg(grid: &Grid, picture: &Picture) -> String {
    let [columns, rows] = grid.size();
    let cell_pixels = min(MAX_SIDE / f64::from(columns.max(rows)), MAX_CELL);
    let corner = DVec2::new(MARGIN, HEADER + 10.0);
    let size = DVec2::new(columns.into(), rows.into()) * cell_pixels;
    let mut areas = vec![0; grid.island_count() as usize];
    for island in grid.cells().filter_map(|cell| grid.island(cell)) {
        areas[island as usize] += 1;
    }
    let largest = (0..).zip(&areas).max_by_key(|&(_, area)| area).map(|(island, _)| island);

    let walkable = areas.iter().sum::<usize>();
    let islands = counted(areas.len(), "island");
    let summary = format!("{columns} × {rows} cells of {} · {walkable} walkable · {islands}", grid.cell_size());
    let bottom = (corner.y + size.y).ceil();
    let mut drawing = page::begin([max(size.x + 2.0 * MARGIN, MIN_WIDTH).ceil(), bottom + FOOTER], picture, &summary);
    drawing += &format!("<g transform=\"translate({} {}) scale({cell_pixels})\">\n", corner.x, corner.y);
    drawing += &path(&rectangle([[0; 2], [columns, rows]]), &format!("fill=\"{FLOOR}\""));

    let (mut legend, mut x) = page::scale_bar(bottom + 26.0, cell_pixels / grid.cell_size());
    let mut paint = |color: &str, name: &str, passes: &dyn Fn(Cell) -> bool| {
        let data: String = rectangles(grid, passes).into_iter().map(rectangle).collect();
        if !data.is_empty() {
            drawing += &path(&data, &format!("fill=\"{color}\""));
            legend += &(swatch([x, bottom + 26.0], 18.0, color, "none") + &label(x + 26.0, bottom + 26.0, name));
            x += 90.0;
        }
    };
    for (ground, color, name) in FILLS {
        paint(color, name, &|cell| Ground::of(grid, cell) == ground);
    }
    paint(CUT_OFF, "cut off from the largest island", &|cell| grid.is_walkable(cell) && grid.island(cell) != largest);
    if cell_pixels >= MIN_RULED_CELL {
        let lines =
            (1..columns).map(|x| format!("M{x},0V{rows}")).chain((1..rows).map(|z| format!("M0,{z}H{columns}")));
        let pen = format!("stroke=\"{INK}\" stroke-opacity=\"0.08\" stroke-width=\"{:.3}\"", 1.0 / cell_pixels);
        drawing += &path(&lines.collect::<String>(), &pen);
    }

    let points = picture.path.iter().filter(|point| point.is_finite());
    let pixel = |point| corner + (xz(point) - grid.bounds()[0]) / grid.cell_size() * cell_pixels;
    let pixels: Vec<_> = points.map(|point| pixel(point.as_dvec3())).collect();
    let route = page::polyline(&pixels);
    let ends = page::ends([pixels.first().copied(), pixels.last().copied()]);
    let on_page = |point| grid.cell_at(point).map(|_| pixel(point));
    let marker: String =
        picture.explanation.iter().map(|explanation| page::explanation_marker(explanation, &on_page)).collect();
    drawing + "</g>\n" + &page::route(&route) + &ends + &marker + &legend + "</svg>\n"
}

fn rectangle([[left, top], [right, bottom]]: [Cell; 2]) -> String {
    format!("M{left},{top}H{right}V{bottom}H{left}z")
}
