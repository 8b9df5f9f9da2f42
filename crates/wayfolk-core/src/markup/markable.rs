//! Painting, erasing and searching, alike on every map that holds markup.

use glam::DVec3;

use super::canvas::mark_from_brush;
use super::{Brush, Canvas, Element, Found, Mark, MarkError, MarkId, Markup, Projection, Region, Survey};
use crate::space::nearest_of;
use crate::{Blackboard, Occluder, Place, Point, Traveler};

/// A map that holds markup: a navmesh or a surface. Bring it into scope to use these methods.
pub trait Markable: Canvas + Sized {
    /// Its marks.
    fn markup(&self) -> &Markup {
        self.stored_markup()
    }

    /// Takes the marks of another map, in place of its own: after a new bake of the same level, say.
    fn set_markup(&mut self, markup: Markup) {
        self.edit_markup(|own| own.replace(markup));
    }

    /// Leaves one mark, with the brush's values, at or along some points.
    fn paint(&mut self, brush: &Brush, points: &[impl Point]) -> Result<MarkId, MarkError> {
        let mark = mark_from_brush(self, brush, points)?;
        let id = self.markup().next_id(1)?;
        if !Self::KEEPS_LOOSE_MARKS && self.project(&mark) == Projection::default() {
            return Err(MarkError::OffMap);
        }
        self.edit_markup(|markup| markup.change(Vec::new(), vec![mark], true));
        Ok(id)
    }

    /// Takes the brush's shape out of the marks that have a value of the brush's name. It gives how many it changed.
    fn erase(&mut self, brush: &Brush, points: &[impl Point]) -> Result<usize, MarkError> {
        let eraser = mark_from_brush(self, brush, points)?;
        let is_targeted = |mark: &&Mark| {
            mark.element == eraser.element
                && (brush.name().is_empty() || mark.values.iter().any(|(name, _)| name == brush.name()))
        };
        let marks = self.markup().marks().iter().filter(is_targeted);
        let changes: Vec<_> = marks.filter_map(|mark| Some((mark.id, erased(self, mark, &eraser)?))).collect();
        let count = changes.len();
        self.edit_markup(|markup| markup.change(changes, Vec::new(), true));
        Ok(count)
    }

    /// Removes a whole mark, and tells whether there was one.
    fn remove_mark(&mut self, id: MarkId) -> bool {
        let changes: Vec<_> = self.markup().get(id).map(|_| (id, None)).into_iter().collect();
        let is_there = !changes.is_empty();
        self.edit_markup(|markup| markup.change(changes, Vec::new(), true));
        is_there
    }

    /// Marks the edges where a character has cover, with `cover`, and those that it could fall from, with `ledge`. They
    /// replace those of the last survey. It gives how many there are.
    ///
    /// `walls` is the level's `Scenery`, since a navmesh cannot tell a wall from a drop.
    fn mark_cover_and_ledges(&mut self, survey: &Survey, walls: &impl Occluder) -> Result<usize, MarkError> {
        survey.check()?;
        let new: Vec<_> =
            self.boundary_edges(survey.slope).into_iter().flat_map(|rim| survey.marks_along(rim, walls)).collect();
        let count = new.len();
        self.markup().next_id(count)?;
        let old =
            self.markup().marks().iter().rev().filter(|mark| mark.is_surveyed).map(|mark| (mark.id, None)).collect();
        self.edit_markup(|markup| markup.change(old, new, true));
        Ok(count)
    }

    /// Takes back the last paint, erasure, removal or survey, and tells whether there was one. The last 1,024 edits can
    /// be undone.
    fn undo(&mut self) -> bool {
        let can = self.markup().can_undo();
        self.edit_markup(Markup::undo);
        can
    }

    /// Makes the last undone edit again, and tells whether there was one.
    fn redo(&mut self) -> bool {
        let can = self.markup().can_redo();
        self.edit_markup(Markup::redo);
        can
    }

    /// The values on the triangle, or on the nearest edge, at a point.
    fn values_at(&self, point: impl Point, element: Element) -> Blackboard {
        let mut values = Blackboard::new();
        super::values_at(self, Place::new(point, 0), element, &mut values);
        values
    }

