//! Draws a navmesh. The first panel shows it from above. If floors lie over one another, each storey gets a panel too.

use std::ops::Range;

use glam::{DVec2, DVec3};
use wayfolk_core::Vec3;
use wayfolk_core::math::{max, min, xz};
use wayfolk_core::sort::CompactSort;
use wayfolk_mesh::builder::walls;
use wayfolk_mesh::{Reach, View};

use super::page::{self, FOOTER, HEADER, MARGIN, MIN_WIDTH, counted, path, swatch};
use super::slices::{Slice, Slices};
use super::style::{self, BELOW, HATCH, HATCH_PATTERN, ROUTE, VOID, WALLS, label, measure};
use super::{Picture, overlays, storeys};

/// The bands of height that get a colour each.
const SHADES: usize = 24;
/// Between a panel's edge and the mesh, in pixels.
const PADDING: f64 = 14.0;
/// The room for a panel's caption, in pixels.
const CAPTION: f64 = 26.0;
/// The pixels along the mesh's longer side when there is one panel, and when there are several.
const SINGLE_PANEL_SIDE: f64 = 1100.0;
const STOREY_PANEL_SIDE: f64 = 680.0;
/// Lowers each border between shades by this share of a shade, so that it misses floors at round heights.
const BORDER_SHIFT: f64 = 0.013;

/// A view as an SVG picture from above: ground shaded by height, walls, islands, and a panel for each storey.
pub fn svg(view: View<'_>, picture: &Picture) -> String {
    let sliced = SlicedView::new(view, picture);
    let panel = sliced.size + 2.0 * PADDING;
    let storeys = sliced.storeys();
    let panels = 1 + storeys.len();
    // As many columns as make the page nearest to a landscape one.
    let columns = ((1.5 * panels as f64 * panel.y / panel.x).sqrt().round() as usize).clamp(1, panels);
    let columns = panels.div_ceil(panels.div_ceil(columns));
    let pitch = DVec2::new(max(panel.x, 180.0) + MARGIN, panel.y + CAPTION);
    let width = max(MARGIN + pitch.x * columns as f64, MIN_WIDTH).ceil();
    let bottom = (HEADER + pitch.y * panels.div_ceil(columns) as f64).ceil();

    let overlays = overlays::Overlays::of(view);
    let overlay_legend = overlays.legend(bottom + 52.0);
    let height = bottom + FOOTER + if overlay_legend.is_empty() { 0.0 } else { 26.0 };
    let mut page = page::begin([width, height], picture, &summary(view)) + HATCH_PATTERN;
    let overview = (if storeys.is_empty() { "" } else { "From above" }.to_owned(), 0..sliced.slices.slices.len());
    for (index, (caption, shown)) in [overview].into_iter().chain(storeys).enumerate() {
        let [x, y] =
            [MARGIN + pitch.x * (index % columns) as f64, HEADER + CAPTION + pitch.y * (index / columns) as f64];
        let on_panel = |point: DVec3| {
            let is_shown = point.is_finite() && shown.contains(&sliced.slices.slice_at(point.y));
            is_shown.then(|| sliced.slices.pixel(point))
        };
        page += &label(x, y - 7.0, &caption);
        page += &format!(
            "<rect x=\"{x:.0}\" y=\"{y:.0}\" width=\"{0:.0}\" height=\"{1:.0}\" rx=\"6\" fill=\"{VOID}\"/>\n\
             <svg x=\"{x:.0}\" y=\"{y:.0}\" width=\"{0:.0}\" height=\"{1:.0}\">\
             <g transform=\"translate({PADDING} {PADDING})\">\n{2}{3}{4}{5}</g></svg>\n",
            panel.x,
            panel.y,
            sliced.ground(shown.clone()),
            overlays.draw(&on_panel),
            sliced.route(shown.clone(), &picture.path),
            picture
                .explanation
                .iter()
                .map(|explanation| page::explanation_marker(explanation, &on_panel))
                .collect::<String>(),
        );
    }
    page + &sliced.legend(bottom + 26.0, view.groups().len() > 1) + &overlay_legend + "</svg>\n"
}

fn summary(view: View<'_>) -> String {
    let area: f64 = view.groups().map(|group| f64::from(group.area)).sum();
    let polygons = counted(view.polygon_count(), "polygon");
    let islands = counted(view.groups().len(), "island");
    format!("{polygons} · {islands} · area {} · radius {}", measure(area), view.inset())
}

/// A view, sliced and scaled for the page.
struct SlicedView {
    slices: Slices,
    /// The heights between storeys, rising.
    cuts: Vec<f64>,
    /// The least and the greatest.
    heights: [f64; 2],
    /// Of the mesh, in pixels.
    size: DVec2,
    /// Pixels for each world unit.
    scale: f64,
    /// Ground less than this far above a wall is beside it, and must not be painted over it.
    clearance: f64,
    wall_width: f64,
}

impl SlicedView {
    fn new(view: View<'_>, picture: &Picture) -> Self {
        let (surface, _) = view.to_triangles_with_polygons();
        let triangles = || surface.triangles().iter().map(|&triangle| surface.corners(triangle).map(widen));
        let [low, high] = surface.bounds().unwrap_or([Vec3::ZERO, Vec3::new(1.0, 0.0, 1.0)]).map(Vec3::as_dvec3);
        let cuts = storeys::cuts(triangles(), [low, high]);
        // The place that `why` points at may be off the mesh, so widen the bounds to it, unless it is absurdly far.
        let explained =
            picture.explanation.map(|explanation| explanation.at).filter(|at| at.abs().element_sum() < 1e12);
        let [low, high] = [(low, min as fn(f64, f64) -> f64), (high, max)]
            .map(|(end, pick)| explained.map_or(end, |at| DVec3::new(pick(end.x, at.x), end.y, pick(end.z, at.z))));
        let extent = xz(high - low);
        let scale =
            if cuts.is_empty() { SINGLE_PANEL_SIDE } else { STOREY_PANEL_SIDE } / max(max(extent.x, extent.y), 1e-9);

        // A floor that is level but for rounding takes one colour.
        let shades = if (high.y - low.y) * scale < 0.1 { 1 } else { SHADES };
        let shade_borders =
            (1..shades).map(|shade| low.y + (high.y - low.y) * (shade as f64 - BORDER_SHIFT) / shades as f64);
        let mut borders: Vec<_> = shade_borders.chain(cuts.iter().copied()).collect();
        borders.compact_sort_by(f64::total_cmp);
        let mut slices = Slices::new(borders, xz(low), scale);

        let largest =
            (0..).zip(view.groups()).max_by(|(_, a), (_, b)| a.area.total_cmp(&b.area)).map(|(group, _)| group);
        let reach = Reach { sideways: view.reach().sideways / 16.0, ..view.reach() };
        let is_cut_off = |corners: [DVec3; 3]| {
            let centre = view.locate_within(corners.iter().sum::<DVec3>() / 3.0, reach);
            centre.is_some_and(|place| view.group_of(place) != largest)
        };
        // For each triangle, 0 if it is on the largest island and 1 if not.
        let islands: Vec<_> = triangles().map(is_cut_off).map(usize::from).collect();
        for (corners, &island) in triangles().zip(&islands) {
            slices.add(&corners, |slice| &mut slice.ground[island]);
        }
        for (triangle, ends) in walls(view, &surface) {
            slices.add(&ends.map(widen), |slice| &mut slice.walls[islands[triangle]]);
        }
        for leg in picture.path.windows(2).filter(|leg| leg[0].is_finite() && leg[1].is_finite()) {
            slices.add(&[leg[0].as_dvec3(), leg[1].as_dvec3()], |slice| &mut slice.route);
        }
        let clearance = f64::from(view.body().height) / 4.0;
        let size = extent * scale;
        let wall_width = if view.polygon_count() > 4_000 { 0.6 } else { 1.1 };
        Self { slices, cuts, heights: [low.y, high.y], size, scale, clearance, wall_width }
    }

    /// The height at which a slice begins.
    fn floor_of(&self, slice: usize) -> f64 {
        slice
            .checked_sub(1)
            .map_or(self.heights[0], |below| *self.slices.borders.get(below).unwrap_or(&self.heights[1]))
    }