    /// What a mark covers, to draw it by.
    fn projection(&self, mark: &Mark) -> Projection {
        self.project(mark)
    }

    /// Of the marks that match, the one that is nearest by walking.
    fn nearest_mark<'a>(
        &self,
        traveler: impl Into<Traveler<'a>>,
        from: impl Point,
        matches: impl Fn(&Mark) -> bool,
    ) -> Option<Found> {
        let scratch = &mut Default::default();
        let limits = (f64::INFINITY, 1);
        super::find_marks(self, scratch, traveler.into(), Err(from.coordinates()), limits, &matches).pop()
    }

    /// The marks that match and are within a walk of `range`, nearest first.
    fn marks_within<'a>(
        &self,
        traveler: impl Into<Traveler<'a>>,
        from: impl Point,
        range: f64,
        matches: impl Fn(&Mark) -> bool,
    ) -> Vec<Found> {
        let scratch = &mut Default::default();
        let limits = (range, usize::MAX);
        super::find_marks(self, scratch, traveler.into(), Err(from.coordinates()), limits, &matches)
    }
}

impl<C: Canvas> Markable for C {}

/// What is left of a mark, which may be nothing; none if the eraser does not change it.
fn erased<C: Canvas>(canvas: &C, mark: &Mark, eraser: &Mark) -> Option<Option<Mark>> {
    // A surface erases whole triangles, which may reach far beyond both shapes.
    let reach = if C::KEEPS_LOOSE_MARKS { f64::from(canvas.default_body().height) } else { f64::INFINITY };
    if !mark.extent().grown(reach).meets(eraser.extent()) {
        return None;
    }
    // Compare what the mark covers on the map, without the new holes and with them.
    let before = canvas.project(mark);
    let mut left = mark.clone();
    let is_erased = |point: DVec3| eraser.regions.iter().any(|region| region.touches([point; 3], 1e-6));
    // A mark that covers nothing, as one on a navmesh's wall, is erased whole if the eraser covers its point.
    if before == Projection::default() {
        return is_erased(mark.point).then_some(None);
    }
    left.holes.extend(eraser.regions.iter().filter(|hole| hole.extent().meets(mark.extent().grown(reach))));
    let after = canvas.project(&left);
    left.samples = after.middles();
    let Some(nearest) = nearest_of(mark.point, left.samples.iter().copied()) else { return Some(None) };
    if is_erased(mark.point) {
        left.point = nearest;
    }
    (after != before).then_some(Some(left))
}

/// What [`Marks::write`](crate::map::Marks::write) does on a map that holds markup. A new mark takes `region`.
pub fn write_values(
    canvas: &mut impl Canvas,
    place: Place,
    region: Region,
    values: &Blackboard,
) -> Result<MarkId, MarkError> {
    super::area_in(values)?;
    let mut there = None;
    let reach = f64::from(canvas.default_body().radius);
    super::search::marks_at(canvas, place, Element::Triangles, &mut |mark| {
        let is_spot = matches!(mark.regions[..], [Region::Facet { .. }]) || mark.point.distance(place.point()) <= reach;
        // Marks come oldest first, so the newest decides. Values written to an older one could be hidden by it.
        there = Some(mark.id).filter(|_| is_spot && mark.regions.len() == 1);
    });
    let (id, changes, new) = match there.and_then(|id| canvas.markup().get(id)) {
        Some(old) => {
            let mut mark = old.clone();
            for (name, value) in values.iter() {
                mark.values.set(name, value.clone());
            }
            (mark.id, Vec::from_iter((mark != *old).then_some((mark.id, Some(mark)))), Vec::new())
        }
        None if region.is_sound() => {
            let mark = Mark::new(Element::Triangles, values.clone(), place.point(), vec![region]);
            (canvas.markup().next_id(1)?, Vec::new(), vec![mark])
        }
        None => return Err(MarkError::BadPoints),
    };
    canvas.edit_markup(|markup| markup.change(changes, new, false));
    Ok(id)
}