    /// Each storey's caption and slices. There are none if the view from above shows all.
    fn storeys(&self) -> Vec<(String, Range<usize>)> {
        if self.cuts.is_empty() {
            return Vec::new();
        }
        let starts = self.cuts.iter().map(|&cut| self.slices.slice_at(cut));
        let starts: Vec<_> = [0].into_iter().chain(starts).chain([self.slices.slices.len()]).collect();
        let caption = |ends: &[usize]| {
            format!("Heights {} to {}", measure(self.floor_of(ends[0])), measure(self.floor_of(ends[1])))
        };
        starts.windows(2).map(|ends| (caption(ends), ends[0]..ends[1])).collect()
    }

    fn color(&self, slice: usize) -> String {
        let [low, high] = self.heights;
        let share = if self.slices.borders.is_empty() { 0.4 } else { (self.floor_of(slice) - low) / (high - low) };
        style::ground(min(share * SHADES as f64 / (SHADES - 1) as f64, 1.0))
    }

    fn ground(&self, shown: Range<usize>) -> String {
        // The thin stroke closes the hairline gaps that antialiasing leaves between slices.
        let fill =
            |data: &str, color: &str| path(data, &format!("fill=\"{color}\" stroke=\"{color}\" stroke-width=\"0.5\""));
        let outline = |slice: &Slice| -> String {
            let stroke = |island: usize| format!("stroke=\"{}\" stroke-width=\"{}\"", WALLS[island], self.wall_width);
            [1, 0].map(|island| path(&slice.walls[island], &stroke(island))).concat()
        };
        let slices = &self.slices.slices;
        let mut drawing =
            fill(&slices[..shown.start].iter().map(|slice| slice.ground.concat()).collect::<String>(), BELOW);
        let mut outlined = shown.start;
        for slice in shown.clone() {
            // Draw a slice's walls only after the ground that is beside them, but before the ground that is over them.
            while self.floor_of(outlined + 1) + self.clearance < self.floor_of(slice) {
                drawing += &outline(&slices[outlined]);
                outlined += 1;
            }
            drawing += &fill(&slices[slice].ground.concat(), &self.color(slice));
            drawing += &path(&slices[slice].ground[1], &format!("fill=\"{HATCH}\""));
        }
        drawing + &slices[outlined..shown.end].iter().map(outline).collect::<String>()
    }

    /// The path, solid on the slices shown and dotted elsewhere, from a ring to a disc.
    fn route(&self, shown: Range<usize>, points: &[Vec3]) -> String {
        let data = |slices: &[Slice]| slices.iter().map(|slice| slice.route.as_str()).collect::<String>();
        let slices = &self.slices.slices;
        let here = data(&slices[shown.clone()]);
        let elsewhere = data(&slices[..shown.start]) + &data(&slices[shown.end..]);
        let mut drawing =
            path(&elsewhere, &format!("stroke=\"{ROUTE}\" stroke-width=\"1.2\" stroke-dasharray=\"1 4\""))
                + &page::route(&here);
        let is_shown = |end: &&Vec3| end.is_finite() && shown.contains(&self.slices.slice_at(end.y.into()));
        let ends = [points.first(), points.last()].map(|end| end.filter(is_shown));
        drawing += &page::ends(ends.map(|end| end.map(|end| self.slices.pixel(end.as_dvec3()))));
        drawing
    }

    fn legend(&self, y: f64, has_lesser_islands: bool) -> String {
        let (mut legend, mut x) = page::scale_bar(y, self.scale);
        if !self.slices.borders.is_empty() {
            for shade in 0..SHADES {
                let color = style::ground(shade as f64 / (SHADES - 1) as f64);
                legend += &swatch([x + 4.0 * shade as f64, y], 4.0, &color, &color);
            }
            let [low, high] = self.heights.map(measure);
            legend += &label(x + 104.0, y, &format!("height {low} to {high}"));
            x += 290.0;
        }
        if has_lesser_islands {
            legend += &(swatch([x, y], 18.0, &style::ground(0.4), "none") + &swatch([x, y], 18.0, HATCH, WALLS[1]));
            legend += &label(x + 26.0, y, "cut off from the largest island");
        }
        legend
    }
}

fn widen(point: [f32; 3]) -> DVec3 {
    Vec3::from(point).as_dvec3()
}
